#pragma once

#include <meltemi/core/broadcast/functions.hpp>

// Boundary conditions for vertical operators. A datum may be a constant, a field on the surface, or an
// expression. Where a vertical vector is due, a number stands for its upward component.
namespace meltemi {
namespace impl {

enum class Condition : std::uint8_t { none, extrapolate, value, gradient, divergence, curl };

template <Condition Kind, class Datum>
struct Boundary {
  static constexpr Condition kind = Kind;
  Datum datum;
};

template <Condition Kind, class X>
MELTEMI_INLINE auto make_boundary(const X& x) {
  if constexpr (is_field<X>) {
    return Boundary<Kind, ExpressionOf<void, X>>{as_expression<void>(x)};
  } else {
    return Boundary<Kind, X>{x};
  }
}

using NoBoundary = Boundary<Condition::none, Nothing>;

template <Position P, bool Top>
struct AtEnd {
  static constexpr bool lazy = true;
  template <class At, class E>
  MELTEMI_INLINE auto operator()(const At& p, const E& x) const {
    static_assert(P != Position::none, "Say where to evaluate this, with at_centers() or at_faces().");
    static_assert(At::GridShape::has_levels,
                  "To fill a field on a surface from levels, use a column kernel or level().");
    using Real = typename At::Real;
    Point<Real, typename At::GridShape, half_of<P>> end{p.grid, 0, p.node, p.h, p.nodes, p.scratch_offset};
    if constexpr (Top) end.v = end.levels() - 1;
    return broadcast<typename At::Lanes>(value_in_lane<Real>(x.at(end), 0));
  }
};

struct Interior {
  static constexpr Position position = Position::face;
  template <class P, class X>
  MELTEMI_INLINE auto operator()(const P& p, const X& x) const {
    return choose(p.near_bottom() || p.near_top(), zero_like<typename P::Lanes>(x), x);
  }
};

struct ExtendedInterior {
  using Taps = TapsAt<-2, 0, 2>;
  template <class P, class X>
  MELTEMI_INLINE auto operator()(const P& p, const X& below, const X& here, const X& above) const {
    return choose(p.near_bottom(), above, choose(p.near_top(), below, here));
  }
};

}  // namespace impl

/// The operand has this value on the boundary.
template <class X>
MELTEMI_INLINE auto set_value(const X& value) {
  return impl::make_boundary<impl::Condition::value>(value);
}

/// The operand has this vertical gradient, per metre, on the boundary.
template <class X>
MELTEMI_INLINE auto set_gradient(const X& gradient) {
  return impl::make_boundary<impl::Condition::gradient>(gradient);
}

/// The divergence has this value on the boundary.
template <class X>
MELTEMI_INLINE auto set_divergence(const X& divergence) {
  return impl::make_boundary<impl::Condition::divergence>(divergence);
}

/// The curl is this horizontal vector on the boundary.
template <class X>
MELTEMI_INLINE auto set_curl(const X& curl) {
  return impl::make_boundary<impl::Condition::curl>(curl);
}

/// The operand keeps its nearest value beyond the boundary, so that differences there are zero.
MELTEMI_INLINE auto extrapolate() { return impl::Boundary<impl::Condition::extrapolate, impl::Nothing>{}; }

/// The value on the lowest centre or face, at every level of its column.
template <impl::Operand X>
MELTEMI_INLINE auto at_bottom(const X& x) {
  return impl::operate(impl::AtEnd<impl::OperandTraits<X>::position, false>{}, x);
}

/// The value on the highest centre or face, at every level of its column.
template <impl::Operand X>
MELTEMI_INLINE auto at_top(const X& x) {
  return impl::operate(impl::AtEnd<impl::OperandTraits<X>::position, true>{}, x);
}

/// A value on faces, with zero on the bottom and the top one.
template <impl::Operand X>
MELTEMI_INLINE auto interior(const X& x) {
  return impl::operate(impl::Interior{}, x);
}

/// The same value, but the lowest and the highest level repeat their neighbours. It needs three levels.
template <impl::Operand X>
MELTEMI_INLINE auto extend_interior(const X& x) {
  return impl::operate(impl::ExtendedInterior{}, x);
}

}  // namespace meltemi
