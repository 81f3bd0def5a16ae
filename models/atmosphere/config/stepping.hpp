#pragma once

#include <meltemi/models/atmosphere/config/step_limit.hpp>
#include <meltemi/models/driver/definition.hpp>

namespace meltemi::atmosphere::impl {

/// Needs the geometry, the moisture and the transport. Until plan_steps(), `ode_algo: auto` reads as ARS343.
void read_stepping(driver::impl::LayeredConfig& config, Settings& settings);

/// What bears on the step besides the settings.
struct StepConditions {
  std::vector<double> faces;  ///< Their heights on flat ground.
  TypicalAir air;
  bool has_added_tendencies = false;
};

/// Chooses the scheme and the step where they are `auto`, and refuses a step that is unstable.
void plan_steps(driver::Config& config, driver::Plan& plan, Settings settings,
                const StepConditions& conditions);

}  // namespace meltemi::atmosphere::impl
