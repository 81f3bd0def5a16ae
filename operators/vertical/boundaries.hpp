#pragma once

#include <meltemi/core/broadcast/geometric.hpp>

// Boundary conditions for vertical operators. A datum may be a constant, a field on the surface, or an
// expression. Where a vertical vector is due, a number stands for its upward component.
namespace meltemi {
namespace impl {

enum class Condition : std::uint8_t { none, extrapolate, value, gradient, divergence, curl, robin };

template <Condition Kind, class Datum>
struct Boundary {
  static constexpr Condition kind = Kind;
  Datum datum;
};

template <Condition Kind, class X>
MELTEMI_INLINE auto make_boundary(const X& x) {
  return Boundary<Kind, X>{x};
}

using NoBoundary = Boundary<Condition::none, Nothing>;

template <class T>
inline constexpr bool is_boundary = false;
template <Condition Kind, class Datum>
inline constexpr bool is_boundary<Boundary<Kind, Datum>> = true;

/// None, one for both ends, or the bottom's and the top's.
template <class... T>
concept BoundaryConditions = sizeof...(T) <= 2 && (is_boundary<T> && ...);

template <class Bottom, class Top>
struct Ends {
  Bottom bottom;
  Top top;
};

template <class Bottom, class Top>
MELTEMI_INLINE Ends<Bottom, Top> ends_of(const Bottom& bottom, const Top& top) {
  return {bottom, top};
}

template <class Both = NoBoundary>
MELTEMI_INLINE Ends<Both, Both> ends_of(const Both& both = {}) {
  return {both, both};
}

template <class End>
inline constexpr bool extrapolates = End::kind == Condition::extrapolate;

template <bool Top, class X>
MELTEMI_INLINE auto at_end(const X& x);

template <Position P, bool Top, unsigned Traits>
struct AtEnd {
  static constexpr bool lazy = true;
  static constexpr bool displaces = true;
  static constexpr bool keeps_basis = true;
  static constexpr unsigned traits = Traits;

  template <class X>
  MELTEMI_INLINE static auto of(const X& x) {
    return at_end<Top>(x);
  }

