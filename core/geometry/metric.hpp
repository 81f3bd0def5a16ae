#pragma once

#include <meltemi/core/geometry/point.hpp>
#include <meltemi/core/values/arithmetic.hpp>

// The metric at a point. A column's horizontal metric is the identity.
namespace meltemi::impl {

template <class P>
MELTEMI_INLINE auto surface_term_or_one([[maybe_unused]] const P& p, [[maybe_unused]] SurfaceTerm term) {
  if constexpr (P::GridShape::has_metric) {
    return p[term];
  } else {
    return typename P::Lanes(1);
  }
}

template <class P>
MELTEMI_INLINE auto jacobian_at(const P& p) {
  return surface_term_or_one(p, SurfaceTerm::area) * p[HeightTerm::volume];
}

template <class P>
MELTEMI_INLINE auto inverse_jacobian_at(const P& p) {
  return surface_term_or_one(p, SurfaceTerm::inverse_area) * p[HeightTerm::inverse_volume];
}

/// The factor of the Jacobian that varies along a level; the rest cancels in a horizontal divergence.
template <class P>
MELTEMI_INLINE auto area_factor(const P& p) {
  if constexpr (P::GridShape::warped) {
    return jacobian_at(p);
  } else {
    return surface_term_or_one(p, SurfaceTerm::area);
  }
}

template <class P>
MELTEMI_INLINE auto inverse_area_factor(const P& p) {
  if constexpr (P::GridShape::warped) {
    return inverse_jacobian_at(p);
  } else {
    return surface_term_or_one(p, SurfaceTerm::inverse_area);
  }
}

template <Basis To, Basis From, class P, class Number>
MELTEMI_INLINE auto horizontal_in_basis([[maybe_unused]] const P& p,
                                        const Vector<From, Axes::horizontal, Number>& v) {
  using Result = Vector<To, Axes::horizontal, Number>;
  using enum SurfaceTerm;
  if constexpr (!P::GridShape::has_metric) {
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

/// As if the level were flat, each part by itself.
template <Basis To, class P, class V>
MELTEMI_INLINE auto parts_in_basis([[maybe_unused]] const P& p, const V& v) {
  if constexpr (V::basis == To) {
    return v;
  } else if constexpr (V::axes == Axes::horizontal) {
    return horizontal_in_basis<To>(p, v);
  } else if constexpr (V::axes == Axes::vertical) {
    return vertical_in_basis<To>(p, v);
  } else {
    return joined(horizontal_in_basis<To>(p, horizontal_part(v)), vertical_in_basis<To>(p, vertical_part(v)));
  }
}

/// Metres of rise along a level, per unit of each reference coordinate.
template <class P>
MELTEMI_INLINE auto slope_at(const P& p) {
  return p[WarpTerm::height] * Covariant12<typename P::Lanes>{p[GroundTerm::slope_1], p[GroundTerm::slope_2]};
}

/// With Sign 1, adds to covariant components what the upward velocity contributes along a sloping level; with
/// -1, removes it.
template <int Sign, class P, class V>
MELTEMI_INLINE auto sheared_covariant([[maybe_unused]] const P& p, const V& v) {
  if constexpr (has_vertical<V>) {
    const auto w = vertical_in_basis<Basis::local>(p, vertical_part(v))[0];
    const auto slope = slope_at(p);
    const auto along = Sign > 0 ? w : -w;
    return v + Covariant12<decltype(slope[0] * along)>{slope[0] * along, slope[1] * along};
  } else {
    return v;
  }
}

/// The same for the rise of a flow along the level, in the third contravariant component.
template <int Sign, class P, class V>
MELTEMI_INLINE auto sheared_contravariant([[maybe_unused]] const P& p, const V& v) {
  if constexpr (has_horizontal<V>) {
    const auto slope = slope_at(p);
    const auto rise = p[HeightTerm::inverse_thickness] * (slope[0] * v[0] + slope[1] * v[1]);
    return v + Contravariant3<std::remove_const_t<decltype(rise)>>{Sign > 0 ? rise : -rise};
  } else {
    return v;
  }
}

/// The same vector. Over terrain it may need more components than it had.
template <Basis To, class P, class V>
MELTEMI_INLINE auto in_basis([[maybe_unused]] const P& p, const V& v) {
  if constexpr (!is_vector<V>) {
    static_assert(never<V>, "This needs a vector. Make one from numbers with east_north() or upward().");
  } else if constexpr (!P::GridShape::warped || V::basis == To) {
    return parts_in_basis<To>(p, v);
  } else {
    // The components that the vector would have on a flat level come between the two shears.
    const auto flat = parts_in_basis<To>(p, [&] {
      if constexpr (V::basis == Basis::covariant) {
        return sheared_covariant<-1>(p, v);
      } else if constexpr (V::basis == Basis::contravariant) {
        return sheared_contravariant<1>(p, v);
      } else {
        return v;
      }
    }());
    if constexpr (To == Basis::covariant) {
      return sheared_covariant<1>(p, flat);
    } else if constexpr (To == Basis::contravariant) {
      return sheared_contravariant<-1>(p, flat);
    } else {
      return flat;
    }
  }
}

template <class P, class A, class B>
MELTEMI_INLINE auto dot_at(const P& p, const A& a, const B& b) {
  static_assert(is_vector<A> && is_vector<B>, "dot() needs two vectors.");
  constexpr Basis dual = A::basis == Basis::local       ? Basis::local
                         : A::basis == Basis::covariant ? Basis::contravariant
                                                        : Basis::covariant;
  using Other = decltype(in_basis<dual>(p, b));
  [[maybe_unused]] const Other other = in_basis<dual>(p, b);
  if constexpr (A::axes == Axes::all && Other::axes == Axes::all) {
    return a[0] * other[0] + a[1] * other[1] + a[2] * other[2];
  } else if constexpr (has_horizontal<A> && has_horizontal<Other>) {
    return a[0] * other[0] + a[1] * other[1];
  } else if constexpr (has_vertical<A> && has_vertical<Other>) {
    return vertical_part(a)[0] * vertical_part(other)[0];
  } else {
    return typename P::Lanes(0);
  }
}

/// The covariant components of x × y, from contravariant ones.
template <class P, class X, class Y>
MELTEMI_INLINE auto contravariant_cross(const P& p, const X& x, const Y& y) {
  if constexpr (X::axes == Axes::all) {
    return contravariant_cross(p, horizontal_part(x), y) + contravariant_cross(p, vertical_part(x), y);
  } else if constexpr (Y::axes == Axes::all && X::axes == Axes::vertical) {
    return contravariant_cross(p, x, horizontal_part(y));
  } else if constexpr (Y::axes == Axes::all || (X::axes == Axes::vertical && Y::axes == Axes::horizontal)) {
    return -contravariant_cross(p, y, x);
  } else if constexpr (X::axes == Axes::vertical) {
    return Covariant12<typename P::Lanes>{0, 0};
  } else if constexpr (Y::axes == Axes::vertical) {
    const auto up = jacobian_at(p) * y[0];
    return Covariant12<decltype(x[0] * up)>{x[1] * up, -x[0] * up};
  } else {
    return Covariant3<decltype(x[0] * y[0])>{jacobian_at(p) * (x[0] * y[1] - x[1] * y[0])};
  }
}

template <class P, class A, class B>
MELTEMI_INLINE auto cross_at(const P& p, const A& a, const B& b) {
  static_assert(is_vector<A> && is_vector<B>, "cross() needs two vectors.");
  return contravariant_cross(p, in_basis<Basis::contravariant>(p, a), in_basis<Basis::contravariant>(p, b));
}

}  // namespace meltemi::impl
