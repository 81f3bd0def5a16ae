#pragma once

#include <vector>

#include <meltemi/models/atmosphere/process/description.hpp>
#include <meltemi/models/atmosphere/stepping/numerics.hpp>
#include <meltemi/models/driver/interface/definition.hpp>

namespace meltemi::atmosphere::impl {

/// What the limit depends on, besides the settings and the numerics.
struct StepConditions {
  double temperature = typical_temperature;  ///< Of the initial air near the ground, as far as that is known.
  double wind = 0;                           ///< Its greatest.
  std::vector<DampingRate> damping{};
};

/// How many Euler steps the forward-backward scheme takes in one step, so that an element of the mean size
/// gets all its hyperdiffusion.
int euler_steps_of_hyperdiffusion(const Settings& settings, const Numerics& numerics);

/// In m/s. With a faster one, it must divide its step.
double fastest_wind_of_forward_backward(const Settings& settings);

/// Settles `ode_algo: auto` and `dt: auto` in the config, and refuses a step that is too long.
void plan_steps(driver::Config& config, driver::Plan& plan, const Settings& settings, Numerics numerics,
                const StepConditions& conditions);

}  // namespace meltemi::atmosphere::impl
