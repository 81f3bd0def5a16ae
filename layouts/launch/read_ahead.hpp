#pragma once

#include <cstddef>
#include <cstdint>

#include <meltemi/layouts/portability.hpp>

namespace meltemi::impl {

/// Brings a kernel's inputs into a GPU's L2 cache some elements before they are used. A kernel with many
/// registers has too few threads to hide the wait for main memory by itself. Only NVIDIA's Hopper and later
/// have the instruction.
class ReadAhead {
 public:
  /// The kernel reads `bytes` at `first`, and the same in each element.
  void add(const void* first, int element_bytes, int bytes) {
    if (!on_gpu || count_ == most_inputs || element_bytes == 0 || bytes < 2 * alignment) return;
    inputs_[count_++] = {static_cast<const char*>(first), element_bytes, bytes / alignment * alignment};
    bytes_per_element_ += bytes;
    distance_ = static_cast<int>(1 + lead_bytes / bytes_per_element_);
  }

  /// To be called for element h with ranks 0, 1, 2 and so on.
  MELTEMI_INLINE void request([[maybe_unused]] int rank, [[maybe_unused]] int h,
                              [[maybe_unused]] int elements) const {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
    if (rank < count_ && h < elements - distance_) {
      const Input& input = inputs_[rank];
      const auto address =
          reinterpret_cast<std::uint64_t>(input.first + std::int64_t{h + distance_} * input.element_bytes);
      asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"(address / alignment * alignment),
                   "r"(input.bytes));
    }
#endif
  }

 private:
  static constexpr int most_inputs = on_gpu ? 12 : 1;
  static constexpr int alignment = 16;
  static constexpr std::size_t lead_bytes = 3 << 20;  // much further, and the cache drops it before its use

  struct Input {
    const char* first;
    int element_bytes;
    int bytes;
  };
  Input inputs_[most_inputs]{};
  int count_ = 0;
  int distance_ = 0;
  std::size_t bytes_per_element_ = 0;
};

}  // namespace meltemi::impl
