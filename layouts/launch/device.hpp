#pragma once

#include <cstddef>
#include <string>

namespace meltemi {

/// Starts Kokkos, with `threads` CPU threads or as the environment says if that is 0. Unlike
/// Kokkos::initialize, it throws MachineError with the cause when a GPU build finds no GPU. The ranks of one
/// machine share out its GPUs and cores. End with Kokkos::finalize().
void start_device(int threads = 0);

/// The Kokkos back end of this build, such as "OpenMP" or "Cuda".
std::string backend_name();

/// The back end and its GPU, or its threads and SIMD width.
std::string device_description();

/// The memory that fields could still take.
std::size_t free_device_bytes();

}  // namespace meltemi
