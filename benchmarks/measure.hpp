#pragma once

#include <algorithm>
#include <chrono>
#include <functional>

#include <benchmark/benchmark.h>

#include <meltemi/layouts/launch/context.hpp>

namespace meltemi::benchmarks {

/// What the machine does on the simplest work, measured at the start of the same run.
struct Baselines {
  double copy_bandwidth = 0;  ///< Bytes a second.
  double float_triad = 0;     ///< Seconds for one out-of-cache a = b + s·c.
  double double_triad = 0;
};

/// The mean time of `repeats` calls in a row, with one wait for the device.
inline double seconds_per_call(const Context& context, int repeats, const std::function<void()>& work) {
  context.wait();
  const auto start = std::chrono::steady_clock::now();
  for (int repeat = 0; repeat < repeats; ++repeat) work();
  context.wait();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() / repeats;
}

struct Cost {
  double seconds = 0;
  double bytes = 0;  ///< Each input and each output of each kernel, once.
  double launches = 0;
};

/// The cost of one call: after a warm-up, the median of seven batches of at least 20 ms.
inline Cost measure(const Context& context, const std::function<void()>& work) {
  work();
  context.restart_profile(false);
  const double first = seconds_per_call(context, 1, work);
  Cost cost;
  for (const KernelProfile& kernel : context.profile()) {
    cost.bytes += kernel.bytes;
    cost.launches += static_cast<double>(kernel.launches);
  }
  std::array<double, 7> batches{};
  for (double& time : batches) time = seconds_per_call(context, 1 + static_cast<int>(0.02 / first), work);
  std::ranges::sort(batches);
  cost.seconds = batches[batches.size() / 2];
  return cost;
}

/// Registers a benchmark that runs once and reports the time that it returns.
inline void add(const std::string& name, const std::function<double(benchmark::UserCounters&)>& run) {
  const auto body = [run](benchmark::State& state) {
    while (state.KeepRunning()) state.SetIterationTime(run(state.counters));
  };
  benchmark::RegisterBenchmark(name.c_str(), body)
      ->Iterations(1)
      ->UseManualTime()
      ->Unit(benchmark::kMillisecond);
}

template <class Real>
std::string precision_name() {
  return sizeof(Real) == 4 ? "Float32" : "Float64";
}

Baselines measure_baselines();
void add_column_benchmarks();
void add_kernel_benchmarks(const Baselines& baselines);
void add_memory_benchmarks();
void add_plain_column_benchmarks();
void add_scaling_benchmarks();
void add_step_benchmarks(const Baselines& baselines);
void add_speed_benchmarks();
void add_radiation_benchmarks();
void add_tracer_benchmarks();

}  // namespace meltemi::benchmarks
