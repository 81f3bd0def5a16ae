#include <fmt/format.h>

#include <meltemi/models/atmosphere/config/reading.hpp>
#include <meltemi/models/atmosphere/config/stepping.hpp>

namespace meltemi::atmosphere::impl {
namespace {

/// Empty if there is none.
std::string_view obstacle_to_forward_backward(const Settings& settings) {
  if (settings.geometry == Geometry::column) return "config: column";
  if (settings.frozen_wind) return "advection_test";
  if (settings.newton_iterations > 1) return "more than one max_newton_iters_ode";
  return settings.fluxes_each_stage ? "update_cache_every: stage" : "";
}

void check_forward_backward(LayeredConfig& config, const Settings& settings) {
  if (settings.stepper != Stepper::forward_backward) return;
  if (const std::string_view obstacle = obstacle_to_forward_backward(settings); !obstacle.empty())
    config.reject("ode_algo", fmt::format("does not go with {}; use ARS343 for that", obstacle));
  if (settings.moisture)
    config.no_effect("implicit_microphysics", "ForwardBackward applies physics once a step");
}

driver::StepLimit limit_with(Stepper stepper, Settings settings, const StepConditions& conditions) {
  settings.stepper = stepper;
  driver::StepLimit limit = step_limit(settings, conditions.faces, conditions.air);
  // Stability hardly limits a column, but accuracy does. Of added tendencies nothing is known.
  if (settings.geometry == Geometry::column || conditions.has_added_tendencies) limit.include({.safe = 600});
  return limit;
}

/// The long step is of the first order in added tendencies and in the vertical acceleration.
bool prefers_forward_backward(const Settings& settings, bool has_dt, const StepConditions& conditions) {
  if (!obstacle_to_forward_backward(settings).empty() || conditions.has_added_tendencies ||
      !has_only_long_waves(settings))
    return false;
  if (!has_dt) return true;
  const driver::StepLimit short_step = limit_with(Stepper::ars343, settings, conditions);
  return driver::seconds(settings.dt) > short_step.safe &&
         limit_with(Stepper::forward_backward, settings, conditions).longest > short_step.longest;
}

}  // namespace

void read_stepping(LayeredConfig& config, Settings& settings) {
  settings.t_start = config.duration("t_start");
  if (config.text("dt") != "auto") settings.dt = config.duration("dt");
  settings.stepper = chosen<Stepper>(config, "ode_algo",
                                     {{"auto", Stepper::ars343},
                                      {"ARS343", Stepper::ars343},
                                      {"ARS222", Stepper::ars222},
                                      {"SSP333", Stepper::ssp333},
                                      {"ForwardBackward", Stepper::forward_backward}});
  settings.newton_iterations = config.integer("max_newton_iters_ode");
  if (settings.newton_iterations < 3) {
    no_effect(config, {"use_newton_rtol", "newton_rtol"}, "max_newton_iters_ode is under 3");
  } else if (config.flag("use_newton_rtol")) {
    settings.newton_tolerance = config.real("newton_rtol");
  } else {
    config.no_effect("newton_rtol", "use_newton_rtol is false");
  }
  const std::string& rebuilt = config.text("update_jacobian_every");
  if (rebuilt == "dt" || (rebuilt == "stage" && settings.newton_iterations > 1))
    config.no_effect("update_jacobian_every", "the Jacobian is never stored, so each solve has a fresh one");
  settings.fluxes_each_stage = config.text("update_cache_every") == "stage";
  check_forward_backward(config, settings);
}

void plan_steps(driver::Config& config, driver::Plan& plan, Settings settings,
                const StepConditions& conditions) {
  LayeredConfig& layers = layers_of(config);
  if (config.text("ode_algo") == "auto") {
    if (prefers_forward_backward(settings, config.text("dt") != "auto", conditions))
      settings.stepper = Stepper::forward_backward;
    driver::impl::Value scheme = layers.value("ode_algo");
    scheme.text = settings.stepper == Stepper::ars343 ? "ARS343" : "ForwardBackward";
    layers.resolve("ode_algo", scheme, scheme.text);
    check_forward_backward(layers, settings);
  }
  limit_step(config, plan, limit_with(settings.stepper, settings, conditions));
}

}  // namespace meltemi::atmosphere::impl
