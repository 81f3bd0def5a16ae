#pragma once

#include <meltemi/models/driver/fields/any_field.hpp>

// Where a field's points are, in the terms of a reader: degrees on a sphere, and metres on a plane.
namespace meltemi::driver::impl {

bool is_sphere(const FieldShape& at);

/// 2 for a surface, 1 for a line and 0 for columns.
int horizontal_axes(const FieldShape& at);

/// The field's own levels; nothing for a field on a surface.
std::optional<Coordinate> own_levels(const FieldShape& at);

/// Heights from 100 m to the top, evenly spaced in the pressure of an isothermal atmosphere.
Coordinate height_levels(const FieldShape& at, int count);

/// Those that are given, or else the 37 standard ones; rising.
Coordinate pressure_levels(const std::vector<double>& given);

/// The field's own nodes, or its columns with the coordinates `of_members`.
OutputGrid native_grid(const FieldShape& at, const std::vector<Coordinate>& of_members);

/// Evenly spaced places, with their cells. They reach both ends of an axis, or the first if it is periodic.
struct RegularGrid {
  OutputGrid grid;
  meltemi::impl::TargetPoints places;
};

/// For a field with a mesh. Without `points`, it is about as fine as the nodes.
RegularGrid regular_grid(const FieldShape& at, const std::optional<std::array<int, 3>>& points);

/// Such as " on level 3 at longitude 10.0, latitude 45.0".
std::string describe_point(const FieldShape& at, const PointIndex& index);

}  // namespace meltemi::driver::impl
