#pragma once

#include <meltemi/models/atmosphere/simulation.hpp>
#include <meltemi/models/driver/model.hpp>

namespace meltemi::atmosphere::impl {

/// Tells the model how to find the variables on centres.
template <class Grid>
void add_profile_outputs(driver::Model& model, const std::shared_ptr<const Simulation<Grid>>& simulation,
                         const Additions& additions);

/// The same for the variables without levels.
template <class Grid>
void add_surface_outputs(driver::Model& model, const std::shared_ptr<const Simulation<Grid>>& simulation);

}  // namespace meltemi::atmosphere::impl
