#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>
#include <numeric>

#include <meltemi/models/atmosphere/domain/elevation/cells.hpp>
#include <meltemi/models/driver/netcdf/coordinates.hpp>
#include <meltemi/models/driver/netcdf/spelling.hpp>
#include <meltemi/models/driver/netcdf/unpacking.hpp>

namespace meltemi::atmosphere::impl::elevation {
namespace {

using namespace driver::impl;
using std::size_t;
using std::numbers::pi;

constexpr double finest_spacing = degree / 20;
constexpr double standard_gravity = 9.80665;  // what geopotential is defined with, whatever the model's g
constexpr double highest_ground = 25e3;       // above Olympus Mons, below Tibet's geopotential
constexpr size_t most_values_per_read = size_t{1} << 25;

bool is_named_as_height(const NetcdfFile& file, int variable) {
  return is_among(plain(file.attribute(variable, "standard_name")),
                  {"surfacealtitude", "altitude", "height", "heightabovemeansealevel",
                   "heightabovereferenceellipsoid", "surfacegeopotential", "geopotential"}) ||
         is_among(plain(file.name(variable)), {"z", "zs", "elevation", "elev", "orog", "orography", "topo",
                                               "topography", "altitude", "height", "hgt", "phis", "band1"});
}

LonLatField find_heights(const NetcdfFile& file, const std::string& chosen) {
  std::vector<LonLatField> fields = lon_lat_fields(file);
  const auto names = [&] {
    std::string list;
    for (const auto& field : fields) list += (list.empty() ? "" : ", ") + file.name(field.variable);
    return list;
  };
  const auto is_height = [&](const LonLatField& field) {
    return chosen.empty() ? is_named_as_height(file, field.variable) : file.name(field.variable) == chosen;
  };
  if (std::ranges::any_of(fields, is_height)) {
    std::erase_if(fields, std::not_fn(is_height));
  } else if (!chosen.empty()) {
    file.refuse("has no variable " + chosen +
                " on a longitude-latitude grid. topography_variable can be: " + names() + ".");
  }
  if (fields.size() > 1)
    file.refuse("has several variables that could be the height: " + names() +
                ". Choose one with topography_variable.");
  const LonLatField field = fields.front();
  if (file.size(field.variable) != file.size(field.longitude.variable) * file.size(field.latitude.variable)) {
    file.refuse("must hold exactly one time and one level of " + file.name(field.variable) +
                ". Keep one, with ncks -d DIMENSION,0.");
  }
  return field;
}

/// Negative for depths.
double metres_per_unit(const NetcdfFile& file, int variable, bool is_chosen) {
  const double upwards = plain(file.attribute(variable, "positive")) == "down" ? -1 : 1;
  const std::string written = file.attribute(variable, "units");
  const std::string units = plain(written);
  if (is_among(units, {"m", "meter", "meters", "metre", "metres", "gpm"})) return upwards;
  if (is_among(units, {"km", "kilometer", "kilometers", "kilometre", "kilometres"})) return upwards * 1000;
  if (is_among(units, {"m2s-2", "m2.s-2", "m2/s2"})) return upwards / standard_gravity;
  if (units.empty() && (is_chosen || is_named_as_height(file, variable))) return upwards;
  file.refuse("gives " + file.name(variable) + " the units \"" + written +
              "\". Heights need the units m, km or m2 s-2." +
              (units.empty() ? " If these are metres, name the variable in topography_variable." : ""));
}

void refuse_if_too_few(const NetcdfFile& file, int variable) {
  if (file.size(variable) < 3)
    file.refuse("has under 3 values of " + file.name(variable) + ". Use a global grid.");
}

/// `margin` is the widest stretch beyond the points that they would have to stand for.
void refuse_unless_global(const NetcdfFile& file, const Points& points, double margin,
                          const std::string& what) {
  if (margin < 1.5 * points.widest_step && points.widest_step < 4 * points.usual_step) return;
  const auto in_degrees = [](double angle) { return std::to_string(std::lround(angle / degree)); };
  file.refuse("covers only part of the globe: its " + what + ", from " + in_degrees(points.values.front()) +
              " to " + in_degrees(points.values.back()) + " degrees, leave a gap. Use a global file.");
}

Axis merge_points(const Points& points, double first_edge, double last_edge, double (*measure)(double)) {
  const auto& values = points.values;
  const size_t count = values.size();
  const auto edge = [&](size_t i) {
    return i == 0 ? first_edge : i == count ? last_edge : std::midpoint(values[i - 1], values[i]);
  };
  // The allowance is for coordinates rounded to single precision.
  const size_t group = std::max<size_t>(1, static_cast<size_t>(1.01 * finest_spacing / points.usual_step));
  Axis axis;
  axis.spacing = points.usual_step * static_cast<double>(group);
  axis.shares.resize(points.stored_count);
  axis.edges.push_back(measure(first_edge));
  for (size_t begin = 0; begin < count; begin += group) {
    const size_t end = std::min(begin + group, count);
    const double extent = measure(edge(end)) - measure(edge(begin));
    for (size_t i = begin; i < end; ++i) {
      axis.shares[i] = {axis.centres.size(), (measure(edge(i + 1)) - measure(edge(i))) / extent};
    }
    axis.centres.push_back(std::midpoint(values[begin], values[end - 1]));
    axis.edges.push_back(measure(edge(end)));
  }
  if (points.reversed) std::ranges::reverse(axis.shares);
  return axis;
}

Axis east_axis(const NetcdfFile& file, int variable) {
  refuse_if_too_few(file, variable);
  const Points points = read_longitudes(file, variable);
  const auto& values = points.values;
  const double full_turn = values.front() + 2 * pi;
  const double gap = full_turn - values.back();
  refuse_unless_global(file, points, gap, "longitudes");
  return merge_points(points, values.front() - gap / 2, full_turn - gap / 2,
                      [](double angle) { return angle; });
}

Axis north_axis(const NetcdfFile& file, int variable) {
  refuse_if_too_few(file, variable);
  const Points points = read_latitudes(file, variable);
  const double south_gap = points.values.front() + pi / 2, north_gap = pi / 2 - points.values.back();
  refuse_unless_global(file, points, std::max(south_gap, north_gap), "latitudes");
  return merge_points(points, -pi / 2, pi / 2, [](double angle) { return std::sin(angle); });
}

/// Adds the file's heights to `cells`, a slab at a time, since the whole may not fit in memory.
void read_heights(const NetcdfFile& file, const LonLatField& field, double unit, Cells& cells) {
  const Axis &east = cells.east, &north = cells.north;
  const bool by_rows = field.latitude.position < field.longitude.position;
  const auto& outer = (by_rows ? north : east).shares;
  const auto& inner = (by_rows ? east : north).shares;
  const size_t outer_stride = by_rows ? east.centres.size() : 1,
               inner_stride = by_rows ? 1 : east.centres.size();
  const auto [outer_position, inner_position] =
      std::minmax(field.latitude.position, field.longitude.position);

  // A compressed chunk is unpacked again for each read that touches it.
  const auto chunk = file.chunk_shape(field.variable);
  const size_t lines = std::min(chunk[outer_position], 1 + most_values_per_read / inner.size());
  std::vector<size_t> start(chunk.size(), 0), shape(chunk.size(), 1);
  shape[inner_position] = inner.size();

  const Unpacking unpack(file, field.variable);
  size_t missing = 0;
  std::vector<double> slab;
  double highest = -1;
  for (size_t line = 0; line < outer.size(); ++line) {
    if (line % lines == 0) {
      start[outer_position] = line;
      shape[outer_position] = std::min(lines, outer.size() - line);
      file.read_box(field.variable, start, shape, slab);
    }
    for (size_t i = 0; i < inner.size(); ++i) {
      const auto value = unpack(slab[line % lines * inner.size() + i]);
      if (!value) {
        ++missing;
        continue;
      }
      const double height = std::max(0.0, unit * *value);
      highest = std::max(highest, height);
      cells.heights[outer[line].cell * outer_stride + inner[i].cell * inner_stride] +=
          static_cast<float>(outer[line].weight * inner[i].weight * height);
    }
  }
  cells.missing_share = static_cast<double>(missing) / static_cast<double>(file.size(field.variable));
  const std::string& name = cells.variable;
  if (highest < 0) file.refuse("has only missing values of " + name + ". Write or download it again.");
  if (highest > highest_ground) {
    file.refuse("has heights above 25 km. Check the units and the _FillValue of " + name + ".");
  }
}

}  // namespace

Cells read_cells(const std::filesystem::path& path, const std::string& variable) {
  const NetcdfFile file(path, "The elevation file " + path.string());
  const LonLatField field = find_heights(file, variable);
  Cells cells{east_axis(file, field.longitude.variable), north_axis(file, field.latitude.variable), {}};
  cells.heights.resize(cells.east.centres.size() * cells.north.centres.size());
  cells.variable = file.name(field.variable);
  cells.has_units = !plain(file.attribute(field.variable, "units")).empty();
  read_heights(file, field, metres_per_unit(file, field.variable, !variable.empty()), cells);
  return cells;
}

}  // namespace meltemi::atmosphere::impl::elevation
