#include <algorithm>
#include <cmath>
#include <stdexcept>

#include <fmt/format.h>

#include <meltemi/models/driver/input/axes.hpp>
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

}  // namespace

struct LonLatVariable::Parts {
  Parts(const InputSource& source, const std::vector<Coordinates>& wanted)
      : file(source.file,
             fmt::format("The input file {} (variable {})", source.file.string(), source.variable)),
        axes(find_axes(file, source.variable)),
        units(file.attribute(axes.field.variable, "units")),
        level_axis(read_level_axis(file, axes.level)),
        time_axis(file, axes.time, source),
        stencils(file, axes.field, wanted, source.sampling),
        reader(file, axes, stencils.nodes()),
        places(wanted),
        where_missing(source.where_missing) {}

  NetcdfFile file;
  Axes axes;
  std::string units;
  LevelAxis level_axis;
  TimeAxis time_axis;
  Stencils stencils;
  NodeReader reader;
  std::vector<Coordinates> places;
  std::optional<double> where_missing;
};

LonLatVariable::LonLatVariable(const InputSource& source, const std::vector<Coordinates>& places)
    : parts_(std::make_shared<const Parts>(source, places)) {}

const std::string& LonLatVariable::units() const { return parts_->units; }

LevelKind LonLatVariable::level_kind() const { return parts_->level_axis.kind; }

const std::vector<double>& LonLatVariable::levels() const { return parts_->level_axis.values; }

bool LonLatVariable::varies_in_time() const { return parts_->axes.time.has_value(); }

LonLatVariable::Bracket LonLatVariable::bracket(double seconds) const {
  return parts_->time_axis.bracket(seconds);
}

void LonLatVariable::refuse(const std::string& problem) const { parts_->file.refuse(problem); }

std::vector<double> LonLatVariable::read(size_t record) const {
  const Parts& parts = *parts_;
  if (record >= length_of(parts.axes.time)) throw std::logic_error("The input file has no such record.");
  const size_t place_count = parts.places.size(), level_count = length_of(parts.axes.level);
  std::vector<std::vector<double>> layers = parts.reader.read(record);
  if (parts.level_axis.is_stored_top_down) std::ranges::reverse(layers);
  for (auto& layer : layers) layer = parts.stencils.apply(layer);

  std::vector<double> values(level_count * place_count), column(level_count);
  for (size_t place = 0; place < place_count; ++place) {
    for (size_t k = 0; k < level_count; ++k) column[k] = layers[k][place];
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
