#pragma once

#include <meltemi/models/atmosphere/dynamics/stratification.hpp>
#include <meltemi/models/atmosphere/state/damping.hpp>

namespace meltemi::atmosphere::impl {

/// Adds the damping's viscosity along the levels, but for that of the tracers. y must have been diagnosed.
template <class Grid>
void add_viscosity(const State<Grid>& dy, const State<Grid>& y, const Thermodynamics<Grid>& thermo,
                   const Damping<Grid>& damping, const Stratifications<Grid>& stratifications);

}  // namespace meltemi::atmosphere::impl
