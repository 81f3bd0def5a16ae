#include <cmath>
#include <limits>
#include <numbers>

#include <fmt/core.h>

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

OutputGrid levels_of(const Placement& at) {
  if (at.faces.empty()) return {};
  std::vector<double> heights = at.faces;
  if (!at.on_faces()) {
    for (int v = 0; v < at.levels; ++v) heights[v] = (at.faces[v] + at.faces[v + 1]) / 2;
    heights.pop_back();
  }
  const Variable z = at.over_terrain ? Variable{"z", "Height of the level over flat ground", "", "m"}
                                     : Variable{"z", "Height", "height", "m"};
  return {{{"z", heights.size()}}, {{z, "z", "Z", heights}}};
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

OutputGrid native_grid(const Placement& at) {
  OutputGrid grid = levels_of(at);
  const std::size_t count = std::size_t{1} * at.nodes * at.elements;
  if (count > 1) grid.dimensions.push_back({at.mesh != nullptr ? "node" : "column", count});
  for (int axis = 0; axis < horizontal_axes(at); ++axis) {
    const Axis along = axis_of(at, axis);
    std::vector<double> values;
    for (int element = 0; element < at.elements; ++element) {
      for (int node = 0; node < at.nodes; ++node)
        values.push_back(coordinates_of(at, node, element)[axis] / along.unit);
    }
    grid.coordinates.push_back({along.variable, "node", "", std::move(values)});
  }
  return grid;
}

RegularGrid regular_grid(const Placement& at, const std::optional<std::array<int, 3>>& points) {
  RegularGrid result{levels_of(at), {Coordinates{}}};
  for (int axis = horizontal_axes(at) - 1; axis >= 0; --axis) {
    const Axis along = axis_of(at, axis);
    Span span = span_of(at, axis);
    if (points) span.points = (*points)[axis];
    const std::vector<double> values = evenly_spaced(span);
    result.grid.dimensions.push_back({along.variable.short_name, values.size()});
    result.grid.coordinates.push_back({along.variable, along.variable.short_name, along.letter, values});

    // Rounding must not put a place behind a wall.
    const double margin = is_sphere(at) ? 0 : 1e-15 * (span.high - span.low);
    std::vector<Coordinates> places;
    for (Coordinates place : result.places) {
      for (const double value : values) {
        place[axis] = std::clamp(value, span.low, span.high - margin) * along.unit;
        places.push_back(place);
      }
    }
    result.places = std::move(places);
  }
  return result;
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
