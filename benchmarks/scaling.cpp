// One rank's step in a run on many, by itself: its real share, packing and border kernels, but no network.
#include <meltemi/core/meshes/cubed_sphere.hpp>

#include "measure.hpp"
#include "no_network.hpp"
#include "wave.hpp"

namespace meltemi::benchmarks {
namespace {

/// Air at rest is the same at every node, so a rank's own messages are the right answers.
Keys at_rest(int h_elem) { return without_physics({h_elem, 63}, "IsothermalProfile"); }

/// The halo's geometry is an echo too, which the longest step does not survive. A short one does the same
/// work.
const Keys short_step = "ode_algo: ForwardBackward, dt: 1secs, ";

double time_busiest_rank(int h_elem, int ranks, benchmark::UserCounters& counters) {
  const CubedSphere mesh(1, h_elem);
  int busiest = 0;
  std::size_t most_nodes = 0, most_peers = 0;
  for (int rank = 0; rank < ranks; ++rank) {
    const impl::Halo halo = impl::halo_of_nodes(mesh, ranks, rank, 4);
    const std::size_t nodes = halo.all(&impl::Halo::Peer::sent).size();
    if (nodes > most_nodes) busiest = rank;
    most_nodes = std::max(most_nodes, nodes);
    most_peers = std::max(most_peers, halo.peers.size());
  }

  Traffic traffic;
  const Context context = one_rank_of({busiest, ranks}, traffic);
  Run<ExtrudedGrid<float>> wave(at_rest(h_elem) + short_step, context);
  traffic = {};
  wave.simulation.step();
  counters["elements"] = wave.grid.share().count;
  counters["halo_nodes"] = static_cast<double>(most_nodes);
  counters["peers"] = static_cast<double>(most_peers);
  counters["exchanges"] = traffic.exchanges;
  counters["sent_bytes"] = traffic.bytes;
  counters["sent_bytes_a_day"] =
      traffic.bytes * 86400 / driver::seconds(blueprint_of(at_rest(h_elem)).settings.dt);
  const double seconds = wave.cost_of_step().seconds;
  Run<ExtrudedGrid<float>> aware(at_rest(h_elem) + short_step, one_rank_of({busiest, ranks}, traffic, true));
  counters["gpu_aware_ms"] = 1e3 * aware.cost_of_step().seconds;
  Run<ExtrudedGrid<float>> whole(at_rest(standard_size.h_elem) + short_step);
  counters["over_step_without"] = seconds / wave.points() / (whole.cost_of_step().seconds / whole.points());
  return seconds;
}

}  // namespace

void add_scaling_benchmarks() {
  if (!impl::on_gpu) return;
  const std::pair<int, int> cases[] = {{120, 4},    {120, 16},  {120, 64},   {120, 256},  {240, 64},
                                       {240, 1024}, {480, 256}, {480, 4096}, {960, 1024}, {960, 4096}};
  for (const auto& each : cases) {
    add("scaling/h" + std::to_string(each.first) + "/" + std::to_string(each.second) + "/Float32",
        [each](benchmark::UserCounters& counters) {
          return time_busiest_rank(each.first, each.second, counters);
        });
  }
}

}  // namespace meltemi::benchmarks
