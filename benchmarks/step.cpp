// Whole steps of the dry baroclinic wave with the default numerics.
#include <meltemi/models/atmosphere/simulation.hpp>

#include "measure.hpp"

namespace meltemi::benchmarks {
namespace {

struct Size {
  int h_elem;
  int levels;
};

std::vector<Size> sizes() {
  if (!impl::on_gpu) return {{16, 63}, {16, 30}, {16, 33}, {16, 64}, {16, 256}, {6, 10}};
  std::vector<Size> result{{30, 63}, {6, 10}, {60, 63}, {120, 63}};
  for (const int levels : {30, 32, 33, 43, 64, 65, 70, 100, 128, 129, 150, 200, 256})
    result.push_back({30, levels});
  return result;
}

template <class Real>
double time_step(Size size, const Baselines& baselines, benchmark::UserCounters& counters) {
  atmosphere::Settings settings;
  settings.h_elem = size.h_elem;
  settings.z_elem = size.levels;
  settings.dz_bottom = 30;
  settings.dt = std::chrono::seconds(1800 / size.h_elem);
  settings.initial_condition = atmosphere::InitialCondition::dry_baroclinic_wave;
  settings.surface_fluxes = false;
  const auto grid = atmosphere::impl::make_grid<ExtrudedGrid<Real>>(Context(), settings);
  atmosphere::impl::Simulation simulation(grid, settings);

  const Cost cost = measure(grid.context(), [&] { simulation.step(); });
  if (!std::isfinite(simulation.budget().energy)) throw std::runtime_error("The benchmark's run blew up.");
  const double per_point = cost.seconds / static_cast<double>(grid.centers().extents().points());
  counters["ns_per_point"] = 1e9 * per_point;
  counters["triads_per_point"] =
      per_point / (sizeof(Real) == 4 ? baselines.float_triad : baselines.double_triad);
  counters["percent_of_copy"] = 100 * cost.bytes / cost.seconds / baselines.copy_bandwidth;
  counters["launches"] = cost.launches;
  return cost.seconds;
}

template <class Real>
void add_steps(const Baselines& baselines) {
  for (const Size size : sizes()) {
    add("step/h" + std::to_string(size.h_elem) + "/z" + std::to_string(size.levels) + "/" +
            precision_name<Real>(),
        [=](benchmark::UserCounters& counters) { return time_step<Real>(size, baselines, counters); });
  }
}

}  // namespace

void add_step_benchmarks(const Baselines& baselines) {
  add_steps<float>(baselines);
  add_steps<double>(baselines);
}

}  // namespace meltemi::benchmarks
