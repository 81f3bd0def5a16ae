#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>

#include <fmt/format.h>

#include <meltemi/models/driver/input/stencils.hpp>

namespace meltemi::driver::impl {
namespace {

using std::size_t;
using std::numbers::pi;

constexpr double missing = std::numeric_limits<double>::quiet_NaN();
constexpr double rounding = 1e-12;       // In radians: a place this near a line of the grid is on it.
constexpr double edge_allowance = 1e-6;  // For the edge of a region whose coordinates have single precision.

/// The points along one direction, and which of the intervals between them the file covers.
struct Line {
  std::vector<double> points;
  std::vector<bool> is_covered;

  /// An interval far wider than those beside it is a hole between two regions.
  explicit Line(const std::vector<double>& rising) : points(rising), is_covered(rising.size() - 1, true) {
    for (size_t i = 0; i < intervals() && intervals() > 1; ++i)
      is_covered[i] =
          width(i) < 3.5 * std::max(i > 0 ? width(i - 1) : 0, i + 1 < intervals() ? width(i + 1) : 0);
  }
  [[nodiscard]] size_t intervals() const { return is_covered.size(); }
  [[nodiscard]] double width(size_t i) const { return points[i + 1] - points[i]; }
  [[nodiscard]] bool is_whole() const { return std::ranges::count(is_covered, false) == 0; }
};

/// With the first point again, a turn later.
Line around_the_globe(const Points& longitudes) {
  Line line(longitudes.values);
  const double step = std::max(line.width(0), line.width(line.intervals() - 1));
  line.points.push_back(line.points.front() + 2 * pi);
  line.is_covered.push_back(line.width(line.intervals()) < 1.5 * step);
  return line;
}

/// With a point at each pole.
Line from_pole_to_pole(const Points& latitudes, bool has_whole_rows) {
  Line line(latitudes.values);
  const bool reaches_south = line.points.front() + pi / 2 < 1.5 * line.width(0);
  const bool reaches_north = pi / 2 - line.points.back() < 1.5 * line.width(line.intervals() - 1);
  line.points.insert(line.points.begin(), -pi / 2);
  line.points.push_back(pi / 2);
  line.is_covered.insert(line.is_covered.begin(), has_whole_rows && reaches_south);
  line.is_covered.push_back(has_whole_rows && reaches_north);
  return line;
}

struct Position {
  size_t interval;
  double fraction;
};

/// If the value is at both ends of a tiny interval, the end nearer the middle of the line counts: a row may
/// lie on a pole.
std::optional<Position> locate(const Line& line, double value) {
  const auto above = std::upper_bound(line.points.begin() + 1, line.points.end() - 1, value);
  const size_t i = static_cast<size_t>(above - line.points.begin()) - 1;
  const double reach = line.is_covered[i] ? rounding : edge_allowance;
  const bool at_start = value - *(above - 1) < reach, at_end = *above - value < reach;
  if (at_end && (i == 0 || !at_start)) return Position{i, 1};
  if (at_start) return Position{i, 0};
  if (!line.is_covered[i]) return std::nullopt;
  return Position{i, (value - *(above - 1)) / line.width(i)};
}

/// Leaves out missing values. Summing the differences from the first value keeps a constant exact.
class Mean {
 public:
  void add(double value, double weight) {
    if (weight == 0 || std::isnan(value)) return;
    if (weight_ == 0) first_ = value;
    sum_ += weight * (value - first_);
    weight_ += weight;
  }
  [[nodiscard]] double value() const { return weight_ > 0 ? first_ + sum_ / weight_ : missing; }

