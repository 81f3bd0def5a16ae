// Simulated years a day, at the step that `dt: auto` takes.
#include "measure.hpp"
#include "wave.hpp"

namespace meltemi::benchmarks {
namespace {

template <class Real>
void add_speed(const std::string& name, const Settings& settings) {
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
  for (const auto& [name, settings] : cases) {
    add_speed<float>(name, settings);
    add_speed<double>(name, settings);
  }
  const Settings short_steps = with_scheme(wave_settings(standard_size), Stepper::ars343);
  add_speed<float>("dry, ARS343", short_steps);
  add_speed<double>("dry, ARS343", short_steps);
}

}  // namespace meltemi::benchmarks
