// The six hours of BOMEX, with turbulence, the plume and one-moment microphysics.
#include "wave.hpp"

namespace meltemi::benchmarks {

void add_column_benchmarks() {
  for (const int members : {1, impl::on_gpu ? 10000 : 100}) {
    add("columns/" + std::to_string(members) + "/Float32", [=](benchmark::UserCounters& counters) {
      Run<ColumnGrid<float>> bomex(
          "initial_condition: Bomex, microphysics_model: 1M, turbconv: tke_plume, dt: 60secs, "
          "ensemble_size: " +
          std::to_string(members));
      constexpr int steps = 360;
      return counters["seconds"] =
                 steps * seconds_per_call(bomex.grid.context(), steps, [&] { bomex.simulation.step(); });
    });
  }
}

}  // namespace meltemi::benchmarks
