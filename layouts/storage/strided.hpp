#pragma once

#include <cstdint>
#include <type_traits>

#include <meltemi/layouts/portability.hpp>

namespace meltemi {

/// The size of the index space (v, node, h). A node is i + Nq·j; h counts elements, or independent columns.
struct Extents {
  int levels = 1;    ///< Values of v.
  int nodes = 1;     ///< In each element.
  int elements = 1;  ///< Values of h.

  /// The product of the three.
  [[nodiscard]] std::int64_t points() const { return std::int64_t{levels} * nodes * elements; }
  bool operator==(const Extents&) const = default;
};

namespace impl {

/// A place within an element. A CPU's packs may start before it. On a GPU, unsigned arithmetic keeps the
/// compiler from widening each term to 64 bits, so that an address takes one instruction and not four.
using Offset = std::conditional_t<on_gpu, unsigned, int>;

}  // namespace impl

/// Addresses the numbers of an array without owning them. Kernels take it by value.
template <class Real>
struct Strided {
  Real* data = nullptr;      ///< The first number.
  int element_bytes = 0;     ///< Between elements. Zero if there is one, which then serves every h.
  int node_stride = 0;       ///< In numbers.
  int component_stride = 0;  ///< In numbers.
#ifdef MELTEMI_BOUNDS_CHECKS
  const Real* begin = nullptr;  ///< Of what may be touched.
  const Real* end = nullptr;    ///< Of the same.
#endif

  /// The address `offset` numbers into element h. The caller will touch `count` numbers there.
  MELTEMI_INLINE Real* address(int h, impl::Offset offset, [[maybe_unused]] int count = 1) const {
    const std::uint64_t element =
        std::uint64_t{static_cast<unsigned>(h)} * static_cast<unsigned>(element_bytes);
    Real* const result = reinterpret_cast<Real*>(reinterpret_cast<char*>(data) + element) + offset;
#ifdef MELTEMI_BOUNDS_CHECKS
    if (count > 0 && (result < begin || result + count > end)) Kokkos::abort("meltemi: index out of bounds");
#endif
    return result;
  }

  /// Component f at one point.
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
