// One rank's step in a run on many, by itself: its real share, packing and border kernels, but no network.
#include <cstring>

#include <meltemi/core/meshes/cubed_sphere.hpp>
#include <meltemi/layouts/ranks/link.hpp>

#include "measure.hpp"
#include "wave.hpp"

namespace meltemi::benchmarks {
namespace {

struct Traffic {
  double exchanges = 0;
  double bytes = 0;
};

/// Its first messages come back as the answers, and later ones go nowhere.
class Echo final : public impl::Messages {
 public:
  Echo(std::span<const impl::Message> sends, std::span<const impl::Message> receives, Traffic& traffic)
      : sends_(sends.begin(), sends.end()), receives_(receives.begin(), receives.end()), traffic_(traffic) {}

  void start() override {
    ++traffic_.exchanges;
    for (const impl::Message& message : sends_) traffic_.bytes += static_cast<double>(message.bytes);
  }
  void wait() override {
    for (std::size_t k = 0; k < receives_.size(); ++k) {
      for (std::size_t done = 0; done < receives_[k].bytes; done += sends_[k].bytes) {
        std::memcpy(static_cast<char*>(receives_[k].data) + done, sends_[k].data,
                    std::min(sends_[k].bytes, receives_[k].bytes - done));
      }
    }
    receives_.clear();
  }

 private:
  std::vector<impl::Message> sends_;
  std::vector<impl::Message> receives_;
  Traffic& traffic_;
};

class NoNetwork final : public impl::Link {
 public:
  NoNetwork(impl::Seat own, Traffic& traffic) : traffic_(traffic) { seat = own; }

  // The caller has filled `all` with its own values.
  void all_gather(const void* /*own*/, void* /*all*/, std::size_t /*bytes*/) const override {}
  void merge_bits(void* /*data*/, std::size_t /*bytes*/) const override {}
  [[nodiscard]] std::vector<std::byte> gather(std::span<const std::byte> own) const override {
    return {own.begin(), own.end()};
  }
  [[nodiscard]] std::unique_ptr<impl::Messages> prepare(
      std::span<const impl::Message> sends, std::span<const impl::Message> receives) const override {
    return std::make_unique<Echo>(sends, receives, traffic_);
  }
  void fail(int /*code*/, const std::function<void()>& report) const override { report(); }

 private:
  Traffic& traffic_;
};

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
  const Context context(Communicator(std::make_shared<NoNetwork>(impl::Seat{busiest, ranks}, traffic)));
  Run<ExtrudedGrid<float>> wave(wave_settings({h_elem, 63}), context);
  traffic = {};
  wave.simulation.step();
  counters["elements"] = wave.grid.share().count;
  counters["halo_nodes"] = static_cast<double>(most_nodes);
  counters["peers"] = static_cast<double>(most_peers);
  counters["exchanges"] = traffic.exchanges;
  counters["sent_bytes"] = traffic.bytes;
  return measure(context, [&] { wave.simulation.step(); }).seconds;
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
