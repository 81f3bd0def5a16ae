#pragma once

namespace meltemi::atmosphere::impl {

template <class Real>
struct Fallout {
  Real water, snow, energy;  ///< Upward fluxes through the ground, so the first two are negative.
};

}  // namespace meltemi::atmosphere::impl
