#include <algorithm>

#include <fmt/format.h>

#include <meltemi/models/driver/input/axes.hpp>
#include <meltemi/models/driver/netcdf/spelling.hpp>
#include <meltemi/models/driver/netcdf/unpacking.hpp>
#include <meltemi/models/driver/text/strings.hpp>

namespace meltemi::driver::impl {
namespace {

LonLatField find_field(const NetcdfFile& file, const std::string& variable) {
  std::vector<std::string> names;
  for (const LonLatField& field : lon_lat_fields(file)) {
    names.push_back(file.name(field.variable));
    if (names.back() == variable) return field;
  }
  const std::string hint = suggestion(variable, names);
  file.refuse(fmt::format("has no such variable on a longitude-latitude grid. Choose {}{}", one_of(names),
                          hint.empty() ? "." : hint));
}

/// The variable with the dimension's name, or else the only one along it.
std::optional<int> coordinate_of(const NetcdfFile& file, int dimension) {
  std::vector<int> along;
  for (int variable = 0; variable < file.variable_count(); ++variable) {
    if (file.dimensions(variable) != std::vector{dimension}) continue;
    if (file.name(variable) == file.dimension_name(dimension)) return variable;
    along.push_back(variable);
  }
  return along.size() == 1 ? std::optional(along.front()) : std::nullopt;
}

bool is_time(const NetcdfFile& file, const FileAxis& axis) {
  const auto says = [&](const char* attribute, const char* word) {
    return axis.coordinate && plain(file.attribute(*axis.coordinate, attribute)) == word;
  };
  const std::string units = plain(axis.units);
  return units.find("since") != std::string::npos || is_among(units, {"month", "months"}) ||
         is_among(plain(axis.name), {"time", "t", "month", "months"}) || says("axis", "t") ||
         says("standard_name", "time");
}

/// Those that are longer than 1, besides longitude and latitude.
std::vector<FileAxis> other_axes(const NetcdfFile& file, const LonLatField& field) {
  const std::vector<int> dimensions = file.dimensions(field.variable);
  const std::vector<std::size_t> shape = file.shape(field.variable);
  std::vector<FileAxis> axes;
  for (std::size_t position = 0; position < shape.size(); ++position) {
    if (shape[position] == 1 || position == field.longitude.position || position == field.latitude.position)
      continue;
    FileAxis axis{position, shape[position], coordinate_of(file, dimensions[position]),
                  file.dimension_name(dimensions[position])};
    if (axis.coordinate) axis.units = file.attribute(*axis.coordinate, "units");
    axes.push_back(axis);
  }
  return axes;
}

}  // namespace

std::pair<std::size_t, std::size_t> count_levels_and_records(const NetcdfFile& file,
                                                             const LonLatField& field) {
  std::size_t levels = 1, records = 1;
  for (const FileAxis& axis : other_axes(file, field))
    (is_time(file, axis) ? records : levels) *= axis.length;
  return {levels, records};
}

Axes find_axes(const NetcdfFile& file, const std::string& variable) {
  Axes axes{find_field(file, variable)};
  for (const FileAxis& axis : other_axes(file, axes.field)) {
    if (axis.length == 0) file.refuse("has no values along " + axis.name + ". Write or download it again.");
    std::optional<FileAxis>& role = is_time(file, axis) ? axes.time : axes.level;
    if (role) {
      file.refuse(
          fmt::format("varies along both {} and {}, but can have only one axis of levels and one of times. "
                      "Keep one index of "
                      "the other, with ncks -d DIMENSION,0.",
                      role->name, axis.name));
    }
    role = axis;
  }
  const auto limit = [&](std::size_t count, std::size_t most, const char* what) {
    if (count > most) file.refuse(fmt::format("has {} {}, and the limit is {}.", count, what, most));
  };
  limit(file.size(axes.field.longitude.variable), 100'000, "longitudes");
  limit(file.size(axes.field.latitude.variable), 100'000, "latitudes");
  limit(length_of(axes.level), 2'000, "levels");
  limit(length_of(axes.time), 10'000'000, "records");
  return axes;
}

std::vector<double> read_axis(const NetcdfFile& file, const FileAxis& axis) {
  if (!axis.coordinate) {
    file.refuse(
        fmt::format("has no coordinate for the dimension {0}. Add a variable {0} with units, or keep one "
                    "index, with ncks -d {0},0.",
                    axis.name));
  }
  const Unpacking unpack(file, *axis.coordinate);
  std::vector<double> values = file.read_records(*axis.coordinate, 0, axis.length);
  for (double& value : values) {
    const auto unpacked = unpack(value);
    if (!unpacked) file.refuse("has missing values of " + axis.name + ". Write or download it again.");
    value = *unpacked;
  }
  return values;
}

}  // namespace meltemi::driver::impl
