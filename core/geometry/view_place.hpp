#pragma once

#include <meltemi/core/geometry/point.hpp>

namespace meltemi::impl {

/// Where in its grid a view lies. -1 stands for all levels, or for all columns.
struct ViewPlace {
  Position position = Position::none;  ///< Of its level.
  int level = -1;
  int node = -1;
  int element = -1;
};

/// The axes of a view, with the geometry of the grid that it is cut from.
template <class Axes, class Whole>
using CutFrom = Shape<Axes::has_levels, Axes::has_nodes, Whole::warped, true, Whole::has_nodes>;

/// The sizes of `tables`, with the geometry that `whole` has at a place.
template <class Real>
Tables<Real> with_geometry_at(Tables<Real> tables, const Tables<Real>& whole, const ViewPlace& place) {
  tables.height = whole.height;
  tables.height_pitch = whole.height_pitch;
  tables.surface = whole.surface;
  tables.ground = whole.ground;
  tables.term_stride = whole.nodes;
  if (place.level >= 0)
    tables.height +=
        (place.position == Position::center ? terms_of_a_level : 0) * whole.height_pitch + place.level;
  if (place.node >= 0 && whole.surface != nullptr) {
    const std::int64_t before = std::int64_t{place.element} * whole.nodes;
    tables.surface += before * surface_terms + place.node;
    if (whole.ground != nullptr) tables.ground += before * ground_terms + place.node;
  }
  return tables;
}

}  // namespace meltemi::impl
