#pragma once

#include <meltemi/models/atmosphere/dynamics/dynamics.hpp>

// The parts of one stage of the forward-backward scheme, in their order. A DSS follows each.
namespace meltemi::atmosphere::impl {

/// It sets `next` to `old` plus `span` seconds of the rates of `now`. `old` may be either of the others.
template <class Grid>
struct Stage {
  using Real = typename Grid::Real;
  State<Grid> next, now, old;
  Real span;
  /// The shares of their winds in the one that carries mass.
  Real of_next, of_now, of_old;
  // Scratch, which advance_momentum() fills.
  CenterField<Covariant12<Real>, Grid> earlier_wind;  ///< What `now` and `old` give to that wind.
  CenterField<Real, Grid> enthalpy;                   ///< Total, per mass.

  /// The mass flux along the levels, reversed.
  [[nodiscard]] MELTEMI_INLINE auto inflow() const {
    return -now.rho * horizontal(contravariant(of_next * next.u + earlier_wind + to_centers(now.w)));
  }
};

/// Sets u, and w but for gravity and the pressure. Moist air must have been diagnosed at `now`.
template <class Grid>
void advance_momentum(const Stage<Grid>& stage, const Thermodynamics<Grid>& thermo,
                      const SurfaceField<UVW<typename Grid::Real>, Grid>& rotation,
                      const Winds<Grid>& scratch);

/// Sets the density, the energy and the water, but for what crosses the levels.
template <class Grid>
void transport_along_levels(const Stage<Grid>& stage);

template <class Grid>
struct VerticalSolve {
  using Real = typename Grid::Real;
  Upwinding upwinding;
  FaceField<Real, ProfileGrid<Grid>> sponge;        ///< Damps w.
  FaceField<Contravariant3<Real>, Grid> mass_flux;  ///< If not empty, receives what moved the density.
};

/// Adds the rest: the forces on w by backward Euler, linearised about `now`, and what that w carries.
template <class Grid>
void solve_vertically(const Stage<Grid>& stage, const Thermodynamics<Grid>& thermo,
                      const VerticalSolve<Grid>& options);

}  // namespace meltemi::atmosphere::impl
