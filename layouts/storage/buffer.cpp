#include <algorithm>
#include <cstdint>

#include <Kokkos_Core.hpp>

#include <meltemi/layouts/storage/buffer.hpp>

#ifdef __linux__
#include <sys/mman.h>
#include <unistd.h>
#endif

#include <meltemi/layouts/errors.hpp>
#include <meltemi/layouts/launch/device.hpp>
#include <meltemi/layouts/portability.hpp>

namespace meltemi::impl {
namespace {

template <class Byte, class Space>
using Bytes = Kokkos::View<Byte*, Space, Kokkos::MemoryUnmanaged>;
using DeviceSpace = Kokkos::DefaultExecutionSpace::memory_space;

// A kernel streams through tens of fields at once, which overruns a CPU's table of small pages.
void prefer_huge_pages([[maybe_unused]] void* memory, [[maybe_unused]] std::size_t bytes) {
#ifdef __linux__
  const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  if (!on_gpu && std::align(page, page, memory, bytes) != nullptr) madvise(memory, bytes, MADV_HUGEPAGE);
#endif
}

}  // namespace

std::shared_ptr<void> allocate(const std::string& name, std::size_t bytes) {
  const std::size_t words = std::max<std::size_t>(1, (bytes + 7) / 8);
  void* memory = nullptr;
  try {
    // Linux grants more than it has, and kills the process without a word once the pages are touched.
    if (!on_gpu && bytes >> 24 > 0 && bytes > free_device_bytes()) throw std::bad_alloc();
    memory = Kokkos::kokkos_malloc<DeviceSpace>(name, 8 * words);
  } catch (const std::exception&) {
    throw MachineError("Out of " + std::string(on_gpu ? "GPU " : "") + "memory: '" + name + "' needs " +
                       std::to_string(bytes >> 20) + " MiB.");
  }
  prefer_huge_pages(memory, bytes);
  // In parallel, so that each page lies near the thread that will use it.
  auto* const word = static_cast<std::uint64_t*>(memory);
  Kokkos::parallel_for(
      "clear", Kokkos::RangePolicy<Kokkos::IndexType<std::size_t>>(0, words),
      KOKKOS_LAMBDA(std::size_t index) { word[index] = 0; });
  return {memory, [](void* address) { Kokkos::kokkos_free<DeviceSpace>(address); }};
}

std::shared_ptr<void> allocate_pinned(const std::string& name, std::size_t bytes) {
  using Pinned = Kokkos::SharedHostPinnedSpace;
  try {
    return {Kokkos::kokkos_malloc<Pinned>(name, std::max<std::size_t>(1, bytes)),
            [](void* address) { Kokkos::kokkos_free<Pinned>(address); }};
  } catch (const std::exception&) {
    throw MachineError("Out of pinned host memory: '" + name + "' needs " + std::to_string(bytes >> 20) +
                       " MiB.");
  }
}

void copy_to_device(void* device, const void* host, std::size_t bytes) {
  Kokkos::deep_copy(Bytes<char, DeviceSpace>(static_cast<char*>(device), bytes),
                    Bytes<const char, Kokkos::HostSpace>(static_cast<const char*>(host), bytes));
}

void copy_to_host(void* host, const void* device, std::size_t bytes) {
  Kokkos::deep_copy(Bytes<char, Kokkos::HostSpace>(static_cast<char*>(host), bytes),
                    Bytes<const char, DeviceSpace>(static_cast<const char*>(device), bytes));
}

}  // namespace meltemi::impl
