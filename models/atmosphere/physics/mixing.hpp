#pragma once

#include <meltemi/models/atmosphere/physics/physics.hpp>

namespace meltemi::atmosphere::impl {

/// Vertical diffusion. Nothing diffuses through the lid.
template <class Grid>
struct VerticalMixing {
  using Real = typename Grid::Real;
  Mixing kind = Mixing::none;
  bool of_momentum = true;
  SurfaceField<Real, Grid> strength{};  ///< The coefficient of the wind, or the diffusivity at the ground.
  SurfaceField<Real, Grid> depth{};
  SurfaceField<Real, Grid> ground{};
  FaceField<Real, Grid> conductance{};               ///< Density times diffusivity, held through a step.
  SurfaceField<Exchange<Real>, Grid> from_ground{};  ///< Empty unless the surface fluxes are implicit.
};

template <class Grid>
VerticalMixing<Grid> make_mixing(const Grid& grid, const Settings& settings, const Physics<Grid>& physics);

MELTEMI_INLINE auto diffusion(const auto& conductance, const auto& x) {
  return div_z(conductance * grad_z(x, extrapolate()));
}

template <class Grid>
void update_conductance(const VerticalMixing<Grid>& mixing, const State<Grid>& y);

/// Sets each field that `to` has to that of `from`, if any, plus the rate of mixing of the diagnosed state y.
/// Over a `span` of seconds those are the rates of a backward Euler step, which the wind and the tracers then
/// take.
template <class Grid>
void mix(const WholeState<Grid>& to, const WholeState<Grid>& from, const WholeState<Grid>& y,
         const Thermodynamics<Grid>& thermo, const VerticalMixing<Grid>& mixing, double span);

}  // namespace meltemi::atmosphere::impl
