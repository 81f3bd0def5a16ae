#pragma once

#include <meltemi/models/driver/fields/any_field.hpp>

// Where a field's points are, in the terms of a reader: degrees on a sphere, and metres on a plane.
namespace meltemi::driver::impl {

/// 2 for a surface, 1 for a line and 0 for columns.
int horizontal_axes(const Placement& at);

/// The field's own levels, and its own nodes or columns.
OutputGrid native_grid(const Placement& at);

/// The field's own levels over evenly spaced places that reach both ends of each axis.
struct RegularGrid {
  OutputGrid grid;
  std::vector<Coordinates> places;
};

/// For a field with a mesh. Without `points`, it is about as fine as the nodes.
RegularGrid regular_grid(const Placement& at, const std::optional<std::array<int, 3>>& points);

/// Such as " on level 3 at longitude 10.0, latitude 45.0".
std::string describe_point(const Placement& at, const PointIndex& index);

}  // namespace meltemi::driver::impl
