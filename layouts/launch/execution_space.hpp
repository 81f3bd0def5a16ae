#pragma once

#include <Kokkos_Core.hpp>

namespace meltemi::impl {

/// Other headers only name it, so that a CPU build's kernels need not include all of Kokkos.
struct ExecutionSpace {
  Kokkos::DefaultExecutionSpace instance;
};

}  // namespace meltemi::impl
