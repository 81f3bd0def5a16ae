// Simulated years a day, with each scheme at the step that `dt: auto` takes.
#include <meltemi/models/atmosphere/config/step_limit.hpp>
#include <meltemi/models/driver/run/step_choice.hpp>

#include "measure.hpp"
#include "wave.hpp"

namespace meltemi::benchmarks {
namespace {

using namespace atmosphere::impl;

template <class Real>
void add_speed(const std::string& name, Settings settings) {
  const double safe = step_limit(settings, make_levels(settings).faces(), {}).safe;
  settings.dt = driver::impl::longest_round_divisor(std::chrono::hours(1), safe);
  add("speed/" + name + "/" + precision_name<Real>(), [=](benchmark::UserCounters& counters) {
    const Cost cost = Run<ExtrudedGrid<Real>>(settings).cost_of_step();
    counters["years_a_day"] = driver::seconds(settings.dt) / cost.seconds / 365.25;
    counters["dt"] = driver::seconds(settings.dt);
    return cost.seconds;
  });
}

}  // namespace

void add_speed_benchmarks() {
  const std::pair<std::string, Settings> cases[] = {
      {"dry", wave_settings(standard_size)},
      {"moist", moist_wave_settings(standard_size)},
      {"ten limited tracers", with_tracers(standard_size, 10, true)}};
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
