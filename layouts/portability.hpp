#pragma once

#include <Kokkos_Abort.hpp>
#include <Kokkos_Macros.hpp>

// Every MELTEMI_ macro is the library's own; programs mark their functions with KOKKOS_FUNCTION.

// A kernel is one flat function: on a GPU by forcing each call inline, on a CPU by flattening its entry.
#if defined(KOKKOS_ENABLE_CUDA) || defined(KOKKOS_ENABLE_HIP)
#define MELTEMI_GPU
#define MELTEMI_INLINE KOKKOS_FORCEINLINE_FUNCTION
#define MELTEMI_FLATTEN KOKKOS_FORCEINLINE_FUNCTION
#elif defined(MELTEMI_BOUNDS_CHECKS)
#define MELTEMI_INLINE inline
#define MELTEMI_FLATTEN inline
#else
#define MELTEMI_INLINE inline
#define MELTEMI_FLATTEN __attribute__((flatten)) inline
#endif

// For a large function that runs once, where copies would only lengthen the build.
#define MELTEMI_OUT_OF_LINE __attribute__((noinline)) KOKKOS_FUNCTION

#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
#define MELTEMI_UNROLL _Pragma("unroll")
#define MELTEMI_NO_UNROLL _Pragma("unroll 1")
#define MELTEMI_UNROLL_ON_GPU MELTEMI_UNROLL
#elif defined(MELTEMI_GPU) || defined(MELTEMI_BOUNDS_CHECKS)
#define MELTEMI_UNROLL
#define MELTEMI_NO_UNROLL
#define MELTEMI_UNROLL_ON_GPU
#else
#define MELTEMI_UNROLL _Pragma("GCC unroll 8")
#define MELTEMI_NO_UNROLL _Pragma("GCC unroll 1")
#define MELTEMI_UNROLL_ON_GPU MELTEMI_NO_UNROLL
#endif

namespace meltemi::impl {

#ifdef MELTEMI_GPU
inline constexpr bool on_gpu = true;
#else
inline constexpr bool on_gpu = false;
#endif

template <class...>
inline constexpr bool never = false;

/// Tells the compiler that an address is in a GPU's on-chip scratch, so that it uses the cheap instructions.
template <class T>
MELTEMI_INLINE T* assume_on_chip(T* address) {
#ifdef __CUDA_ARCH__
  __builtin_assume(__isShared(address));
#endif
  return address;
}

}  // namespace meltemi::impl
