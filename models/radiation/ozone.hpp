#pragma once

#include <meltemi/core/broadcast/functions.hpp>

namespace meltemi::radiation {

/// The mole fraction in the tropical profile of Wing et al. (2018), from a number or an expression of the
/// pressure.
template <class Real>
MELTEMI_INLINE auto standard_ozone(const auto& pressure) {
  const auto hectopascals = Real(0.01) * pressure;
  return Real(3.6478e-6) * exp(Real(0.83209) * log(hectopascals) - hectopascals / Real(11.3515));
}

}  // namespace meltemi::radiation
