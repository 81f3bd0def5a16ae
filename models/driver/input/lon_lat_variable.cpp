#include <algorithm>
#include <cmath>
#include <stdexcept>

#include <fmt/format.h>

#include <meltemi/models/driver/input/axes.hpp>
#include <meltemi/models/driver/input/gaps.hpp>
#include <meltemi/models/driver/input/level_axis.hpp>
#include <meltemi/models/driver/input/lon_lat_variable.hpp>
#include <meltemi/models/driver/input/node_reader.hpp>
#include <meltemi/models/driver/input/stencils.hpp>
#include <meltemi/models/driver/input/time_axis.hpp>

namespace meltemi::driver::impl {
namespace {

using std::size_t;

/// Gives each NaN the value at the nearest valid level, the lower of two equally near. False if none is
/// valid.
bool fill_from_nearest(std::vector<double>& column, const std::vector<double>& levels) {
  std::optional<size_t> below;
  for (size_t above = 0; above < column.size(); ++above) {
    if (std::isnan(column[above])) continue;
    for (size_t k = below ? *below + 1 : 0; k < above; ++k) {
      const bool takes_below =
          below && std::abs(levels[k] - levels[*below]) <= std::abs(levels[above] - levels[k]);
      column[k] = column[takes_below ? *below : above];
    }
    below = above;
  }
  if (!below) return false;
  std::fill(column.begin() + static_cast<std::ptrdiff_t>(*below) + 1, column.end(), column[*below]);
  return true;
}

/// The points of a file's grid, each once, as they lie beside each other.
struct WholeGrid {
  std::vector<GridNode> nodes{};
  size_t columns = 0, first_column = 0;
  bool is_periodic = false;

  WholeGrid(const NetcdfFile& file, const LonLatField& field) {
    constexpr size_t most_points = 50'000'000;
    if (file.size(field.longitude.variable) * file.size(field.latitude.variable) > most_points)
      file.refuse(fmt::format("has over {} points, the limit for filling gaps. Coarsen it.", most_points));
    const Points longitudes = read_longitudes(file, field.longitude.variable);
    columns = longitudes.values.size();
    first_column = std::min(longitudes.stored_index(0), longitudes.stored_index(columns - 1));
    is_periodic =
        longitudes.values.back() - longitudes.values.front() + 1.5 * longitudes.widest_step > 360 * degree;
    const size_t rows = file.size(field.latitude.variable);
    for (size_t row = 0; row < rows; ++row) {
      for (size_t column = 0; column < columns; ++column) nodes.push_back({row, first_column + column});
    }
  }

  /// From values at all its nodes to those at some, without gaps.
  [[nodiscard]] std::vector<double> filled_at(std::vector<double> values,
                                              const std::vector<GridNode>& some) const {
    fill_gaps(values, columns, is_periodic);
    std::vector<double> picked;
    picked.reserve(some.size());
    for (const auto& [row, column] : some) picked.push_back(values[row * columns + column - first_column]);
    return picked;
  }
};

}  // namespace

struct LonLatVariable::Parts {
  Parts(const InputSource& source, const std::vector<Coordinates>& wanted, LevelReading reading)
      : file(source.file,
             fmt::format("The input file {} (variable {})", source.file.string(), source.variable)),
        axes(find_axes(file, source.variable)),
        units(file.attribute(axes.field.variable, "units")),
        level_axis(reading == LevelReading::physical ? read_level_axis(file, axes.level) : LevelAxis{}),
        time_axis(file,
                  reading == LevelReading::physical || !source.start_date.empty() ? axes.time : std::nullopt,
                  source),
        stencils(file, axes.field, wanted, source.sampling),
        whole(source.fills_gaps ? std::optional(WholeGrid(file, axes.field)) : std::nullopt),
        reader(file, axes, whole ? whole->nodes : stencils.nodes()),
        places(wanted),
        where_missing(source.where_missing) {}

  NetcdfFile file;
  Axes axes;
  std::string units;
  LevelAxis level_axis;
  TimeAxis time_axis;
  Stencils stencils;
  std::optional<WholeGrid> whole;
  NodeReader reader;
  std::vector<Coordinates> places;
  std::optional<double> where_missing;
};

LonLatVariable::LonLatVariable(const InputSource& source, const std::vector<Coordinates>& places,
                               LevelReading reading)
    : parts_(std::make_shared<const Parts>(source, places, reading)) {}

const NetcdfFile& LonLatVariable::file() const { return parts_->file; }

const Axes& LonLatVariable::axes() const { return parts_->axes; }

const std::string& LonLatVariable::units() const { return parts_->units; }

LevelKind LonLatVariable::level_kind() const { return parts_->level_axis.kind; }

const std::vector<double>& LonLatVariable::levels() const { return parts_->level_axis.values; }

bool LonLatVariable::varies_in_time() const { return parts_->axes.time.has_value(); }

LonLatVariable::Bracket LonLatVariable::bracket(double seconds) const {
  return parts_->time_axis.bracket(seconds);
}

void LonLatVariable::refuse(const std::string& problem) const { parts_->file.refuse(problem); }

std::vector<std::vector<double>> LonLatVariable::layers(size_t record) const {
  const Parts& parts = *parts_;
  if (record >= length_of(parts.axes.time)) throw std::logic_error("The input file has no such record.");
  std::vector<std::vector<double>> all = parts.reader.read(record);
  for (auto& layer : all)
    layer = parts.stencils.apply(parts.whole ? parts.whole->filled_at(layer, parts.stencils.nodes()) : layer);
  return all;
}

std::vector<double> LonLatVariable::read(size_t record) const {
  const Parts& parts = *parts_;
  const size_t place_count = parts.places.size(), level_count = length_of(parts.axes.level);
  std::vector<std::vector<double>> rising = layers(record);
  if (parts.level_axis.is_stored_top_down) std::ranges::reverse(rising);

  std::vector<double> values(level_count * place_count), column(level_count);
  for (size_t place = 0; place < place_count; ++place) {
    for (size_t k = 0; k < level_count; ++k) column[k] = rising[k][place];
    if (!fill_from_nearest(column, levels())) {
      if (!parts.where_missing) {
        refuse(fmt::format(
            "has only missing values around {}{}. Give where_missing, or fill the gaps in the file.",
            in_degrees(parts.places[place]),
            varies_in_time() ? fmt::format(" in record {} of {}", record + 1, parts.axes.time->length) : ""));
      }
      std::ranges::fill(column, *parts.where_missing);
    }
    for (size_t k = 0; k < level_count; ++k) values[k * place_count + place] = column[k];
  }
  return values;
}

}  // namespace meltemi::driver::impl
