#include <algorithm>
#include <cmath>
#include <functional>
#include <optional>

#include <meltemi/models/driver/netcdf/coordinates.hpp>
#include <meltemi/models/driver/netcdf/spelling.hpp>

namespace meltemi::driver::impl {
namespace {

using std::size_t;
using std::numbers::pi;

struct Naming {
  std::string_view full, brief, letter, direction;
};
constexpr Naming longitude_naming{"longitude", "lon", "x", "east"};
constexpr Naming latitude_naming{"latitude", "lat", "y", "north"};

bool is_coordinate(const NetcdfFile& file, int variable, const Naming& naming) {
  const std::string units = plain(file.attribute(variable, "units"));
  if (!units.empty() && !units.starts_with("deg")) return false;
  for (const std::string stem : {"degree", "degrees"}) {
    if (units == stem + std::string(naming.direction) || units == stem + naming.direction.front())
      return true;
  }
  // A rotated grid has the standard names grid_longitude and grid_latitude.
  const std::string standard_name = plain(file.attribute(variable, "standard_name"));
  if (!standard_name.empty()) return standard_name == naming.full;
  return is_among(plain(file.name(variable)), {naming.full, naming.brief, naming.letter});
}

std::optional<FileCoordinate> find_coordinate(const NetcdfFile& file, int field, const Naming& naming) {
  const auto dimensions = file.dimensions(field);
  for (size_t position = 0; position < dimensions.size(); ++position) {
    for (int variable = 0; variable < file.variable_count(); ++variable) {
      if (file.dimensions(variable) == std::vector{dimensions[position]} &&
          is_coordinate(file, variable, naming)) {
        return FileCoordinate{variable, position};
      }
    }
  }
  return std::nullopt;
}

std::vector<double> read_radians(const NetcdfFile& file, int variable) {
  std::vector<double> values = file.read_records(variable, 0, file.size(variable));
  const double scale = file.number(variable, "scale_factor", 1),
               offset = file.number(variable, "add_offset", 0);
  for (double& value : values) value = (scale * value + offset) * degree;
  return values;
}

void refuse_if_single(const NetcdfFile& file, int variable, const std::vector<double>& values) {
  if (values.size() < 2)
    file.refuse("has under 2 different values of " + file.name(variable) +
                ". Use a grid that spans an area.");
}

Points in_rising_order(const NetcdfFile& file, int variable, const std::vector<double>& stored) {
  refuse_if_single(file, variable, stored);
  Points points{.values = stored, .stored_count = stored.size(), .reversed = stored.front() > stored.back()};
  auto& values = points.values;
  if (points.reversed) std::ranges::reverse(values);

  std::vector<double> steps(values.size() - 1);
  for (size_t i = 0; i < steps.size(); ++i) steps[i] = values[i + 1] - values[i];
  if (!std::ranges::all_of(steps, [](double step) { return step > 0 && step < 2 * pi; })) {
    file.refuse("has values of " + file.name(variable) + " that are invalid or out of order. Sort the grid.");
  }
  std::ranges::sort(steps);
  points.usual_step = steps[steps.size() / 2];
  points.widest_step = steps.back();
  return points;
}

/// A region that was cut out across the seam of its grid has longitudes like 350, 355, 0, 5.
void unwrap(std::vector<double>& longitudes) {
  if (std::ranges::is_sorted(longitudes) || std::ranges::is_sorted(longitudes, std::greater{})) return;
  for (size_t i = 1; i < longitudes.size(); ++i) {
    const double step = longitudes[i] - longitudes[i - 1];
    if (std::abs(step) > 1.5 * pi) longitudes[i] -= 2 * pi * std::round(step / (2 * pi));
  }
}

}  // namespace

std::vector<LonLatField> lon_lat_fields(const NetcdfFile& file) {
  std::vector<LonLatField> fields;
  for (int variable = 0; variable < file.variable_count(); ++variable) {
    const auto longitude = find_coordinate(file, variable, longitude_naming);
    const auto latitude = find_coordinate(file, variable, latitude_naming);
    if (longitude && latitude && longitude->position != latitude->position) {
      fields.push_back({variable, *longitude, *latitude});
    }
  }
  if (fields.empty()) {
    file.refuse(
        "has no variable on a longitude-latitude grid. It needs one-dimensional coordinates with the units "
        "degrees_east and degrees_north; regrid it if it has another kind of grid.");
  }
  return fields;
}

Points read_longitudes(const NetcdfFile& file, int variable) {
  std::vector<double> stored = read_radians(file, variable);
  unwrap(stored);
  Points points = in_rising_order(file, variable, stored);
  auto& values = points.values;
  const double full_turn = values.front() + 2 * pi;
  if (values.back() > full_turn + 4 * points.widest_step) {
    file.refuse("has longitudes that span more than 360 degrees. Give them in degrees east.");
  }
  while (values.back() > full_turn - points.usual_step / 4) values.pop_back();
  refuse_if_single(file, variable, values);
  return points;
}

Points read_latitudes(const NetcdfFile& file, int variable) {
  Points points = in_rising_order(file, variable, read_radians(file, variable));
  if (std::max(-points.values.front(), points.values.back()) > pi / 2 + points.usual_step / 4) {
    file.refuse("has latitudes beyond the poles. Give them in degrees north, from -90 to 90.");
  }
  for (double& value : points.values) value = std::clamp(value, -pi / 2, pi / 2);
  return points;
}

}  // namespace meltemi::driver::impl
