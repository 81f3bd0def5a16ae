// What each tracer adds to a step of the baroclinic wave, among few and among many.
#include "measure.hpp"
#include "no_network.hpp"
#include "wave.hpp"

namespace meltemi::benchmarks {
namespace {

/// Of one rank among six.
template <class Real>
double exchanges_in_step(int tracers, bool limited) {
  Traffic traffic;
  Run<ExtrudedGrid<Real>> wave(with_tracers({4, 10}, tracers, limited), one_rank_of({0, 6}, traffic));
  traffic = {};
  wave.simulation.step();
  return traffic.exchanges;
}

template <class Real>
void add_counts(const std::string& name, bool limited) {
  constexpr Size size{impl::on_gpu ? 30 : 8, 63};
  for (const int count : {4, 40}) {
    add("tracers/" + std::to_string(count) + name + "/" + precision_name<Real>(),
        [=](benchmark::UserCounters& counters) {
          const Cost without = Run<ExtrudedGrid<Real>>(with_tracers(size, 0, limited)).cost_of_step();
          const Cost with = Run<ExtrudedGrid<Real>>(with_tracers(size, count, limited)).cost_of_step();
          counters["ms_per_tracer"] = 1e3 * (with.seconds - without.seconds) / count;
          counters["launches"] = with.launches;
          counters["exchanges"] = exchanges_in_step<Real>(count, limited);
          return with.seconds;
        });
  }
}

}  // namespace

void add_tracer_benchmarks() {
  for (const bool limited : {false, true}) {
    add_counts<float>(limited ? " limited" : "", limited);
    add_counts<double>(limited ? " limited" : "", limited);
  }
}

}  // namespace meltemi::benchmarks
