#include <algorithm>
#include <array>
#include <cstdlib>
#include <fstream>
#include <thread>

#include <Kokkos_Core.hpp>
#include <sched.h>
#include <unistd.h>

#include <meltemi/layouts/errors.hpp>
#include <meltemi/layouts/launch/device.hpp>
#include <meltemi/layouts/ranks/link.hpp>
#include <meltemi/layouts/simd/pack.hpp>
#include <meltemi/layouts/storage/buffer.hpp>

namespace meltemi {
namespace {

// Unless the launcher has bound it to fewer, each rank would start a thread on every core.
int fair_share_of_cores(int ranks) {
  cpu_set_t allowed;
  const int cores = static_cast<int>(std::thread::hardware_concurrency());
  const int bound = sched_getaffinity(0, sizeof(allowed), &allowed) == 0 ? CPU_COUNT(&allowed) : cores;
  return std::max(1, std::min(bound, cores / ranks));
}

}  // namespace

void start_device(int threads) {
  const impl::Seat seat = impl::seat_on_machine(Communicator::world());
  Kokkos::InitializationSettings settings;
#ifdef KOKKOS_ENABLE_CUDA
  int devices = 0;
  if (const cudaError_t status = cudaGetDeviceCount(&devices); status != cudaSuccess || devices == 0) {
    throw MachineError(std::string("This build needs an NVIDIA GPU and finds none: ") +
                       cudaGetErrorString(status) + ".");
  }
  if (seat.size > 1 && std::getenv("KOKKOS_DEVICE_ID") == nullptr)
    settings.set_device_id(seat.rank % devices);
#endif
  settings.set_disable_warnings(true);
  if (threads == 0 && seat.size > 1 && std::getenv("OMP_NUM_THREADS") == nullptr)
    threads = fair_share_of_cores(seat.size);
  if (threads > 0) settings.set_num_threads(threads);
  Kokkos::initialize(settings);
}

std::string backend_name() { return Kokkos::DefaultExecutionSpace::name(); }

std::string device_description() {
#if defined(KOKKOS_ENABLE_CUDA)
  return backend_name() + " on " + Kokkos::Cuda().cuda_device_prop().name;
#elif defined(MELTEMI_GPU)
  return backend_name();
#else
  const int threads = Kokkos::DefaultExecutionSpace().concurrency();
  return backend_name() + " with " + std::to_string(threads) + (threads == 1 ? " thread, " : " threads, ") +
         std::to_string(8 * impl::pack_bytes) + "-bit SIMD";
#endif
}

std::size_t free_device_bytes() {
#ifdef KOKKOS_ENABLE_CUDA
  std::size_t free = 0;
  std::size_t total = 0;
  cudaMemGetInfo(&free, &total);
  return free;
#else
  std::ifstream report("/proc/meminfo");
  for (std::string word; report >> word;) {
    std::size_t kibibytes = 0;
    if (word == "MemAvailable:" && report >> kibibytes) return kibibytes << 10;
  }
  return static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES)) * static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
#endif
}

double measure_copy_bandwidth() {
  const std::size_t count =
      std::min<std::size_t>(std::size_t{1} << (impl::on_gpu ? 30 : 28), free_device_bytes() / 4) / 8;
  const auto from = impl::allocate("copy source", 8 * count);
  const auto to = impl::allocate("copy target", 8 * count);
  using Words = Kokkos::View<std::uint64_t*, Kokkos::MemoryUnmanaged>;
  const Words source(static_cast<std::uint64_t*>(from.get()), count);
  const Words target(static_cast<std::uint64_t*>(to.get()), count);
  Kokkos::parallel_for(
      "fill", count, KOKKOS_LAMBDA(std::size_t index) { source(index) = index * 0x9E3779B97F4A7C15; });

  constexpr int copies = impl::on_gpu ? 8 : 1;
  std::array<double, 7> seconds{};
  for (double& time : seconds) {
    Kokkos::fence();
    const Kokkos::Timer timer;
    for (int copy = 0; copy < copies; ++copy)
      Kokkos::deep_copy(Kokkos::DefaultExecutionSpace(), target, source);
    Kokkos::fence();
    time = timer.seconds() / copies;
  }
  std::ranges::sort(seconds);
  return 16 * static_cast<double>(count) / seconds[seconds.size() / 2];
}

}  // namespace meltemi