 private:
  double first_ = 0, sum_ = 0, weight_ = 0;
};

}  // namespace

Stencils::Stencils(const NetcdfFile& file, const LonLatField& field, const std::vector<Coordinates>& places,
                   Sampling sampling)
    : sampling_(sampling) {
  const Points longitudes = read_longitudes(file, field.longitude.variable);
  const Points latitudes = read_latitudes(file, field.latitude.variable);
  const size_t columns = longitudes.values.size(), rows = latitudes.values.size();
  const Line east = around_the_globe(longitudes), north = from_pole_to_pole(latitudes, east.is_whole());

  std::vector<GridNode> of_terms;
  const auto term = [&](size_t row, size_t column, double weight) {
    of_terms.push_back({latitudes.stored_index(row), longitudes.stored_index(column % columns)});
    return Term{of_terms.size() - 1, weight};
  };
  for (const Coordinates& place : places) {
    if (!std::isfinite(place[0]) || !(std::abs(place[1]) < pi / 2 + edge_allowance))
      file.refuse(fmt::format("cannot be read at ({}, {}). Give a longitude and a latitude in radians.",
                              place[0], place[1]));
    const double turns = std::floor((place[0] - east.points.front()) / (2 * pi));
    const auto x = locate(east, place[0] - 2 * pi * turns), y = locate(north, place[1]);
    const bool is_south = y && y->interval == 0, is_polar = is_south || (y && y->interval == rows);
    const double to_pole = !is_polar ? 0 : is_south ? 1 - y->fraction : y->fraction;
    if (!x || !y || (to_pole > 0 && !north.is_covered[y->interval])) {
      file.refuse(fmt::format(
          "does not cover {}: its longitudes run from {:g} to {:g}, and its latitudes from {:g} to {:g}{}. "
          "Use a "
          "file that covers the whole grid.",
          in_degrees(place), longitudes.values.front() / degree, longitudes.values.back() / degree,
          latitudes.values.front() / degree, latitudes.values.back() / degree,
          Line(longitudes.values).is_whole() && Line(latitudes.values).is_whole() ? "" : ", with a gap"));
    }

    Stencil& stencil = stencils_.emplace_back();
    stencil.pole = is_south ? 0 : 1;
    // Categories and components have no mean, so they keep those of the last row.
    stencil.weight_of_pole = sampling == Sampling::bilinear ? to_pole : 0;
    const size_t lower = is_south ? 0 : y->interval - 1, upper = is_polar ? lower : lower + 1;
    const double of_upper = is_polar ? 0 : y->fraction, of_lower = 1 - of_upper - stencil.weight_of_pole;
    stencil.corners = {term(lower, x->interval, of_lower * (1 - x->fraction)),
                       term(lower, x->interval + 1, of_lower * x->fraction),
                       term(upper, x->interval, of_upper * (1 - x->fraction)),
                       term(upper, x->interval + 1, of_upper * x->fraction)};
    if (auto& row = polar_rows_[stencil.pole]; stencil.weight_of_pole > 0 && row.empty()) {
      for (size_t i = 0; i < columns; ++i)
        row.push_back(term(lower, i, east.width(i) + east.width((i + columns - 1) % columns)));
    }
  }

  nodes_ = of_terms;
  std::ranges::sort(nodes_);
  nodes_.erase(std::unique(nodes_.begin(), nodes_.end()), nodes_.end());
  nodes_.shrink_to_fit();
  const auto renumber = [&](auto& terms) {
    for (Term& each : terms)
      each.node = static_cast<size_t>(std::ranges::lower_bound(nodes_, of_terms[each.node]) - nodes_.begin());
  };
  for (Stencil& stencil : stencils_) renumber(stencil.corners);
  for (auto& row : polar_rows_) renumber(row);
}

std::vector<double> Stencils::apply(const std::vector<double>& at_nodes) const {
  const auto mean_of = [&](const auto& terms) {
    Mean mean;
    for (const Term& term : terms) mean.add(at_nodes[term.node], term.weight);
    return mean;
  };
  const std::array at_poles = {mean_of(polar_rows_[0]).value(), mean_of(polar_rows_[1]).value()};
  const auto bilinear = [&](const Stencil& stencil) {
    Mean mean = mean_of(stencil.corners);
    mean.add(at_poles[stencil.pole], stencil.weight_of_pole);
    return mean.value();
  };
  const auto nearest = [&](const Stencil& stencil) {
    Term best;
    for (const Term& term : stencil.corners) {
      if (term.weight > best.weight && !std::isnan(at_nodes[term.node])) best = term;
    }
    return best.weight > 0 ? at_nodes[best.node] : missing;
  };
  std::vector<double> values;
  values.reserve(stencils_.size());
  for (const Stencil& stencil : stencils_)
    values.push_back(sampling_ == Sampling::nearest ? nearest(stencil) : bilinear(stencil));
  return values;
}

std::string in_degrees(const Coordinates& place) {
  const double longitude = std::remainder(place[0], 2 * pi) / degree, latitude = place[1] / degree;
  return fmt::format("{:g} degrees {}, {:g} degrees {}", std::abs(longitude), longitude < 0 ? "west" : "east",
                     std::abs(latitude), latitude < 0 ? "south" : "north");
}

}  // namespace meltemi::driver::impl
