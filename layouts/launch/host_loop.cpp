#include <algorithm>
#include <thread>
#include <vector>

#include <Kokkos_Core.hpp>

#include <meltemi/layouts/launch/host_loop.hpp>
#include <meltemi/layouts/portability.hpp>

namespace meltemi::impl {

void for_each_on_host(std::size_t count, const std::function<void(std::size_t)>& body) {
  if constexpr (on_gpu) {
    // A GPU's Kokkos often has no threads on the host.
    const std::size_t threads =
        std::clamp<std::size_t>(std::thread::hardware_concurrency(), 1, 1 + count / 64);
    std::vector<std::jthread> workers;
    workers.reserve(threads);
    for (std::size_t thread = 0; thread < threads; ++thread) {
      workers.emplace_back([&, thread] {
        for (std::size_t k = count * thread / threads; k < count * (thread + 1) / threads; ++k) body(k);
      });
    }
  } else {
    using Range = Kokkos::RangePolicy<Kokkos::DefaultHostExecutionSpace, Kokkos::IndexType<std::size_t>>;
    Kokkos::parallel_for("host loop", Range(0, count), [&](std::size_t k) { body(k); });
  }
}

}  // namespace meltemi::impl