  template <class At, class E>
  MELTEMI_INLINE auto operator()(const At& p, const E& x) const {
    static_assert(P != Position::none, "Say where to evaluate this, with at_centers() or at_faces().");
    static_assert(At::GridShape::has_levels,
                  "A horizontal operator cannot take this. Assign it to a field first.");
    using Real = typename At::Real;
    Point<Real, typename At::GridShape, half_of<P>> end{p.grid,           0,       p.node, p.h, p.nodes,
                                                        p.scratch_offset, p.member};
    if constexpr (Top) end.v = end.levels() - 1;
    using Lanes = typename At::Lanes;
    return moved<true>(InAllLanes<Lanes, decltype(end)>{end}, metric_point(p),
                       broadcast<Lanes>(value_in_lane<Real>(x.at(end), 0)));
  }
};

template <bool Top, class X>
MELTEMI_INLINE auto at_end(const X& x) {
  using Of = OperandTraits<X>;
  constexpr bool follows = Of::basis != 0 && Of::basis != basis_number<UV<float>>;
  constexpr unsigned traits =
      (follows ? trait::displaced_vector : 0) | (holds<trait::unknown, X> ? trait::end_of_unknown : 0);
  return operate(AtEnd<Of::position, Top, traits>{}, x);
}

/// The same for a point on that boundary or beside it, as a stencil. That keeps a matrix banded.
template <Position P, bool Top>
struct BesideEnd {
  static constexpr bool lazy = true;
  template <class At, class E>
  MELTEMI_INLINE auto operator()(const At& p, const E& x) const {
    constexpr int inwards = (P == Position::center ? 1 : 0) - (At::position == Position::center ? 1 : 0);
    return x.at(p.template shifted<(Top ? -inwards : inwards)>());
  }
};

template <class Op, bool Top>
inline constexpr bool is_at_end = false;
template <Position P, bool Top, unsigned Traits>
inline constexpr bool is_at_end<AtEnd<P, Top, Traits>, Top> = true;

/// A datum of one boundary, in which the unknown's value at that end has become a stencil.
template <bool Top, class Op, class... Args>
MELTEMI_INLINE auto beside_end(const Expression<Op, Args...>& datum) {
  if constexpr (!holds<trait::end_of_unknown, Expression<Op, Args...>>) {
    return datum;
  } else if constexpr (is_at_end<Op, Top>) {
    return datum.args.unpack(
        []<class X>(const X& x) { return make_expression(BesideEnd<X::position, Top>{}, x); });
  } else if constexpr (StencilOp<Op> || LazyOp<Op>) {
    return datum;
  } else {
    return datum.args.unpack(
        [&](const Args&... arg) { return make_expression(datum.op, beside_end<Top>(arg)...); });
  }
}

/// The first value on the bottom and the top face, and the second between them.
struct OnBoundary {
  static constexpr Position position = Position::face;
  static constexpr bool keeps_basis = true;
  template <class P, class Outer, class Inner>
  MELTEMI_INLINE auto operator()(const P& p, const Outer& outer, const Inner& inner) const {
    return choose(p.near_bottom() || p.near_top(), outer, inner);
  }
  template <class P, class X>
  MELTEMI_INLINE auto operator()(const P& p, const X& x) const {
    return (*this)(p, zero_like<typename P::Lanes>(x), x);
  }
};

/// At the chosen ends, the value of the next level, if there is one.
template <bool Bottom, bool Top>
struct Extended {
  using Taps = TapsAt<-2, 0, 2>;
  static constexpr bool keeps_basis = true;
  template <class P, class Below, class Here, class Above>
  MELTEMI_INLINE auto operator()(const P& p, const Below& below, const Here& here, const Above& above) const {
    const bool several = p.levels() > 1;
    return choose(p.near_bottom() && (Bottom && several), above,
                  choose(p.near_top() && (Top && several), below, here));
  }
};

/// Does that at each end whose condition is extrapolate().
template <class X, class Bottom, class Top>
MELTEMI_INLINE auto extended(const X& x, const Ends<Bottom, Top>& /*ends*/) {
  if constexpr (extrapolates<Bottom> || extrapolates<Top>) {
    return operate(Extended<extrapolates<Bottom>, extrapolates<Top>>{}, x);
  } else {
    return x;
  }
}

/// The value `Half` half levels higher. It is rubbish beyond the column.
template <int Half>
struct Neighbour : Identity {
  using Taps = TapsAt<Half>;
};

template <int Half, class X>
MELTEMI_INLINE auto neighbour(const X& x) {
  return operate(Neighbour<Half>{}, x);
}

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

/// On the boundary, a · operand + b · its vertical gradient = c. The gradient is upwards, per metre, at both
/// ends. For to_faces() and grad_z() of numbers on centres.
template <class A, class B, class C>
MELTEMI_INLINE auto set_robin(const A& a, const B& b, const C& c) {
  static_assert(!impl::holds<impl::trait::unknown, A, B, C>, "Give set_robin() known values only.");
  return impl::make_boundary<impl::Condition::robin>(make_vector<UVW>(a, b, c));
}

/// Going to faces, the operand keeps its nearest value beyond the boundary, so that differences there are
/// zero. Going to centres, the end cell repeats the result of the next one.
MELTEMI_INLINE auto extrapolate() { return impl::Boundary<impl::Condition::extrapolate, impl::Nothing>{}; }

/// The value on the lowest centre or face, at every level of its column.
template <impl::Operand X>
MELTEMI_INLINE auto at_bottom(const X& x) {
  return impl::at_end<false>(x);
}

/// The value on the highest centre or face, at every level of its column.
template <impl::Operand X>
MELTEMI_INLINE auto at_top(const X& x) {
  return impl::at_end<true>(x);
}

/// A value on faces, with zero on the bottom and the top one.
template <impl::Operand X>
MELTEMI_INLINE auto interior(const X& x) {
  return impl::operate(impl::OnBoundary{}, x);
}

/// The same value, but the lowest and the highest level repeat their neighbours.
template <impl::Operand X>
MELTEMI_INLINE auto extend_interior(const X& x) {
  return impl::operate(impl::Extended<true, true>{}, x);
}

}  // namespace meltemi
