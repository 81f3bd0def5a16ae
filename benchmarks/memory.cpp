// The memory of the dry baroclinic wave, as Kokkos reports it to a profiling tool.
#include "measure.hpp"
#include "wave.hpp"

namespace meltemi::benchmarks {

long heap_allocations();

namespace {

// Kokkos's hooks are plain functions, so what they count has to be global.
struct Usage {
  double bytes = 0;
  double peak_bytes = 0;
  long allocations = 0;
} usage;

void on_allocation(Kokkos::Tools::SpaceHandle /*space*/, const char* /*name*/, const void* /*address*/,
                   std::uint64_t bytes) {
  usage.bytes += static_cast<double>(bytes);
  usage.peak_bytes = std::max(usage.peak_bytes, usage.bytes);
  ++usage.allocations;
}

void on_release(Kokkos::Tools::SpaceHandle /*space*/, const char* /*name*/, const void* /*address*/,
                std::uint64_t bytes) {
  usage.bytes -= static_cast<double>(bytes);
}

template <class Real>
double measure_memory(benchmark::UserCounters& counters) {
  namespace hooks = Kokkos::Tools::Experimental;
  usage = {};
  hooks::set_allocate_data_callback(on_allocation);
  hooks::set_deallocate_data_callback(on_release);
  Run<ExtrudedGrid<Real>> wave(dry_wave(standard_size));
  wave.simulation.step();

  constexpr int steps = 3;
  const std::function<void()> step = [&] { wave.simulation.step(); };
  const long kokkos_before = usage.allocations;
  const long heap_before = heap_allocations();
  for (int k = 0; k < steps; ++k) step();
  const long on_heap = heap_allocations() - heap_before;
  hooks::set_allocate_data_callback(nullptr);
  hooks::set_deallocate_data_callback(nullptr);
  counters["allocations"] = static_cast<double>(usage.allocations - kokkos_before) / steps;
  counters["heap_allocations"] = static_cast<double>(on_heap) / steps;
  counters["values_per_point"] = usage.peak_bytes / sizeof(Real) / wave.points();
  return seconds_per_call(wave.grid.context(), 1, step);
}

}  // namespace

void add_memory_benchmarks() {
  add("memory/" + standard_size.name() + "/Float32", measure_memory<float>);
  add("memory/" + standard_size.name() + "/Float64", measure_memory<double>);
}

}  // namespace meltemi::benchmarks
