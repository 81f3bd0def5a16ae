#pragma once

#include <algorithm>
#include <limits>

#include <meltemi/core/geometry/metric.hpp>
#include <meltemi/core/kernels/assign.hpp>
#include <meltemi/core/values/accumulators.hpp>
#include <meltemi/layouts/ranks/link.hpp>

// Reductions wait for the device, and every rank must make them. Their results do not depend on threads,
// tiling or ranks. A number comes back as a double; a vector or a struct is reduced component by component.
namespace meltemi {
namespace impl {

/// Multiplies by the volume, area or thickness that a point stands for.
struct TimesMeasure {
  static constexpr unsigned traits = trait::curvature;
  template <class P, class X>
  MELTEMI_INLINE auto operator()(const P& p, const X& x) const {
    using Lanes = typename P::Lanes;
    using GridShape = typename P::GridShape;
    Lanes measure(1);
    if constexpr (!GridShape::cut) {
      measure = jacobian_at(p);
    } else if constexpr (GridShape::has_levels) {
      measure = p[HeightTerm::thickness];
    } else if constexpr (GridShape::has_nodes) {
      measure = p[SurfaceTerm::area] * p[HeightTerm::widening] * p[HeightTerm::widening];
    }
    if constexpr (GridShape::has_nodes) measure = measure * p[SurfaceTerm::weight];
    if constexpr (P::position == Position::face) {
      measure = measure * select(p.near_bottom() || p.near_top(), Lanes(0.5), Lanes(1));
    }
    return measure * x;
  }
};

template <class Space, class GridShape, class E>
struct ComponentReader {
  using Real = typename Space::Real;
  using Lanes = LanesFor<Real, GridShape>;
  using At = Point<Lanes, GridShape, half_of<Space::position>>;
  using Held = decltype(std::declval<E>().at(std::declval<At>()));
  Tables<Real> grid;
  E expression;
  int levels;
  int chosen_part = 0;
  SumScale<Real> scale{};

  template <class Accumulator>
  MELTEMI_INLINE void operator()(int v, int node, int h, Accumulator& accumulator) const {
    const Held value = expression.at(At{&grid, v, node, h, grid.nodes, 0});
    Lanes chosen = part(value, 0);
    MELTEMI_UNROLL
    for (int f = 1; f < size_of<Held>; ++f) chosen = f == chosen_part ? part(value, f) : chosen;
    chosen = scale(chosen);
    for (int lane = 0; lane < width_of<Lanes> && v + lane < levels; ++lane)
      accumulator.add(lane_of(chosen, lane));
  }
};

enum class Reduce : std::uint8_t { sum, minimum, maximum };

template <Reduce Kind, class Reader, class Real>
double reduce_component(const GridData<Real>& grid, double bytes, Reader reader) {
  using Lanes = typename Reader::Lanes;
  const Loops loops{reader.levels, grid.tables.nodes, grid.tables.elements};
  const auto extremes = joined_over(
      grid.ranks, reduce_tiles<Lanes, Extremes<Real>>(grid.context, {"extremes", {}, bytes}, loops, reader));
  if (extremes.any_nan != 0) return std::numeric_limits<double>::quiet_NaN();
  if constexpr (Kind == Reduce::sum) {
    reader.scale = SumScale<Real>(extremes);
    if (reader.scale.is_trivial) return extremes.least + extremes.greatest;
    const auto own = reduce_tiles<Lanes, FixedPointSum>(grid.context, {"sum", {}, bytes}, loops, reader);
    return reader.scale.undone(joined_over(grid.ranks, own));
  } else {
    return Kind == Reduce::minimum ? extremes.least : extremes.greatest;
  }
}

template <Reduce Kind, class Space, class X>
auto reduce(const Space& space, const X& x) {
  using Real = typename Space::Real;
  using E = ExpressionOf<Real, X>;
  static_assert(CommonPosition<Space::position, E::position>::value == Space::position,
                "Values with levels cannot be reduced over a surface. Take one level of them.");
  static_assert(!holds<trait::bundle, E>, "Take one member of the bundle with [], or use integrals().");
  if constexpr (E::spectral || takes_columns<Space, E>) {
    return reduce<Kind>(space, evaluate(space, x));
  } else {
    const E expression = as_expression<Real>(x);
    const auto points = grid_for(space, expression);
    const auto& grid = points.data;
    ComponentReader<Space, typename decltype(points)::GridShape, E> reader{points.tables, expression,
                                                                           space.extents().levels};
    using Held = typename decltype(reader)::Held;
    Inspector inspector("the reduction", grid.identity, Space::has_levels, points.place);
    inspector.read_expression(expression);
    if constexpr (Compound<Held>) {
      typename Held::template With<Real> result;
      for (; reader.chosen_part < Held::size; ++reader.chosen_part) {
        result.c[reader.chosen_part] =
            static_cast<Real>(reduce_component<Kind>(grid, inspector.bytes(), reader));
      }
      return value_in_lane<Real>(result, 0);
    } else {
      return reduce_component<Kind>(grid, inspector.bytes(), reader);
    }
  }
}

}  // namespace impl

/// The plain sum over all stored points of a space; a shared node counts once for each element.
template <class Grid, Position P, class X>
auto sum(const Space<Grid, P>& space, const X& x) {
  return impl::reduce<impl::Reduce::sum>(space, x);
}

/// The integral over a space: over its volume, over its area, or up its columns.
template <class Grid, Position P, class X>
auto integral(const Space<Grid, P>& space, const X& x) {
  return sum(space, impl::operate(impl::TimesMeasure{}, x));
}

/// The least value; NaN if any value is.
template <class Grid, Position P, class X>
auto minimum(const Space<Grid, P>& space, const X& x) {
  return impl::reduce<impl::Reduce::minimum>(space, x);
}

/// The greatest value; NaN if any value is.
template <class Grid, Position P, class X>
auto maximum(const Space<Grid, P>& space, const X& x) {
  return impl::reduce<impl::Reduce::maximum>(space, x);
}

/// The sum over the space of the expression's own fields.
template <impl::Operand X>
auto sum(const X& x) {
  return sum(impl::space_of(x), x);
}

/// The integral over the space of the expression's own fields.
template <impl::Operand X>
auto integral(const X& x) {
  return integral(impl::space_of(x), x);
}

/// The minimum over the space of the expression's own fields.
template <impl::Operand X>
auto minimum(const X& x) {
  return minimum(impl::space_of(x), x);
}

/// The maximum over the space of the expression's own fields.
template <impl::Operand X>
auto maximum(const X& x) {
  return maximum(impl::space_of(x), x);
}

}  // namespace meltemi
