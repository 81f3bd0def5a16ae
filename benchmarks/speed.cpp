// Simulated years a day, at the step that `dt: auto` takes.
#include "measure.hpp"
#include "wave.hpp"

namespace meltemi::benchmarks {
namespace {

template <class Real>
void add_speed(const std::string& name, const Keys& keys) {
  add("speed/" + name + "/" + precision_name<Real>(), [=](benchmark::UserCounters& counters) {
    Run<ExtrudedGrid<Real>> wave(keys);
    const Cost cost = wave.cost_of_step();
    counters["years_a_day"] = wave.dt() / cost.seconds / 365.25;
    counters["dt"] = wave.dt();
    return cost.seconds;
  });
}

}  // namespace

void add_speed_benchmarks() {
  const std::pair<std::string, Keys> cases[] = {
      {"dry", dry_wave(standard_size)},
      {"moist", moist_wave(standard_size)},
      {"ten limited tracers", with_tracers(standard_size, 10, true)},
      {"dry, ARS343", dry_wave(standard_size) + "ode_algo: ARS343"}};
  for (const auto& [name, keys] : cases) {
    add_speed<float>(name, keys);
    add_speed<double>(name, keys);
  }
}

}  // namespace meltemi::benchmarks
