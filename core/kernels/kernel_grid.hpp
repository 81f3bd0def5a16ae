#pragma once

#include <meltemi/core/broadcast/local.hpp>

// A kernel runs over the points of one grid. If it lacks an axis, and its target or an operand is a view, it
// takes the geometry of that axis from the view's place.
namespace meltemi::impl {

template <class Space>
using ShapeOf = Shape<Space::has_levels, Space::has_nodes, Space::warped>;

template <class Real, class ShapeT>
struct KernelGrid {
  using GridShape = ShapeT;
  const GridData<Real>& data;
  Tables<Real> tables = data.tables;
  KernelPlace place{GridShape::has_levels, GridShape::has_nodes};
};

template <class Grid>
auto kernel_grid(const Grid& grid) {
  return KernelGrid<typename Grid::Real, typename Grid::GridShape>{data_of(grid)};
}

template <class Grid, Position P>
auto kernel_grid(const Space<Grid, P>& space) {
  return KernelGrid<typename Grid::Real, ShapeOf<Space<Grid, P>>>{data_of(space.grid())};
}

/// Runs a kernel's body once on the host, where it only shows what it uses.
template <class Kernel, class Part>
[[gnu::noinline]] void rehearse(const Kernel& kernel, const Part& element_or_column) {
  const KernelScope scope;
  kernel(element_or_column);
}

template <class Axes, class Op>
concept ViewOf = requires { typename Op::Whole; } && Op::Space::has_levels == Axes::has_levels &&
                 Op::Space::has_nodes == Axes::has_nodes;

template <class First, class... Others>
auto first_of_views([[maybe_unused]] const First& first, [[maybe_unused]] const Others&... others) {
  if constexpr (std::is_same_v<First, Nothing> && sizeof...(Others) > 0) {
    return first_of_views(others...);
  } else {
    return first;
  }
}

/// The first view in an expression that has just these axes, or Nothing.
template <class Axes, class Op, class... Args>
auto first_view(const Expression<Op, Args...>& expression) {
  if constexpr (ViewOf<Axes, Op>) {
    return expression.op;
  } else if constexpr (holds<trait::view, Args...>) {
    // unpack() is for code that a GPU can run too.
    return [&]<std::size_t... Index>(std::index_sequence<Index...> /*indices*/) {
      return first_of_views(first_view<Axes>(expression.args.template get<Index>())...);
    }(std::index_sequence_for<Args...>{});
  } else {
    return Nothing{};
  }
}

/// The grid at the place of `access`, if that is a view with its axes.
template <class Real, class Axes, class Access>
auto placed(const KernelGrid<Real, Axes>& grid, [[maybe_unused]] const Access& access,
            [[maybe_unused]] bool is_target) {
  if constexpr (ViewOf<Axes, Access>) {
    if (access.record == nullptr) throw InputError("This view is empty. Take it from a field first.");
    const Tables<Real>& whole = grid_data_of<Real>(*access.record).tables;
    return KernelGrid<Real, CutFrom<Axes, typename Access::Whole>>{
        grid.data,
        with_geometry_at(grid.tables, whole, access.record->place),
        {Axes::has_levels, Axes::has_nodes, access.record, is_target}};
  } else {
    return grid;
  }
}

/// At the place of the target, or else of the expression's first view.
template <class Real, class Axes, class E, class Target = Nothing>
auto placed_for(const KernelGrid<Real, Axes>& grid, [[maybe_unused]] const E& expression,
                [[maybe_unused]] const Target& target = {}) {
  if constexpr (ViewOf<Axes, Target>) {
    return placed(grid, target, true);
  } else {
    return placed(grid, first_view<Axes>(expression), false);
  }
}

}  // namespace meltemi::impl
