#include <Kokkos_Core.hpp>

#include <meltemi/layouts/launch/device.hpp>

#include "measure.hpp"

int main(int argc, char** argv) {
  using namespace meltemi;
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  start_device();
  const benchmarks::Baselines baselines = benchmarks::measure_baselines();
  benchmark::AddCustomContext("device", device_description());
  benchmark::AddCustomContext("copy_GB_per_s", std::to_string(baselines.copy_bandwidth / 1e9));
  benchmark::AddCustomContext("Float32_triad_ns", std::to_string(baselines.float_triad * 1e9));
  benchmark::AddCustomContext("Float64_triad_ns", std::to_string(baselines.double_triad * 1e9));
  benchmarks::add_speed_benchmarks();
  benchmarks::add_radiation_benchmarks();
  benchmarks::add_column_benchmarks();
  benchmarks::add_kernel_benchmarks(baselines);
  benchmarks::add_plain_column_benchmarks();
  benchmarks::add_step_benchmarks(baselines);
  benchmarks::add_tracer_benchmarks();
  benchmarks::add_scaling_benchmarks();
  benchmarks::add_memory_benchmarks();
  benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
  Kokkos::finalize();
}
