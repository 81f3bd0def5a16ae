// Simulated years a day, with each scheme at the step that `dt: auto` takes.
#include <meltemi/models/atmosphere/config/step_limit.hpp>

#include "measure.hpp"
#include "wave.hpp"

namespace meltemi::benchmarks {
namespace {

using namespace atmosphere::impl;

/// The longest safe one that divides an hour.
driver::Duration automatic_step(const Settings& settings) {
  int seconds = static_cast<int>(step_limit(settings, make_levels(settings).faces(), {}).safe);
  while (3600 % seconds != 0) --seconds;
  return std::chrono::seconds(seconds);
}

template <class Real>
void add_speed(const std::string& name, Settings settings) {
  settings.dt = automatic_step(settings);
  add("speed/" + name + "/" + precision_name<Real>(), [=](benchmark::UserCounters& counters) {
    Run<ExtrudedGrid<Real>> wave(settings);
    const Cost cost = measure(wave.grid.context(), [&] { wave.simulation.step(); });
    if (!std::isfinite(wave.simulation.energy_budget()))
      throw std::runtime_error("The benchmark's run blew up.");
    counters["years_a_day"] = driver::seconds(settings.dt) / cost.seconds / 365.25;
    counters["dt"] = driver::seconds(settings.dt);
    return cost.seconds;
  });
}

}  // namespace

void add_speed_benchmarks() {
  const Settings dry = wave_settings(standard_size);
  Settings moist = dry;
  moist.initial_condition = InitialCondition::moist_baroclinic_wave;
  moist.moisture = Moisture{.subgrid_points = 1};
  const std::pair<std::string, Settings> cases[] = {
      {"dry", dry}, {"moist", moist}, {"ten limited tracers", with_tracers(standard_size, 10, true)}};
  for (auto [name, settings] : cases) {
    for (const auto& [scheme, stepper] :
         {std::pair{", ARS343", Stepper::ars343}, {", ForwardBackward", Stepper::forward_backward}}) {
      settings.stepper = stepper;
      add_speed<float>(name + scheme, settings);
      add_speed<double>(name + scheme, settings);
    }
  }
}

}  // namespace meltemi::benchmarks
