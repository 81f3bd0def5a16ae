#include <algorithm>

#include <fmt/format.h>

#include <meltemi/models/driver/input/level_axis.hpp>
#include <meltemi/models/driver/netcdf/spelling.hpp>

namespace meltemi::driver::impl {
namespace {

struct Unit {
  LevelKind kind;
  double size;
};

std::optional<Unit> unit_named(const std::string& units) {
  if (is_among(units, {"m", "meter", "meters", "metre", "metres"})) return Unit{LevelKind::height, 1};
  if (is_among(units, {"km", "kilometer", "kilometers", "kilometre", "kilometres"}))
    return Unit{LevelKind::height, 1000};
  if (is_among(units, {"cm", "centimeter", "centimeters", "centimetre", "centimetres"}))
    return Unit{LevelKind::height, 0.01};
  if (is_among(units, {"pa", "pascal", "pascals"})) return Unit{LevelKind::pressure, 1};
  if (is_among(units, {"hpa", "hectopascal", "hectopascals", "mb", "mbar", "millibar", "millibars"}))
    return Unit{LevelKind::pressure, 100};
  return std::nullopt;
}

/// A name like "level" may as well number a model's levels, so the values must be standard pressures too.
std::optional<Unit> unit_of_bare_pressures(const std::string& name, const std::vector<double>& values) {
  if (!is_among(name, {"level", "levels", "lev", "plev", "p", "pres", "pressure", "pressurelevel",
                       "isobaricinhpa"}))
    return std::nullopt;
  for (const double size : {100.0, 1.0}) {
    const auto holds = [&](double pascals) { return std::ranges::count(values, pascals / size) > 0; };
    if (holds(850e2) && holds(500e2) && std::ranges::max(values) * size <= 1100e2)
      return Unit{LevelKind::pressure, size};
  }
  return std::nullopt;
}

bool mentions(const NetcdfFile& file, int coordinate, const char* word) {
  const std::string names = file.name(coordinate) + "," + file.attribute(coordinate, "standard_name") + "," +
                            file.attribute(coordinate, "long_name");
  return plain(names).find(word) != std::string::npos;
}

/// Such levels often carry the units hPa or m, which hold only over a reference surface.
void refuse_if_terrain_following(const NetcdfFile& file, int coordinate) {
  const auto refuse = [&](const char* kind) {
    file.refuse(fmt::format("has {} levels in {}. Interpolate it to pressures or heights first.", kind,
                            file.name(coordinate)));
  };
  for (const char* kind : {"hybrid", "sigma"}) {
    if (mentions(file, coordinate, kind)) refuse(kind);
  }
  if (!file.attribute(coordinate, "formula_terms").empty()) refuse("parametric");
}

bool counts_downwards(const NetcdfFile& file, int coordinate, const std::vector<double>& values) {
  // Some ocean models give depths as negative numbers, whatever their attributes say.
  if (std::ranges::max(values) <= 0) return false;
  const std::string positive = plain(file.attribute(coordinate, "positive"));
  const bool is_depth = mentions(file, coordinate, "depth");
  if (is_depth && positive == "up") {
    file.refuse("has positive depths in " + file.name(coordinate) +
                ", but says that up is positive. Correct the attribute with ncatted.");
  }
  return is_depth || positive == "down";
}

}  // namespace

LevelAxis read_level_axis(const NetcdfFile& file, const std::optional<FileAxis>& axis) {
  if (!axis) return {};
  std::vector<double> values = read_axis(file, *axis);
  const int coordinate = *axis->coordinate;
  refuse_if_terrain_following(file, coordinate);
  const std::string units = plain(axis->units);
  const auto unit = units.empty() ? unit_of_bare_pressures(plain(axis->name), values) : unit_named(units);
  if (!unit) {
    file.refuse(
        fmt::format("varies along {}, which has {}. Levels need the units m, km, cm, Pa or hPa: set them "
                    "with ncatted, or "
                    "interpolate a model's numbered levels to pressures or heights.",
                    axis->name, units.empty() ? "no units" : "the units \"" + axis->units + "\""));
  }
  const bool is_height = unit->kind == LevelKind::height;
  const double factor = is_height && counts_downwards(file, coordinate, values) ? -unit->size : unit->size;
  for (double& value : values) value *= factor;
  if (!is_height && std::ranges::min(values) <= 0)
    file.refuse("has pressures in " + axis->name + " that are not positive. Leave those levels out.");

  const auto is_not_below = [&](double level, double next) {
    return is_height ? level >= next : level <= next;
  };
  const bool is_top_down = is_not_below(values.front(), values.back());
  if (is_top_down) std::ranges::reverse(values);
  if (std::ranges::adjacent_find(values, is_not_below) != values.end())
    file.refuse("has values of " + axis->name + " that repeat or are out of order. Sort the levels.");
  return {unit->kind, std::move(values), is_top_down};
}

}  // namespace meltemi::driver::impl
