#pragma once

#include <meltemi/models/atmosphere/dynamics/stage.hpp>
#include <meltemi/models/atmosphere/dynamics/viscosity.hpp>

// Passive tracers move with the mass fluxes that move the density, so a uniform one stays uniform.
namespace meltemi::atmosphere::impl {

/// Sets `rates` to their advection along the levels, and fills their first Laplacians unless those are empty.
template <class Grid>
void set_tracer_advection(const CenterBundle<Grid>& rates, const CenterBundle<Grid>& laplacians,
                          const State<Grid>& y);

/// Only the Laplacians.
template <class Grid>
void set_tracer_laplacians(const CenterBundle<Grid>& laplacians, const State<Grid>& y);

/// Applies DSS to the first Laplacians, and adds the second to `rates`.
template <class Grid>
void add_tracer_hyperdiffusion(const CenterBundle<Grid>& rates,
                               const CenterField<typename Grid::Real, Grid>& rho,
                               const CenterBundle<Grid>& laplacians,
                               const Stratifications<Grid>& stratifications,
                               const SurfaceField<typename Grid::Real, Grid>& nu);

template <class Grid>
void add_tracer_viscosity(const CenterBundle<Grid>& rates, const State<Grid>& y, const Damping<Grid>& damping,
                          const Stratifications<Grid>& stratifications);

/// After the density has taken that step, advects the tracers through the levels. With `adding`, their rates
/// already hold a part of the stage.
template <class Grid>
void advect_tracers_vertically(const State<Grid>& rate, const State<Grid>& y, const NewtonStep<Grid>& step,
                               Upwinding upwinding, bool adding);

/// Their part of transport_along_levels(). `per_mass` turns the amounts of `now` into mixing ratios.
template <class Grid>
void transport_tracers_along_levels(const Stage<Grid>& stage, const CenterBundle<Grid>& next,
                                    const CenterBundle<Grid>& now, const CenterBundle<Grid>& old,
                                    const CenterField<typename Grid::Real, Grid>& per_mass);

/// After `mass_flux` has moved the density of y for `span` seconds, lets the tracers follow in so many steps.
template <class Grid>
void transport_tracers_through_levels(const State<Grid>& y,
                                      const FaceField<Contravariant3<typename Grid::Real>, Grid>& mass_flux,
                                      Upwinding upwinding, double span, int steps);

}  // namespace meltemi::atmosphere::impl
