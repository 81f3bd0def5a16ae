#include <cmath>
#include <limits>
#include <numbers>
#include <numeric>

#include <fmt/format.h>

#include <meltemi/layouts/errors.hpp>
#include <meltemi/models/driver/fields/output_grids.hpp>

namespace meltemi::driver::impl {
namespace {

struct Axis {
  Variable variable;
  std::string letter;
  double unit;  // In the mesh's coordinates.
};

Axis axis_of(const FieldShape& at, int axis) {
  constexpr double degree = std::numbers::pi / 180;
  if (is_sphere(at)) {
    return axis == 0 ? Axis{{"lon", "Longitude", "longitude", "degrees_east"}, "X", degree}
                     : Axis{{"lat", "Latitude", "latitude", "degrees_north"}, "Y", degree};
  }
  return axis == 0 ? Axis{{"x", "Distance east", "projection_x_coordinate", "m"}, "X", 1}
                   : Axis{{"y", "Distance north", "projection_y_coordinate", "m"}, "Y", 1};
}

// From the mesh's own numbers, so that they do not depend on the model's precision.
Coordinates coordinates_of(const FieldShape& at, int node, int element) {
  const auto per_edge = static_cast<int>(at.xi.size());
  return at.mesh->at({element, {at.xi[node % per_edge], at.xi[node / per_edge]}}).coordinates;
}

OutputGrid members(std::size_t count, const std::vector<Coordinate>& coordinates) {
  OutputGrid grid{{}, coordinates};
  for (Coordinate& coordinate : grid.coordinates) {
    if (coordinate.values.size() != count) {
      throw InputError(fmt::format("the member coordinate {} has {} values, and the grid has {} columns",
                                   coordinate.variable.short_name, coordinate.values.size(), count));
    }
    coordinate.dimension = count > 1 ? "member" : "";
  }
  if (count == 1) return grid;
  std::vector<double> indices(count);
  std::iota(indices.begin(), indices.end(), 0.0);
  grid.dimensions.push_back({"member", count});
  grid.coordinates.push_back({{"member", "Index of the column", "", "1"}, "member", "", std::move(indices)});
  return grid;
}

struct Span {
  double low;
  double high;
  int points;  // About as many as there are distinct nodes.
  bool periodic;
};

Span span_of(const FieldShape& at, int axis) {
  const auto degree = static_cast<int>(at.xi.size()) - 1;
  if (is_sphere(at)) {
    const auto per_quarter = static_cast<int>(std::lround(std::sqrt(at.mesh->elements() / 6.0))) * degree;
    return axis == 0 ? Span{-180, 180, 4 * per_quarter, true} : Span{-90, 90, 2 * per_quarter, false};
  }
  const auto corner = [&](int element, double xi) {
    return at.mesh->at({element, {xi, xi}}).coordinates[axis];
  };
  int first = 0;
  double high = std::numeric_limits<double>::lowest();
  for (int element = 0; element < at.mesh->elements(); ++element) {
    if (corner(element, -1) < corner(first, -1)) first = element;
    high = std::max(high, corner(element, 1));
  }
  // Only then is a node at the low end also on the high side of an element.
  bool periodic = false;
  for (int element = 0; element < at.mesh->elements() && !periodic; ++element) {
    periodic = at.mesh->node_id(element, axis == 0 ? degree : 0, axis == 1 ? degree : 0, degree) ==
               at.mesh->node_id(first, 0, 0, degree);
  }
  const double low = corner(first, -1);
  const auto elements = static_cast<int>(std::lround((high - low) / (corner(0, 1) - corner(0, -1))));
  return {low, high, elements * degree + (periodic ? 0 : 1), periodic};
}

// A single point lies in the middle. Cells end halfway between points, and at a wall or a pole.
Coordinate evenly_spaced(const Axis& axis, const Span& span) {
  Coordinate result{axis.variable, axis.variable.short_name, axis.letter, {}};
  const double half = (span.high - span.low) / 2;
  if (span.points == 1) {
    result.values = {span.low + half};
    result.bounds = {span.low, span.high};
    return result;
  }
  const int gaps = span.periodic ? span.points : span.points - 1;
  const auto at = [&](double k) {
    if (!span.periodic) k = std::clamp<double>(k, 0, gaps);
    if (k == 0 || k == gaps) return k == 0 ? span.low : span.high;
    return span.low + half + half * (2 * k - gaps) / gaps;
  };
  for (int k = 0; k < span.points; ++k) {
    result.values.push_back(at(k));
    result.bounds.insert(result.bounds.end(), {at(k - 0.5), at(k + 0.5)});
  }
  return result;
}

// A height counts from the ground, and an altitude from sea level.
Variable true_height(const FieldShape& at) {
  return at.over_terrain || at.faces.front() != 0 ? Variable{"z", "Altitude", "altitude", "m"}
                                                  : Variable{"z", "Height", "height", "m"};
}

}  // namespace

bool is_sphere(const FieldShape& at) { return at.mesh != nullptr && std::isfinite(at.mesh->radius()); }

int horizontal_axes(const FieldShape& at) { return at.mesh == nullptr ? 0 : at.mesh->dimensions(); }

std::optional<Coordinate> own_levels(const FieldShape& at) {
  if (at.faces.empty()) return std::nullopt;
  std::vector<double> heights = at.faces;
  if (!at.on_faces()) {
    for (int v = 0; v < at.levels; ++v) heights[v] = (at.faces[v] + at.faces[v + 1]) / 2;
    heights.pop_back();
  }
  const Variable z = at.over_terrain ? Variable{"z", "Height of the level over flat ground", "height", "m"}
                                     : true_height(at);
  return Coordinate{z, "z", "Z", heights};
}

Coordinate height_levels(const FieldShape& at, int count) {
  constexpr double scale_height = 7000;
  const double top = at.faces.back();
  const double bottom = at.faces[0] <= 100 && top > 100 ? 100 : (at.faces[0] + at.faces[1]) / 2;
  std::vector<double> heights(count, bottom);
  for (int k = 1; k < count; ++k) {
    const double fall = std::expm1((bottom - top) / scale_height) * k / (count - 1);
    heights[k] = k == count - 1 ? top : bottom - scale_height * std::log1p(fall);
  }
  return {true_height(at), "z", "Z", heights};
}

Coordinate pressure_levels(const std::vector<double>& given) {
  std::vector<double> pressures = {100, 200, 300, 500, 700, 1000, 2000, 3000, 5000, 7000};
  for (int hpa = 100; hpa <= 1000; hpa += hpa >= 250 && hpa < 750 ? 50 : 25) pressures.push_back(100 * hpa);
  return {{"pressure_level", "Pressure", "air_pressure", "Pa"},
          "pressure_level",
          "Z",
          given.empty() ? pressures : given};
}

OutputGrid native_grid(const FieldShape& at, const std::vector<Coordinate>& of_members) {
  const std::size_t count = std::size_t{1} * at.nodes * at.elements;
  OutputGrid grid = at.mesh == nullptr ? members(count, of_members) : OutputGrid{{{"node", count}}, {}};
  grid.portion = at.portion(at.nodes);
  for (int axis = 0; axis < horizontal_axes(at); ++axis) {
    const Axis along = axis_of(at, axis);
    const auto value_at = [at, axis, unit = along.unit](std::size_t k) {
      return coordinates_of(at, static_cast<int>(k % at.nodes), static_cast<int>(k / at.nodes))[axis] / unit;
    };
    grid.coordinates.push_back({along.variable, "node", "", {}, value_at});
  }
  return grid;
}

RegularGrid regular_grid(const FieldShape& at, const std::optional<std::array<int, 3>>& points) {
  OutputGrid grid;
  std::array<std::vector<double>, 2> on_mesh = {std::vector{0.0}, std::vector{0.0}};
  for (int axis = horizontal_axes(at) - 1; axis >= 0; --axis) {
    const Axis along = axis_of(at, axis);
    Span span = span_of(at, axis);
    if (points) span.points = (*points)[axis];
    const std::vector<double>& values = grid.coordinates.emplace_back(evenly_spaced(along, span)).values;
    grid.dimensions.push_back({along.variable.short_name, values.size()});

    // Rounding must not put a place behind a wall.
    const double margin = is_sphere(at) ? 0 : 1e-15 * (span.high - span.low);
    on_mesh[axis].clear();
    for (const double value : values)
      on_mesh[axis].push_back(std::clamp(value, span.low, span.high - margin) * along.unit);
  }
  const std::size_t count = size_of(grid.dimensions);
  if (count > std::numeric_limits<int>::max())
    throw InputError(
        "a level of the output would have over 2^31 points; lower netcdf_interpolation_num_points");
  const auto place = [on_mesh](int k) {
    return Coordinates{on_mesh[0][k % on_mesh[0].size()], on_mesh[1][k / on_mesh[0].size()]};
  };
  return {std::move(grid), {static_cast<int>(count), place}};
}

std::string describe_point(const FieldShape& at, const PointIndex& index) {
  std::string text = at.faces.empty() ? "" : fmt::format(" on level {}", index.level);
  if (at.mesh == nullptr) return text + (at.elements > 1 ? fmt::format(" in column {}", index.element) : "");
  const Coordinates place = coordinates_of(at, index.node, index.element);
  for (int axis = 0; axis < horizontal_axes(at); ++axis) {
    const Axis along = axis_of(at, axis);
    text += axis == 0 ? " at " : ", ";
    text += is_sphere(at) ? fmt::format("{} {:.1f}", along.variable.standard_name, place[axis] / along.unit)
                          : fmt::format("{} = {:g} m", along.variable.short_name, place[axis]);
  }
  return text;
}

}  // namespace meltemi::driver::impl
