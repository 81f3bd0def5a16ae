#pragma once

#include <meltemi/core/geometry/point.hpp>
#include <meltemi/core/values/arithmetic.hpp>

// The metric at a point. A column's horizontal metric is the identity.
namespace meltemi::impl {

/// The factor of the Jacobian that varies along a level; the rest cancels in a horizontal divergence.
template <class P>
MELTEMI_INLINE auto area_factor([[maybe_unused]] const P& p) {
  if constexpr (P::GridShape::has_nodes) {
    return p[SurfaceTerm::area];
  } else {
    return typename P::Lanes(1);
  }
}

template <class P>
MELTEMI_INLINE auto inverse_area_factor([[maybe_unused]] const P& p) {
  if constexpr (P::GridShape::has_nodes) {
    return p[SurfaceTerm::inverse_area];
  } else {
    return typename P::Lanes(1);
  }
}

template <class P>
MELTEMI_INLINE auto jacobian_at(const P& p) {
  return area_factor(p) * p[HeightTerm::volume];
}

template <class P>
MELTEMI_INLINE auto inverse_jacobian_at(const P& p) {
  return inverse_area_factor(p) * p[HeightTerm::inverse_volume];
}

template <Basis To, Basis From, class P, class Number>
MELTEMI_INLINE auto horizontal_in_basis([[maybe_unused]] const P& p,
                                        const Vector<From, Axes::horizontal, Number>& v) {
  using Result = Vector<To, Axes::horizontal, Number>;
  using enum SurfaceTerm;
  if constexpr (!P::GridShape::has_nodes) {
    return Result{v[0], v[1]};
  } else {
    const auto times = [&](SurfaceTerm a, SurfaceTerm b, SurfaceTerm c, SurfaceTerm d) {
      return Result{p[a] * v[0] + p[b] * v[1], p[c] * v[0] + p[d] * v[1]};
    };
    const auto r = p[HeightTerm::widening];
    const auto inverse_r = p[HeightTerm::inverse_widening];
    if constexpr (From == Basis::covariant && To == Basis::contravariant) {
      return inverse_r * inverse_r * times(raise_11, raise_12, raise_12, raise_22);
    } else if constexpr (From == Basis::contravariant && To == Basis::covariant) {
      return r * r * times(lower_11, lower_12, lower_12, lower_22);
    } else if constexpr (From == Basis::covariant) {
      return inverse_r * times(per_east_1, per_east_2, per_north_1, per_north_2);
    } else if constexpr (From == Basis::contravariant) {
      return r * times(east_1, east_2, north_1, north_2);
    } else if constexpr (To == Basis::covariant) {
      return r * times(east_1, north_1, east_2, north_2);
    } else {
      return inverse_r * times(per_east_1, per_north_1, per_east_2, per_north_2);
    }
  }
}

template <Basis To, Basis From, class P, class Number>
MELTEMI_INLINE auto vertical_in_basis(const P& p, const Vector<From, Axes::vertical, Number>& v) {
  constexpr bool raises = From == Basis::covariant || To == Basis::contravariant;
  const auto scale = p[raises ? HeightTerm::inverse_thickness : HeightTerm::thickness];
  constexpr bool twice = From != Basis::local && To != Basis::local;
  return Vector<To, Axes::vertical, Number>{(twice ? scale * scale : scale) * v[0]};
}

template <Basis To, class P, class V>
MELTEMI_INLINE auto in_basis([[maybe_unused]] const P& p, const V& v) {
  if constexpr (!is_vector<V>) {
    static_assert(never<V>, "This needs a vector. Make one from numbers with east_north() or upward().");
  } else if constexpr (V::basis == To) {
    return v;
  } else if constexpr (V::axes == Axes::horizontal) {
    return horizontal_in_basis<To>(p, v);
  } else if constexpr (V::axes == Axes::vertical) {
    return vertical_in_basis<To>(p, v);
  } else {
    return joined(horizontal_in_basis<To>(p, horizontal_part(v)), vertical_in_basis<To>(p, vertical_part(v)));
  }
}

template <class P, class A, class B>
MELTEMI_INLINE auto dot_at(const P& p, const A& a, const B& b) {
  static_assert(is_vector<A> && is_vector<B>, "dot() needs two vectors.");
  constexpr Basis dual = A::basis == Basis::local       ? Basis::local
                         : A::basis == Basis::covariant ? Basis::contravariant
                                                        : Basis::covariant;
  if constexpr (A::axes == Axes::all && B::axes == Axes::all) {
    return dot_at(p, horizontal_part(a), b) + dot_at(p, vertical_part(a), b);
  } else if constexpr (has_horizontal<A> && has_horizontal<B>) {
    const auto other = in_basis<dual>(p, horizontal_part(b));
    return a[0] * other[0] + a[1] * other[1];
  } else if constexpr (has_vertical<A> && has_vertical<B>) {
    return vertical_part(a)[0] * in_basis<dual>(p, vertical_part(b))[0];
  } else {
    return typename P::Lanes(0);
  }
}

/// The covariant components of a × b.
template <class P, class A, class B>
MELTEMI_INLINE auto cross_at(const P& p, const A& a, const B& b) {
  static_assert(is_vector<A> && is_vector<B>, "cross() needs two vectors.");
  if constexpr (A::axes == Axes::all) {
    return cross_at(p, horizontal_part(a), b) + cross_at(p, vertical_part(a), b);
  } else if constexpr (B::axes == Axes::all || (A::axes == Axes::vertical && B::axes == Axes::horizontal)) {
    return -cross_at(p, b, a);
  } else if constexpr (A::axes == Axes::vertical) {
    return Covariant12<typename P::Lanes>{0, 0};
  } else {
    const auto x = in_basis<Basis::contravariant>(p, a);
    const auto y = in_basis<Basis::contravariant>(p, b);
    using Number = decltype(x[0] * y[0]);
    if constexpr (B::axes == Axes::vertical) {
      const auto up = jacobian_at(p) * y[0];
      return Covariant12<Number>{x[1] * up, -x[0] * up};
    } else {
      return Covariant3<Number>{jacobian_at(p) * (x[0] * y[1] - x[1] * y[0])};
    }
  }
}

}  // namespace meltemi::impl
