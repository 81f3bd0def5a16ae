#pragma once

#include <meltemi/core/fields/inspector.hpp>
#include <meltemi/core/fields/traits.hpp>
#include <meltemi/core/geometry/moved.hpp>
#include <meltemi/core/values/advice.hpp>
#include <meltemi/layouts/storage/value.hpp>

namespace meltemi::impl {

/// Loads and stores one field inside kernels, or the member of a bundle that the point names.
template <class ValueT, class SpaceT, bool Bundle = false>
struct FieldAccess {
  using Value = ValueT;
  using Space = SpaceT;
  using Real = typename SpaceT::Real;
  static constexpr Position position = SpaceT::position;
  static constexpr bool has_nodes = SpaceT::has_nodes;
  static constexpr bool warped = SpaceT::warped;
  static constexpr int components = components_of<Value>;
  static constexpr unsigned traits = Bundle ? trait::bundle : 0;

  Strided<Real> strided;
  const FieldRecord* record = nullptr;

  /// With a `shift` in bytes, loads from another field that is laid out as this one.
  template <class P>
  MELTEMI_INLINE auto operator()(const P& p, std::ptrdiff_t shift = 0) const {
    constexpr bool is_profile = SpaceT::has_levels && !has_nodes && P::GridShape::has_metric;
    if constexpr (is_profile &&
                  (follows_element_axes<Value> || (follows_grid<Value> && P::GridShape::warped))) {
      return moved<false>(plain_point<true, false>(p), p, load(p, shift));
    } else {
      return load(p, shift);
    }
  }

  /// The components as they are stored.
  template <class P>
  MELTEMI_INLINE auto load(const P& p, std::ptrdiff_t shift = 0) const {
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
    const int count = AllLanes ? width : levels_from(p);
    MELTEMI_UNROLL
    for (int f = 0; f < components; ++f) {
      Real* address = strided.address(p.h, offset(p, f) + p.v, count < width ? count : width);
      if constexpr (has_nodes && SpaceT::has_levels) prefetch_ahead(p, address);
      store_lanes(address, part(value, f), count);
    }
  }

  /// The levels that can be stored from this point up.
  template <class P>
  MELTEMI_INLINE static int levels_from(const P& p) {
    return (SpaceT::has_levels ? p.stride() : 1) - p.v;
  }

  [[nodiscard]] FieldUse use(bool elsewhere = false) const {
    const int count = Bundle && record != nullptr ? record->components : components;
    FieldUse result{record,    strided.data,          count,     sizeof(Real), position,
                    has_nodes, strided.element_bytes, elsewhere, Bundle};
    if constexpr (follows_grid<Value>) {
      result.horizontal = has_horizontal<Value>;
      result.vertical = has_vertical<Value>;
      result.follows_slope = follows_slope<Value>;
    }
    return result;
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
    if constexpr (Bundle) f = p.member;
    if constexpr (SpaceT::has_levels && has_nodes) {
      // All such fields of a grid have these strides, so a kernel computes each offset once for all of them.
      return Offset(p.node + f * p.nodes) * p.stride();
    } else {
      return (has_nodes ? p.node * strided.node_stride : 0) + f * strided.component_stride;
    }
  }
};

/// The same for a level or a column of a grid of the shape `WholeT`. Read at another place, a vector gets the
/// components that it has there.
template <class ValueT, class SpaceT, class WholeT>
struct ViewAccess : FieldAccess<ValueT, SpaceT> {
  using Base = FieldAccess<ValueT, SpaceT>;
  using Real = typename SpaceT::Real;
  using Whole = WholeT;
  static constexpr unsigned traits = trait::view | (follows_grid<ValueT> ? trait::displaced_vector : 0);
  Tables<Real> geometry;

  ViewAccess() = default;
  MELTEMI_INLINE ViewAccess(const Base& field, const Tables<Real>& at_place)
      : Base(field), geometry(at_place) {}
  explicit ViewAccess(const Base& field) : Base(field) {
    const Tables<Real>& whole = grid_data_of<Real>(*field.record).tables;
    geometry = with_geometry_at(whole, whole, field.record->place);
  }

  template <class P>
  MELTEMI_INLINE auto operator()(const P& p) const {
    const auto value = this->load(p);
    if constexpr (follows_grid<ValueT>) {
      const Point<typename P::Lanes, CutFrom<SpaceT, Whole>, SpaceT::has_levels ? P::half : nowhere> own{
          &geometry, p.v, p.node, p.h, p.nodes, 0};
      constexpr bool same_column = SpaceT::has_nodes || !(Whole::has_nodes || P::GridShape::has_metric);
      if constexpr (P::GridShape::cut) {
        // GeometryCheck refuses a move that would need more components.
        if (p.grid->height == geometry.height && p.grid->surface == geometry.surface) return value;
        return part_along<ValueT::axes>(moved<same_column>(own, metric_point(p), value));
      } else {
        return moved<same_column>(own, metric_point(p), value);
      }
    } else {
      return value;
    }
  }

  /// Of the components from `first` on.
  template <class Part>
  [[nodiscard]] MELTEMI_INLINE auto part(int first) const {
    FieldAccess<Part, SpaceT> field{this->strided, this->record};
    field.strided.data += first * field.strided.component_stride;
    return ViewAccess<Part, SpaceT, Whole>(field, geometry);
  }

  template <class Visitor>
  void visit_fields(Visitor& visitor, bool elsewhere) const {
    FieldUse use = Base::use(elsewhere);
    use.knows_place = true;
    visitor.read(use);
  }
};

/// What stores to a field or a view.
template <class Value, class Space, bool Bundle>
MELTEMI_INLINE const FieldAccess<Value, Space, Bundle>& for_storing(
    const FieldAccess<Value, Space, Bundle>& access) {
  return access;
}

}  // namespace meltemi::impl
