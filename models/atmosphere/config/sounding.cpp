#include <algorithm>
#include <cmath>
#include <limits>

#include <fmt/format.h>

#include <meltemi/models/atmosphere/config/sounding.hpp>
#include <meltemi/models/atmosphere/config/sounding_table.hpp>

namespace meltemi::atmosphere::impl {
namespace {

using namespace sounding_table;
using std::size_t;

/// Catches the wrong unit in the pressure that all others follow from.
void check_anchor(const Table& table, const Row& row, const Parameters& parameters) {
  constexpr double typical_temperature = 250, factor = 5;
  const double scale_height = parameters.gas_constant * typical_temperature / parameters.gravity;
  const double typical = parameters.sea_level_pressure * std::exp(-*row.cells[z] / scale_height);
  const double given = *row.cells[p];
  if (given >= typical / factor && given <= typical * factor) return;
  table.refuse(row.line, fmt::format("p is {}, but at {} m it must be from {:.6g} to {:.6g} Pa{}", given,
                                     *row.cells[z], typical / factor, typical * factor,
                                     given < typical ? "; if it is in hPa, multiply by 100" : ""));
}

void check_balance(const Table& table, const Row& row, double balanced, double anchor) {
  // Small differences in gravity or temperature add up with each scale height.
  const double factor = std::exp(0.05 * (1 + std::log(anchor / balanced)));
  const double given = *row.cells[p];
  if (given >= balanced / factor && given <= balanced * factor) return;
  table.refuse(
      row.line,
      fmt::format("p is {}, but hydrostatic balance at {} m allows {:.6g} to {:.6g} Pa; check that z is "
                  "in m and p in Pa, or leave p out",
                  given, *row.cells[z], balanced / factor, balanced * factor));
}

/// The mean of 1/(ab) over a layer in which both are linear.
double mean_reciprocal(double a_start, double a_end, double b_start, double b_end) {
  const double excess = a_end * b_start / (a_start * b_end) - 1;
  return (excess == 0 ? 1 : std::log1p(excess) / excess) / (a_start * b_end);
}

}  // namespace

double Sounding::Profile::at(double height) const {
  if (heights.empty()) return 0;
  const auto above = static_cast<size_t>(std::ranges::upper_bound(heights, height) - heights.begin());
  if (above == 0) return values.front();
  if (above == heights.size()) return values.back();
  return std::lerp(values[above - 1], values[above],
                   (height - heights[above - 1]) / (heights[above] - heights[above - 1]));
}

Sounding::Sounding(const std::filesystem::path& path, const Parameters& parameters)
    : parameters_(parameters) {
  const Table table(path);
  is_potential_ = table.has(theta);
  const Column heat = is_potential_ ? theta : t;
  if (table.lowest_with(heat) == nullptr) {
    table.refuse(table.rows().front().line,
                 fmt::format("{} is missing in every row; give at least one", name_of(heat)));
  }
  for (const Row& row : table.rows()) {
    heights_.push_back(*row.cells[z]);
    const auto add = [&](Profile& profile, Column column) {
      if (!row.cells[column]) return;
      profile.heights.push_back(*row.cells[z]);
      profile.values.push_back(*row.cells[column]);
    };
    add(temperature_, heat);
    add(humidity_, q);
    add(eastward_wind_, u);
    add(northward_wind_, v);
  }

  const Row* const base = table.lowest_with(p);
  if (base != nullptr) check_anchor(table, *base, parameters);
  const bool is_anchored =
      base != nullptr ? anchor(*base->cells[z], *base->cells[p]) : anchor(0, parameters.sea_level_pressure);
  if (!is_anchored) {
    table.refuse(table.lowest_with(heat)->line,
                 fmt::format("no hydrostatic profile joins {} = {} K at {} m to the pressure "
                             "elsewhere; give p in this row",
                             name_of(heat), temperature_.values.front(), temperature_.heights.front()));
  }
  for (size_t i = 0; i < levels_.size(); ++i) {
    const Row& row = table.rows()[i];
    if (!(levels_[i].pressure > 0)) {
      table.refuse(
          row.line,
          fmt::format("{} is {:.6g} K at {} m, too cold to leave a hydrostatic pressure there; raise it, "
                      "or end the sounding lower",
                      name_of(heat), temperature_.at(heights_[i]), heights_[i]));
    }
    if (row.cells[p]) check_balance(table, row, levels_[i].pressure, *base->cells[p]);
  }
}

Sounding::Level Sounding::at(double height) const {
  const auto above = static_cast<size_t>(std::ranges::upper_bound(heights_, height) - heights_.begin());
  const size_t row = above == 0 ? 0 : above - 1;
  return carry(levels_[row], heights_[row], height);
}

bool Sounding::is_moist() const {
  return std::ranges::any_of(humidity_.values, [](double humidity) { return humidity > 0; });
}

double Sounding::exner(double pressure) const {
  return std::pow(pressure / parameters_.reference_pressure,
                  parameters_.gas_constant / parameters_.heat_capacity);
}

/// Solves the hydrostatic equation exactly between two heights that have no row between them.
Sounding::Level Sounding::carry(const Level& start, double from, double to) const {
  Level end{start.temperature, start.pressure, humidity_.at(to), eastward_wind_.at(to),
            northward_wind_.at(to)};
  const auto gas_constant = [&](const Level& level) {
    return std::lerp(parameters_.gas_constant, parameters_.vapor_gas_constant, level.humidity);
  };
  const auto thickness = [&](double first, double last) {
    return parameters_.gravity * (to - from) *
           mean_reciprocal(first, last, gas_constant(start), gas_constant(end));
  };
  const double middle = (from + to) / 2;
  if (is_potential_ && middle > temperature_.heights.front() && middle < temperature_.heights.back()) {
    const double kappa = parameters_.gas_constant / parameters_.heat_capacity;
    const double end_exner =
        std::max(0.0, exner(start.pressure) - kappa * thickness(temperature_.at(from), temperature_.at(to)));
    end.pressure = parameters_.reference_pressure * std::pow(end_exner, 1 / kappa);
    end.temperature = temperature_.at(to) * end_exner;
  } else {
    if (!is_potential_) end.temperature = temperature_.at(to);
    end.pressure *= std::exp(-thickness(start.temperature, end.temperature));
  }
  return end;
}

/// Fills every level from the pressure of a row that gives a temperature.
void Sounding::integrate(size_t row, double pressure) {
  const double height = heights_[row];
  levels_.resize(heights_.size());
  levels_[row] = {temperature_.at(height) * (is_potential_ ? exner(pressure) : 1), pressure,
                  humidity_.at(height), eastward_wind_.at(height), northward_wind_.at(height)};
  for (size_t i = row + 1; i < levels_.size(); ++i)
    levels_[i] = carry(levels_[i - 1], heights_[i - 1], heights_[i]);
  for (size_t i = row; i > 0; --i) levels_[i - 1] = carry(levels_[i], heights_[i], heights_[i - 1]);
}

/// Bisects, because with theta the temperature that holds below the rows depends on their pressure.
/// Returns whether some profile has that pressure at that height.
bool Sounding::anchor(double height, double pressure) {
  const auto row =
      static_cast<size_t>(std::ranges::find(heights_, temperature_.heights.front()) - heights_.begin());
  const auto pressure_from = [&](double guess) {
    integrate(row, guess);
    return at(height).pressure;
  };
  // Halving from above finds the warmest solution, which is the physical one.
  double low = pressure * 1e9;
  while (low > pressure * 1e-9 && pressure_from(low) > pressure) low /= 2;
  double high = 2 * low;
  for (int bit = 0; bit < std::numeric_limits<double>::digits; ++bit) {
    const double middle = (low + high) / 2;
    (pressure_from(middle) > pressure ? high : low) = middle;
  }
  return std::abs(pressure_from(low) / pressure - 1) < 1e-9;
}

}  // namespace meltemi::atmosphere::impl
