// Whole steps of the dry baroclinic wave.
#include "measure.hpp"
#include "wave.hpp"

namespace meltemi::benchmarks {
namespace {

std::vector<Size> sizes() {
  std::vector<Size> result{standard_size, {6, 10}};
  if (impl::on_gpu) result.insert(result.end(), {{60, 63}, {120, 63}});
  const std::vector<int> level_counts =
      impl::on_gpu ? std::vector{30, 32, 33, 43, 50, 64, 65, 70, 100, 128, 129, 150, 200, 256}
                   : std::vector{30, 33, 64, 256};
  for (const int levels : level_counts) result.push_back({standard_size.h_elem, levels});
  return result;
}

template <class Real>
double time_step(Size size, const Baselines& baselines, benchmark::UserCounters& counters) {
  Wave<Real> wave(size);
  const Cost cost = measure(wave.grid.context(), [&] { wave.simulation.step(); });
  if (!std::isfinite(wave.simulation.budget().energy))
    throw std::runtime_error("The benchmark's run blew up.");
  const double per_point = cost.seconds / wave.points();
  counters["ns_per_point"] = 1e9 * per_point;
  counters["triads_per_point"] =
      per_point / (sizeof(Real) == 4 ? baselines.float_triad : baselines.double_triad);
  counters["percent_of_copy"] = 100 * cost.bytes / cost.seconds / baselines.copy_bandwidth;
  counters["launches"] = cost.launches;
  return cost.seconds;
}

template <class Real>
void add_step(Size size, const Baselines& baselines) {
  add("step/" + size.name() + "/" + precision_name<Real>(),
      [=](benchmark::UserCounters& counters) { return time_step<Real>(size, baselines, counters); });
}

}  // namespace

void add_step_benchmarks(const Baselines& baselines) {
  for (const Size size : sizes()) {
    add_step<float>(size, baselines);
    add_step<double>(size, baselines);
  }
}

}  // namespace meltemi::benchmarks
