#pragma once

#include <meltemi/core/geometry/metric.hpp>

// Covariant and contravariant components mean something only with the metric of their place.
namespace meltemi::impl {

/// A point of one lane that stands for as many as `LanesT` has.
template <class LanesT, class P>
struct InAllLanes {
  using Lanes = LanesT;
  using GridShape = typename P::GridShape;
  P point;

  template <class Term>
  MELTEMI_INLINE Lanes operator[](Term term) const {
    return Lanes(point[term]);
  }
};

/// The point of a grid with only these axes, and none of the geometry of the others.
template <bool Levels, bool Nodes, class P>
MELTEMI_INLINE auto plain_point(const P& p) {
  return Point<typename P::Lanes, Shape<Levels, Nodes>, Levels ? P::half : nowhere>{p.grid, p.v,     p.node,
                                                                                    p.h,    p.nodes, 0};
}

/// Where vectors take their metric: on the surface, if the point lies on no level.
template <class P>
MELTEMI_INLINE decltype(auto) metric_point(const P& p) {
  if constexpr (P::GridShape::has_levels && P::half == nowhere) {
    return plain_point<false, P::GridShape::has_nodes>(p);
  } else {
    return (p);
  }
}

/// The components at `to` of the vector that has these at `from`. Over terrain it may need more of them.
template <bool SameColumn, class From, class To, class V>
MELTEMI_INLINE auto moved([[maybe_unused]] const From& from, [[maybe_unused]] const To& to, const V& v) {
  constexpr bool warped = From::GridShape::warped || To::GridShape::warped;
  if constexpr (!follows_grid<V>) {
    return v;
  } else if constexpr ((warped && follows_slope<V>) || (!SameColumn && has_horizontal<V>)) {
    return in_basis<V::basis>(to, in_basis<Basis::local>(from, v));
  } else {
    // A ratio of equal lengths is exactly one.
    const auto ratio = [&](HeightTerm length) {
      return V::basis == Basis::covariant ? to[length] / from[length] : from[length] / to[length];
    };
    return transformed(v, [&](int f) {
      return ratio(has_vertical<V> && f == V::size - 1 ? HeightTerm::thickness : HeightTerm::widening) * v[f];
    });
  }
}

/// The part of a vector along these axes.
template <Axes A, class V>
MELTEMI_INLINE auto part_along(const V& v) {
  if constexpr (A == Axes::all) {
    return v;
  } else if constexpr (A == Axes::horizontal) {
    return horizontal_part(v);
  } else {
    return vertical_part(v);
  }
}

}  // namespace meltemi::impl
