#pragma once

#include <meltemi/core/broadcast/functions.hpp>

namespace meltemi::atmosphere::impl {

/// An analytic state at one point.
template <class Real>
struct Weather {
  Real temperature;
  Real pressure;
  UV<Real> wind{};
  Real warming = 0;  ///< Added to the temperature last, after any balancing.
  Real humidity = 0;
};

}  // namespace meltemi::atmosphere::impl
