#pragma once

#include <meltemi/models/atmosphere/stepping/equations.hpp>
#include <meltemi/models/driver/fields/model.hpp>

namespace meltemi::atmosphere::impl {

/// Tells the model how to find the variables on centres. The equations must outlive it.
template <class Grid>
void add_profile_outputs(driver::Model& model, const Equations<Grid>& equations, bool with_pressure_levels);

/// The same for the variables without levels.
template <class Grid>
void add_surface_outputs(driver::Model& model, const Equations<Grid>& equations, bool with_pressure_levels);

}  // namespace meltemi::atmosphere::impl
