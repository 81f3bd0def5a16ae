#pragma once

#include <meltemi/models/atmosphere/process/hooks.hpp>

// The kernels that apply what processes hold through a step.
namespace meltemi::atmosphere::impl {

/// Adds to dy the explicit sources, and the surface fluxes unless that field is empty.
template <class Grid>
void add_held_fluxes(const State<Grid>& dy, const State<Grid>& y, const std::vector<Sources<Grid>>& sources,
                     const SurfaceField<Exchange<typename Grid::Real>, Grid>& surface, bool with_stress);

/// Adds to the accounts what the sources and the surface fluxes bring in over these times.
template <class Grid>
void account(const Grid& grid, const Slots<Grid>& slots,
             const SurfaceField<typename Grid::Real, Grid>& scratch, double explicit_seconds,
             double implicit_seconds);

/// Lets a species fall for dt seconds. It is implicit and upwind, so at any speed it stays positive.
template <class Grid>
void let_fall(const State<Grid>& y, const typename Hooks<Grid>::Falling& falling,
              const SurfaceField<typename Grid::Real, Grid>& scratch, double dt);

}  // namespace meltemi::atmosphere::impl
