#include <algorithm>
#include <array>
#include <cstdlib>
#include <vector>

#include <Kokkos_Core.hpp>
#include <sched.h>
#include <unistd.h>

#include <meltemi/layouts/errors.hpp>
#include <meltemi/layouts/launch/device.hpp>
#include <meltemi/layouts/ranks/link.hpp>
#include <meltemi/layouts/ranks/machine.hpp>
#include <meltemi/layouts/simd/pack.hpp>

namespace meltemi {
namespace {

impl::Cores allowed_cores() {
  impl::Cores cores;
  cpu_set_t allowed;
  const bool is_known = sched_getaffinity(0, sizeof(allowed), &allowed) == 0;
  const auto online = static_cast<std::size_t>(sysconf(_SC_NPROCESSORS_ONLN));
  for (std::size_t core = 0; core < cores.size(); ++core)
    cores[core] = is_known ? CPU_ISSET(core, &allowed) : core < online;
#ifdef KOKKOS_ENABLE_OPENMP
  // Under OMP_PROC_BIND this thread is already bound to the first place.
  for (int place = 0; place < omp_get_num_places(); ++place) {
    std::vector<int> members(omp_get_place_num_procs(place));
    omp_get_place_proc_ids(place, members.data());
    for (const int core : members) cores[core % cores.size()] = true;
  }
#endif
  return cores;
}

// Otherwise each rank would start a thread on every core that it may use. Every rank must call this.
int fair_share_of_cores(const Communicator& ranks) {
  struct Binding {
    std::array<char, 256> machine{};
    impl::Cores cores = allowed_cores();
  } own;
  gethostname(own.machine.data(), own.machine.size() - 1);
  std::vector<impl::Cores> neighbours;
  for (const Binding& other : impl::from_each_rank(ranks, own)) {
    if (other.machine == own.machine) neighbours.push_back(other.cores);
  }
  return impl::share_of_cores(own.cores, neighbours);
}

// Those that this process can see; 0 in a build for CPUs.
int count_gpus() {
  int count = 0;
#if defined(KOKKOS_ENABLE_CUDA)
  if (const cudaError_t status = cudaGetDeviceCount(&count); status != cudaSuccess || count == 0) {
    throw MachineError(std::string("This build needs an NVIDIA GPU and finds none: ") +
                       cudaGetErrorString(status) + ".");
  }
#elif defined(KOKKOS_ENABLE_HIP)
  if (const hipError_t status = hipGetDeviceCount(&count); status != hipSuccess || count == 0) {
    throw MachineError(std::string("This build needs an AMD GPU and finds none: ") +
                       hipGetErrorString(status) + ".");
  }
#endif
  return count;
}

}  // namespace

void start_device(int threads) {
  const Communicator ranks = Communicator::world();
  const impl::Seat seat = impl::seat_on_machine(ranks);
  const int share = fair_share_of_cores(ranks);
  Kokkos::InitializationSettings settings;
  if (const int gpus = count_gpus(); gpus > 0 && seat.size > 1 && std::getenv("KOKKOS_DEVICE_ID") == nullptr)
    settings.set_device_id(seat.rank % gpus);
  settings.set_disable_warnings(true);
  if (threads == 0 && seat.size > 1 && std::getenv("OMP_NUM_THREADS") == nullptr) threads = share;
  if (threads > 0) settings.set_num_threads(threads);
  Kokkos::initialize(settings);
}

std::string backend_name() { return Kokkos::DefaultExecutionSpace::name(); }

std::string device_description() {
#if defined(KOKKOS_ENABLE_CUDA)
  return backend_name() + " on " + Kokkos::Cuda().cuda_device_prop().name;
#elif defined(KOKKOS_ENABLE_HIP)
  return backend_name() + " on " + Kokkos::HIP::hip_device_prop().name;
#else
  const int threads = Kokkos::DefaultExecutionSpace().concurrency();
  return backend_name() + " with " + std::to_string(threads) + (threads == 1 ? " thread, " : " threads, ") +
         std::to_string(8 * impl::pack_bytes) + "-bit SIMD";
#endif
}

std::size_t free_device_bytes() {
  [[maybe_unused]] std::size_t free = 0, total = 0;
#if defined(KOKKOS_ENABLE_CUDA)
  return cudaMemGetInfo(&free, &total) == cudaSuccess ? free : 0;
#elif defined(KOKKOS_ENABLE_HIP)
  return hipMemGetInfo(&free, &total) == hipSuccess ? free : 0;
#else
  return static_cast<std::size_t>(impl::host_memory().free);
#endif
}

}  // namespace meltemi
