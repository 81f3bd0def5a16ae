#include <cctype>
#include <cmath>
#include <initializer_list>
#include <numbers>
#include <optional>
#include <string_view>

#include <meltemi/models/atmosphere/config/elevation/cells.hpp>
#include <meltemi/models/atmosphere/config/elevation/source.hpp>
#include <meltemi/models/atmosphere/config/elevation/unpacking.hpp>

namespace meltemi::atmosphere::impl::elevation {
namespace {

using std::numbers::pi;

constexpr double degree = pi / 180;
constexpr double finest_spacing = degree / 20;
constexpr double standard_gravity = 9.80665;  // what geopotential is defined with, whatever the model's g
constexpr double highest_ground = 25e3;       // above Olympus Mons, below Tibet's geopotential
constexpr size_t most_values_per_read = size_t{1} << 25;

bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

/// Lower case, and without the marks in which spellings differ: "m**2 s**-2" gives "m2s-2".
std::string plain(std::string text) {
  std::erase_if(text, [](char c) { return c == '\0' || c == ' ' || c == '_' || c == '*' || c == '^'; });
  for (char& c : text) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return text;
}

/// The variable that gives the longitudes or the latitudes of a field, and the place of its dimension.
struct Coordinate {
  int variable;
  size_t position;
};

struct Naming {
  std::string_view full, brief, letter, direction;
};
constexpr Naming longitude_naming{"longitude", "lon", "x", "east"};
constexpr Naming latitude_naming{"latitude", "lat", "y", "north"};

bool is_coordinate(const Source& file, int variable, const Naming& naming) {
  const std::string units = plain(file.text(variable, "units"));
  if (!units.empty() && !units.starts_with("deg")) return false;
  for (const std::string stem : {"degree", "degrees"}) {
    if (units == stem + std::string(naming.direction) || units == stem + naming.direction.front())
      return true;
  }
  // A rotated grid has the standard names grid_longitude and grid_latitude.
  const std::string standard_name = plain(file.text(variable, "standard_name"));
  if (!standard_name.empty()) return standard_name == naming.full;
  return is_among(plain(file.name(variable)), {naming.full, naming.brief, naming.letter});
}

std::optional<Coordinate> find_coordinate(const Source& file, int field, const Naming& naming) {
  const auto dimensions = file.dimensions(field);
  for (size_t position = 0; position < dimensions.size(); ++position) {
    for (int variable = 0; variable < file.variable_count(); ++variable) {
      if (file.dimensions(variable) == std::vector{dimensions[position]} &&
          is_coordinate(file, variable, naming)) {
        return Coordinate{variable, position};
      }
    }
  }
  return std::nullopt;
}

struct Field {
  int variable;
  Coordinate longitude, latitude;
};

bool is_named_as_height(const Source& file, int variable) {
  return is_among(plain(file.text(variable, "standard_name")),
                  {"surfacealtitude", "altitude", "height", "heightabovemeansealevel",
                   "heightabovereferenceellipsoid", "surfacegeopotential", "geopotential"}) ||
         is_among(plain(file.name(variable)), {"z", "zs", "elevation", "elev", "orog", "orography", "topo",
                                               "topography", "altitude", "height", "hgt", "phis", "band1"});
}

Field find_heights(const Source& file, const std::string& chosen) {
  std::vector<Field> fields;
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
  const auto names = [&] {
    std::string list;
    for (const auto& field : fields) list += (list.empty() ? "" : ", ") + file.name(field.variable);
    return list;
  };
  const auto is_height = [&](const Field& field) {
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
  const Field field = fields.front();
  if (file.size(field.variable) != file.size(field.longitude.variable) * file.size(field.latitude.variable)) {
    file.refuse("must hold exactly one time and one level of " + file.name(field.variable) +
                ". Keep one, with ncks -d DIMENSION,0.");
  }
  return field;
}

/// Negative for depths.
double metres_per_unit(const Source& file, int variable, bool is_chosen) {
  const double upwards = plain(file.text(variable, "positive")) == "down" ? -1 : 1;
  const std::string written = file.text(variable, "units");
  const std::string units = plain(written);
  if (is_among(units, {"m", "meter", "meters", "metre", "metres", "gpm"})) return upwards;
  if (is_among(units, {"km", "kilometer", "kilometers", "kilometre", "kilometres"})) return upwards * 1000;
  if (is_among(units, {"m2s-2", "m2.s-2", "m2/s2"})) return upwards / standard_gravity;
  if (units.empty() && (is_chosen || is_named_as_height(file, variable))) return upwards;
  file.refuse("gives " + file.name(variable) + " the units \"" + written +
              "\". Heights need the units m, km or m2 s-2." +
              (units.empty() ? " If these are metres, name the variable in topography_variable." : ""));
}

/// A coordinate in radians, put in rising order.
struct Points {
  std::vector<double> values;
  size_t stored_count = 0;
  bool reversed = false;
  double usual_step = 0, widest_step = 0;
};

Points read_points(const Source& file, int variable) {
  Points points{.values = {}, .stored_count = file.size(variable)};
  auto& values = points.values;
  if (points.stored_count < 3)
    file.refuse("has under 3 values of " + file.name(variable) + ". Use a global grid.");
  file.read(variable, {0}, {points.stored_count}, values);
  const double scale = file.number(variable, "scale_factor", 1),
               offset = file.number(variable, "add_offset", 0);
  for (double& value : values) value = (scale * value + offset) * degree;
  points.reversed = values.front() > values.back();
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

/// `margin` is the widest stretch beyond the points that they would have to stand for.
void refuse_unless_global(const Source& file, const Points& points, double margin, const std::string& what) {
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

Axis read_longitudes(const Source& file, int variable) {
  Points points = read_points(file, variable);
  auto& values = points.values;
  const double full_turn = values.front() + 2 * pi;
  if (values.back() > full_turn + 4 * points.widest_step) {
    file.refuse("has longitudes that span more than 360 degrees. Give them in degrees east.");
  }
  while (values.back() > full_turn - points.usual_step / 4) values.pop_back();
  const double gap = full_turn - values.back();
  refuse_unless_global(file, points, gap, "longitudes");
  return merge_points(points, values.front() - gap / 2, full_turn - gap / 2,
                      [](double angle) { return angle; });
}

Axis read_latitudes(const Source& file, int variable) {
  Points points = read_points(file, variable);
  const double south_gap = points.values.front() + pi / 2, north_gap = pi / 2 - points.values.back();
  if (std::min(south_gap, north_gap) < -points.usual_step / 4) {
    file.refuse("has latitudes beyond the poles. Give them in degrees north, from -90 to 90.");
  }
  refuse_unless_global(file, points, std::max(south_gap, north_gap), "latitudes");
  for (double& value : points.values) value = std::clamp(value, -pi / 2, pi / 2);
  return merge_points(points, -pi / 2, pi / 2, [](double angle) { return std::sin(angle); });
}

/// Adds the file's heights to `cells`, a slab at a time, since the whole may not fit in memory.
void read_heights(const Source& file, const Field& field, double unit, Cells& cells) {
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
      file.read(field.variable, start, shape, slab);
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
  const Source file(path);
  file.refuse_if_cut_short();
  const Field field = find_heights(file, variable);
  Cells cells{
      read_longitudes(file, field.longitude.variable), read_latitudes(file, field.latitude.variable), {}};
  cells.heights.resize(cells.east.centres.size() * cells.north.centres.size());
  cells.variable = file.name(field.variable);
  cells.has_units = !plain(file.text(field.variable, "units")).empty();
  read_heights(file, field, metres_per_unit(file, field.variable, !variable.empty()), cells);
  return cells;
}

}  // namespace meltemi::atmosphere::impl::elevation
