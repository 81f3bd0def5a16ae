// Whole steps of the dry baroclinic wave, and of its variants.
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

template <class Grid>
double time_step(const Keys& keys, const Baselines& baselines, benchmark::UserCounters& counters) {
  using Real = typename Grid::Real;
  Run<Grid> wave(keys);
  const Cost cost = wave.cost_of_step();
  const double per_point = cost.seconds / wave.points();
  counters["ns_per_point"] = 1e9 * per_point;
  counters["triads_per_point"] =
      per_point / (sizeof(Real) == 4 ? baselines.float_triad : baselines.double_triad);
  counters["percent_of_copy"] = 100 * cost.bytes / cost.seconds / baselines.copy_bandwidth;
  counters["launches"] = cost.launches;
  return cost.seconds;
}

template <template <class> class Grid>
void add_steps(const std::string& name, const Keys& keys, const Baselines& baselines) {
  add(name + "/" + precision_name<float>(),
      [=](benchmark::UserCounters& counters) { return time_step<Grid<float>>(keys, baselines, counters); });
  add(name + "/" + precision_name<double>(),
      [=](benchmark::UserCounters& counters) { return time_step<Grid<double>>(keys, baselines, counters); });
}

void add_variants(const Baselines& baselines) {
  add_steps<TerrainGrid>("variant/terrain", dry_wave(standard_size) + "topography: DCMIP200", baselines);
  add_steps<ExtrudedGrid>("variant/moist", moist_wave(standard_size), baselines);
  add_steps<ExtrudedGrid>("variant/gaussian", moist_wave(standard_size, "gaussian"), baselines);
  const Keys gray_columns = "config: column, z_elem: 70, dz_bottom: 100, rad: gray, ensemble_size: ";
  add_steps<ColumnGrid>("variant/columns", gray_columns + (impl::on_gpu ? "100000" : "10000"), baselines);
}

}  // namespace

void add_step_benchmarks(const Baselines& baselines) {
  for (const Size size : sizes()) add_steps<ExtrudedGrid>("step/" + size.name(), dry_wave(size), baselines);
  add_variants(baselines);
}

}  // namespace meltemi::benchmarks
