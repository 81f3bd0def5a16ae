#include <algorithm>
#include <array>

#include <Kokkos_Core.hpp>

#include <meltemi/layouts/launch/device.hpp>
#include <meltemi/layouts/portability.hpp>
#include <meltemi/layouts/storage/bandwidth.hpp>
#include <meltemi/layouts/storage/buffer.hpp>

namespace meltemi {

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
