#pragma once

#include <meltemi/models/atmosphere/thermodynamics/thermodynamics.hpp>
#include <meltemi/operators/vertical/upwind.hpp>

// The nonhydrostatic equations, the same on every grid. docs/equations.md writes them out.
namespace meltemi::atmosphere::impl {

/// The first of hyperdiffusion's two Laplacians, on centres. The fields are empty if it is off. On flat
/// ground the velocity's parts do not mix, and kernels are lighter with them apart; over terrain `u` holds
/// both, and `w` is scratch for the second Laplacian.
template <class Grid>
struct Laplacians {
  using Real = typename Grid::Real;
  CenterField<Vector<Basis::covariant, over_terrain<Grid> ? Axes::all : Axes::horizontal, Real>, Grid> u;
  CenterField<Covariant3<Real>, Grid> w;
  CenterField<Real, Grid> static_energy;
  CenterField<Real, Grid> water;
  CenterBundle<Grid> tracers;
};

/// Scratch for what the explicit terms need on two levels. It is empty on flat ground, where computing that
/// twice is cheaper.
template <class Grid>
struct Winds {
  using Real = typename Grid::Real;
  CenterField<Real, Grid> kinetic_energy;
  CenterField<Contravariant12<Real>, Grid> along_levels;
  FaceField<Contravariant3<Real>, Grid> through_levels;  ///< Times face_mass().
};

template <class Grid>
void set_winds(const Winds<Grid>& winds, const State<Grid>& y);

/// Sets dy to all that is stepped explicitly but hyperdiffusion, and fills the Laplacians for that.
/// `rotation` is twice the planet's angular velocity. Moist air must have been diagnosed.
template <class Grid>
void set_explicit_dynamics(const State<Grid>& dy, const State<Grid>& y, const Thermodynamics<Grid>& thermo,
                           const SurfaceField<UVW<typename Grid::Real>, Grid>& rotation,
                           const Laplacians<Grid>& laplacians, const Winds<Grid>& scratch);

/// What one Newton step for sound, gravity and vertical advection needs besides the state.
template <class Grid>
struct NewtonStep {
  using Real = typename Grid::Real;
  Real span;  ///< Seconds.
  Real dt;
  Upwinding upwinding;                        ///< Of the correction that follows the step.
  FaceField<Real, ProfileGrid<Grid>> sponge;  ///< Damps w.
  // Any of these may be empty.
  State<Grid> sources{};                              ///< Constant rates to add; that of u is not used.
  FaceField<Contravariant3<Real>, Grid> mass_flux{};  ///< Receives the flux that moved the density.
  bool frozen_wind = false;
};

/// Advances y, and sets the rates that did so.
template <class Grid>
void step_implicit_dynamics(const State<Grid>& rate, const State<Grid>& y, const Thermodynamics<Grid>& thermo,
                            const NewtonStep<Grid>& step);

}  // namespace meltemi::atmosphere::impl
