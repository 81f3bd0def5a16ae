#pragma once

#include <cstddef>
#include <cstdint>

#include <meltemi/layouts/portability.hpp>

namespace meltemi::impl {

/// The threads that share a piece of scratch memory. On a CPU it is always one thread.
template <class Real>
struct Team {
  std::int64_t index;
  int rank;
  int size;
  Real* scratch;
  bool on_chip;  ///< A constant of each kernel.

  // Kokkos's own barrier holds a branch, and the compiler does not move loads across one.
  MELTEMI_INLINE void barrier() const {
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
    __syncthreads();
#endif
  }
};

struct TeamShape {
  std::int64_t teams;
  int per_launch;
  int threads;
  std::size_t scratch_bytes;
};

// A GPU's compiler limits registers so that two such blocks always fit on a multiprocessor.
inline constexpr int tile_threads = 256;

inline constexpr int scratch_alignment = on_gpu ? 16 : 64;

}  // namespace meltemi::impl
