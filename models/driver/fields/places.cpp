#include <cmath>
#include <limits>
#include <numbers>
#include <numeric>

#include <fmt/format.h>

#include <meltemi/layouts/errors.hpp>
#include <meltemi/models/driver/fields/places.hpp>

namespace meltemi::driver::impl {
namespace {

struct Axis {
  Variable variable;
  std::string letter;
  double unit;  // In the mesh's coordinates.
};

bool is_sphere(const Placement& at) { return std::isfinite(at.mesh->radius()); }

Axis axis_of(const Placement& at, int axis) {
  constexpr double degree = std::numbers::pi / 180;
  if (is_sphere(at)) {
    return axis == 0 ? Axis{{"lon", "Longitude", "longitude", "degrees_east"}, "X", degree}
                     : Axis{{"lat", "Latitude", "latitude", "degrees_north"}, "Y", degree};
  }
  return axis == 0 ? Axis{{"x", "Distance east", "projection_x_coordinate", "m"}, "X", 1}
                   : Axis{{"y", "Distance north", "projection_y_coordinate", "m"}, "Y", 1};
}

// From the mesh's own numbers, so that they do not depend on the model's precision.
Coordinates coordinates_of(const Placement& at, int node, int element) {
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
};

Span span_of(const Placement& at, int axis) {
  const auto degree = static_cast<int>(at.xi.size()) - 1;
  if (is_sphere(at)) {
    const auto per_quarter = static_cast<int>(std::lround(std::sqrt(at.mesh->elements() / 6.0))) * degree;
    return axis == 0 ? Span{-180, 180, 4 * per_quarter} : Span{-90, 90, 2 * per_quarter};
  }
  const auto corner = [&](int element, double xi) {
    return at.mesh->at({element, {xi, xi}}).coordinates[axis];
  };
  double low = std::numeric_limits<double>::max();
  double high = std::numeric_limits<double>::lowest();
  for (int element = 0; element < at.mesh->elements(); ++element) {
    low = std::min(low, corner(element, -1));
    high = std::max(high, corner(element, 1));
  }
  return {low, high,
          static_cast<int>(std::lround((high - low) / (corner(0, 1) - corner(0, -1)))) * degree + 1};
}

// A single point lies in the middle.
std::vector<double> evenly_spaced(const Span& span) {
  const double half = (span.high - span.low) / 2;
  std::vector<double> values(span.points, span.low + half);
  for (int k = 0; k < span.points && span.points > 1; ++k)
    values[k] += half * (2.0 * k - (span.points - 1)) / (span.points - 1);
  return values;
}

}  // namespace

int horizontal_axes(const Placement& at) { return at.mesh == nullptr ? 0 : at.mesh->dimensions(); }

std::optional<Coordinate> own_levels(const Placement& at) {
  if (at.faces.empty()) return std::nullopt;
  std::vector<double> heights = at.faces;
  if (!at.on_faces()) {
    for (int v = 0; v < at.levels; ++v) heights[v] = (at.faces[v] + at.faces[v + 1]) / 2;
    heights.pop_back();
  }
  const Variable z = at.over_terrain ? Variable{"z", "Height of the level over flat ground", "height", "m"}
                                     : Variable{"z", "Height", "height", "m"};
  return Coordinate{z, "z", "Z", heights};
}

Coordinate height_levels(const Placement& at, int count) {
  constexpr double scale_height = 7000;
  const double top = at.faces.back();
  const double bottom = at.faces[0] <= 100 && top > 100 ? 100 : (at.faces[0] + at.faces[1]) / 2;
  std::vector<double> heights(count, bottom);
  for (int k = 1; k < count; ++k) {
    const double fall = std::expm1((bottom - top) / scale_height) * k / (count - 1);
    heights[k] = k == count - 1 ? top : bottom - scale_height * std::log1p(fall);
  }
  const Variable z =
      at.over_terrain ? Variable{"z", "Altitude", "altitude", "m"} : Variable{"z", "Height", "height", "m"};
  return {z, "z", "Z", heights};
}

Coordinate pressure_levels() {
  std::vector<double> pressures = {100, 200, 300, 500, 700, 1000, 2000, 3000, 5000, 7000};
  for (int hpa = 100; hpa <= 1000; hpa += hpa >= 250 && hpa < 750 ? 50 : 25) pressures.push_back(100 * hpa);
  return {{"pressure_level", "Pressure", "air_pressure", "Pa"}, "pressure_level", "Z", pressures};
}

OutputGrid native_grid(const Placement& at, const std::vector<Coordinate>& of_members) {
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

RegularGrid regular_grid(const Placement& at, const std::optional<std::array<int, 3>>& points) {
  OutputGrid grid;
  std::array<std::vector<double>, 2> on_mesh = {std::vector{0.0}, std::vector{0.0}};
  for (int axis = horizontal_axes(at) - 1; axis >= 0; --axis) {
    const Axis along = axis_of(at, axis);
    Span span = span_of(at, axis);
    if (points) span.points = (*points)[axis];
    const std::vector<double> values = evenly_spaced(span);
    grid.dimensions.push_back({along.variable.short_name, values.size()});
    grid.coordinates.push_back({along.variable, along.variable.short_name, along.letter, values});

    // Rounding must not put a place behind a wall.
    const double margin = is_sphere(at) ? 0 : 1e-15 * (span.high - span.low);
    on_mesh[axis].clear();
    for (const double value : values) {
      // Both ends of the longitudes get the same bits.
      const bool wraps = is_sphere(at) && axis == 0 && value == span.low;
      on_mesh[axis].push_back((wraps ? span.high : std::clamp(value, span.low, span.high - margin)) *
                              along.unit);
    }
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

std::string describe_point(const Placement& at, const PointIndex& index) {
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
