#pragma once

#include <meltemi/models/atmosphere/dynamics/damping.hpp>
#include <meltemi/models/atmosphere/dynamics/dynamics.hpp>

// Passive tracers move with the mass fluxes that move the density, so a uniform one stays uniform.
namespace meltemi::atmosphere::impl {

/// Sets the tracers of `transport` to their advection and hyperdiffusion along the levels, and adds their
/// viscosity to dy, which may be the same state. `laplacians` is scratch, and is empty without
/// hyperdiffusion.
template <class Grid>
void set_tracer_transport(const WholeState<Grid>& transport, const WholeState<Grid>& dy,
                          const WholeState<Grid>& y, const CenterBundle<Grid>& laplacians,
                          typename Grid::Real hyperviscosity, const Damping<Grid>& damping,
                          const Stratifications<Grid>& stratifications);

/// After the density has taken that step, advects the tracers through the levels. With `adding`, their rates
/// already hold a part of the stage.
template <class Grid>
void advect_tracers_vertically(const WholeState<Grid>& rate, const WholeState<Grid>& y,
                               const NewtonStep<Grid>& step, meltemi::Upwinding upwinding, bool adding);

/// A function that keeps the water and the tracers of y within the bounds of the state `before`.
template <class Grid>
std::function<void(const WholeState<Grid>& y, const WholeState<Grid>& before)> limiter_on(
    const Grid& grid, const Settings& settings);

}  // namespace meltemi::atmosphere::impl
