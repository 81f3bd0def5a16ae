#pragma once

#include <meltemi/core/broadcast/local.hpp>
#include <meltemi/core/spaces/terrain_grid.hpp>

namespace meltemi::impl {

/// Finds the field of an expression that has all of the wanted axes.
struct WidestField {
  bool has_levels;
  bool has_nodes;
  FieldUse found = {};

  void read(const FieldUse& use) {
    const bool spans = use.has_nodes == has_nodes && (!has_levels || use.position != Position::none);
    if (spans && (found.record == nullptr || (found.element_bytes == 0 && use.element_bytes != 0)))
      found = use;
  }
};

template <class Real, class GridShape>
using GridOfShape = std::conditional_t<
    !GridShape::has_nodes, ColumnGrid<Real>,
    std::conditional_t<!GridShape::has_levels, HorizontalGrid<Real>,
                       std::conditional_t<GridShape::warped, TerrainGrid<Real>, ExtrudedGrid<Real>>>>;

/// The grid of an expression's fields that have these axes.
template <class Real, class GridShape, class E>
auto grid_of(const E& expression) {
  WidestField widest{GridShape::has_levels, GridShape::has_nodes};
  expression.visit_fields(widest);
  if (widest.found.record == nullptr) {
    throw InputError("No field in this expression spans its space. Evaluate it on that space first.");
  }
  auto grid = grid_data_of<Real>(*widest.found.record).shared_from_this();
  if (!GridShape::has_nodes && widest.found.element_bytes == 0 && grid->column) grid = grid->column;
  if (!GridShape::has_levels && grid->surface) grid = grid->surface;
  return GridOfShape<Real, GridShape>(grid);
}

template <Operand X>
auto space_of(const X& x) {
  if constexpr (Stores<X>) {
    return x.space();
  } else {
    static_assert(!std::is_void_v<typename X::Real>,
                  "This expression holds no field. Give the space as the first argument.");
    constexpr bool has_levels = X::position != Position::none;
    const auto grid = grid_of<typename X::Real, Shape<has_levels, X::has_nodes, X::warped>>(x);
    return Space<std::remove_const_t<decltype(grid)>, X::position>(grid);
  }
}

}  // namespace meltemi::impl
