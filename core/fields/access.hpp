#pragma once

#include <meltemi/core/fields/inspector.hpp>
#include <meltemi/core/geometry/point.hpp>
#include <meltemi/core/values/advice.hpp>
#include <meltemi/layouts/storage/value.hpp>

namespace meltemi::impl {

/// Loads and stores one field inside kernels. It does not keep the field alive.
template <class ValueT, class SpaceT>
struct FieldAccess {
  using Value = ValueT;
  using Real = typename SpaceT::Real;
  static constexpr Position position = SpaceT::position;
  static constexpr bool has_nodes = SpaceT::has_nodes;
  static constexpr bool warped = SpaceT::warped;
  static constexpr int components = components_of<Value>;

  Strided<Real> strided;
  const FieldRecord* record = nullptr;

  /// With a `shift` in bytes, loads from another field that is laid out as this one.
  template <class P>
  MELTEMI_INLINE auto operator()(const P& p, std::ptrdiff_t shift = 0) const {
    using Lanes = typename P::Lanes;
    InKernel<Value, Lanes> value;
    MELTEMI_UNROLL
    for (int f = 0; f < components; ++f) {
      if constexpr (SpaceT::has_levels) {
        const Real* address =
            shifted(strided.address(p.h, offset(p, f) + p.loaded_level(), width_of<Lanes>), shift);
        if constexpr (has_nodes && P::level_offset == 0) prefetch_ahead(p, address);
        part(value, f) = load_lanes<Lanes>(address);
      } else {
        part(value, f) = Lanes(*shifted(strided.address(p.h, offset(p, f)), shift));
      }
    }
    return value;
  }

  /// Also fills the padding above the column, so that whole packs and whole memory sectors are written.
  template <bool AllLanes = false, class P, class Held>
  MELTEMI_INLINE void store(const P& p, const Held& value) const {
    static_assert(std::is_same_v<Held, InKernel<Value, typename P::Lanes>>,
                  "The value is not of the kind that the field holds. For a vector, convert the basis with "
                  "covariant(), contravariant() or local(), and pick axes with horizontal() or vertical().");
    static_assert(has_nodes == P::GridShape::has_nodes, "Store to a field of the kernel's own grid.");
    constexpr int width = width_of<typename P::Lanes>;
    const int count = AllLanes ? width : room_from(p);
    MELTEMI_UNROLL
    for (int f = 0; f < components; ++f) {
      Real* address = strided.address(p.h, offset(p, f) + p.v, count < width ? count : width);
      if constexpr (has_nodes && SpaceT::has_levels) prefetch_ahead(p, address);
      store_lanes(address, part(value, f), count);
    }
  }

  /// The levels that can be stored from this point up.
  template <class P>
  MELTEMI_INLINE static int room_from(const P& p) {
    return (SpaceT::has_levels ? p.stride() : 1) - p.v;
  }

  [[nodiscard]] FieldUse use(bool elsewhere = false) const {
    return {record,    strided.data,          components, sizeof(Real), position,
            has_nodes, strided.element_bytes, elsewhere};
  }
  template <class Visitor>
  void visit_fields(Visitor& visitor, bool elsewhere) const {
    visitor.read(use(elsewhere));
  }

 private:
  MELTEMI_INLINE static const Real* shifted(const Real* address, std::ptrdiff_t bytes) {
    return reinterpret_cast<const Real*>(reinterpret_cast<const char*>(address) + bytes);
  }

  template <class P>
  MELTEMI_INLINE void prefetch_ahead(const P& p, const Real* address) const {
    prefetch(shifted(address + p.nodes_ahead * p.stride(),
                     std::ptrdiff_t{p.elements_ahead} * strided.element_bytes));
  }

  template <class P>
  [[nodiscard]] MELTEMI_INLINE Offset offset([[maybe_unused]] const P& p, int f) const {
    static_assert(std::is_same_v<Real, typename P::Real>, MELTEMI_MIXED_PRECISION);
    static_assert(!has_nodes || P::GridShape::has_nodes,
                  "A field with a horizontal grid does not fit in a column.");
    static_assert(!SpaceT::has_levels || P::position != Position::none,
                  "A field with levels does not fit on a surface. Take one level of it.");
    if constexpr (SpaceT::has_levels && has_nodes) {
      // All such fields of a grid have these strides, so a kernel computes each offset once for all of them.
      return Offset(p.node + f * p.nodes) * p.stride();
    } else {
      return (has_nodes ? p.node * strided.node_stride : 0) + f * strided.component_stride;
    }
  }
};

}  // namespace meltemi::impl
