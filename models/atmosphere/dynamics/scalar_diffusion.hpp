#pragma once

#include <meltemi/models/atmosphere/state/state.hpp>
#include <meltemi/operators/spectral/spectral.hpp>

namespace meltemi::atmosphere::impl {

/// Adds to dy the diffusion along the levels of heat, and of water with the enthalpy that it carries. In dry
/// air that field is empty, and the water's gradient is not evaluated.
template <class Grid>
MELTEMI_INLINE void add_scalar_diffusion(const auto& element, const State<Grid>& dy, const auto& conductance,
                                         const auto& heat_gradient, const auto& water_gradient,
                                         const CenterField<typename Grid::Real, Grid>& water_enthalpy) {
  auto energy_gradient = element[heat_gradient];
  if (!water_enthalpy.empty()) {
    const auto of_water = element[water_gradient];
    const auto moistening = weak_div(conductance * of_water);
    element.store(dy.water, dy.water + moistening);
    element.store(dy.rho, dy.rho + moistening);
    energy_gradient = energy_gradient + water_enthalpy * of_water;
  }
  element.store(dy.energy, dy.energy + weak_div(conductance * energy_gradient));
}

}  // namespace meltemi::atmosphere::impl
