#pragma once

#include <cstdint>

#include <meltemi/layouts/portability.hpp>

namespace meltemi {

/// The size of the index space (v, node, h). A node is i + Nq·j; h counts elements, or independent columns.
struct Extents {
  int levels = 1;
  int nodes = 1;
  int elements = 1;

  [[nodiscard]] std::int64_t points() const { return std::int64_t{levels} * nodes * elements; }
  bool operator==(const Extents&) const = default;
};

/// Addresses the numbers of an array without owning them. Kernels take it by value.
template <class Real>
struct Strided {
  Real* data = nullptr;
  std::int64_t element_stride = 0;  ///< Zero if there is one element, which then serves every h.
  int node_stride = 0;
  int component_stride = 0;
#ifdef MELTEMI_BOUNDS_CHECKS
  const Real* begin = nullptr;
  const Real* end = nullptr;
#endif

  /// The address `offset` numbers into element h. The caller will touch `count` numbers there.
  MELTEMI_INLINE Real* address(int h, int offset, [[maybe_unused]] int count = 1) const {
    Real* const result = data + h * element_stride + offset;
#ifdef MELTEMI_BOUNDS_CHECKS
    if (count > 0 && (result < begin || result + count > end)) Kokkos::abort("meltemi: index out of bounds");
#endif
    return result;
  }

  MELTEMI_INLINE Real& operator()(int v, int node, int f, int h) const {
    return *address(h, v + node * node_stride + f * component_stride);
  }
};

namespace impl {

/// The distance between columns: the level count, rounded up for alignment where that wastes little.
MELTEMI_INLINE constexpr int padded_levels(int levels) {
  const int aligned = (levels + 7) / 8 * 8;
  return 15 * (aligned - levels) <= levels ? aligned : levels;
}

/// Numbers before and after each allocation. A CPU loads whole packs, also where a stencil reaches past the
/// end of a column, and then discards those lanes.
inline constexpr int guard_numbers = 64;

}  // namespace impl
}  // namespace meltemi
