#include <algorithm>
#include <cmath>
#include <limits>

#include <fmt/format.h>

#include <meltemi/models/atmosphere/cases/sounding/sounding.hpp>
#include <meltemi/models/atmosphere/cases/sounding/table.hpp>
#include <meltemi/models/atmosphere/thermodynamics/observed_humidity.hpp>

namespace meltemi::atmosphere::impl {
namespace {

using namespace sounding_file;
using std::size_t;

/// Catches the wrong unit in the pressure that all others follow from.
void check_anchor(const Table& table, const Row& row, const Constants& constants) {
  constexpr double mean_temperature = 250, factor = 5;
  const double scale_height = constants.gas_constant * mean_temperature / constants.gravity;
  const double typical = constants.sea_level_pressure * std::exp(-*row.cells[z] / scale_height);
  const double given = *row.cells[p];
  if (given >= typical / factor && given <= typical * factor) return;
  table.refuse(row.line,
               fmt::format("p is {} Pa, but at {} m it must be from {:.6g} to {:.6g} Pa{}", given,
                           *row.cells[z], typical / factor, typical * factor,
                           given < typical ? "; if it is in hPa, write p (hPa) in the header" : ""));
}

void check_balance(const Table& table, const Row& row, double balanced, double anchor) {
  // Small differences in gravity or temperature add up with each scale height.
  const double factor = std::exp(0.05 * (1 + std::log(anchor / balanced)));
  const double given = *row.cells[p];
  if (given >= balanced / factor && given <= balanced * factor) return;
  table.refuse(row.line, fmt::format("p is {} Pa, but hydrostatic balance at {} m allows {:.6g} to {:.6g} "
                                     "Pa; check the units of z and p, or leave p out",
                                     given, *row.cells[z], balanced / factor, balanced * factor));
}

double saturation_humidity(const Sounding::Level& level, const Constants& c) {
  return specific_humidity(saturation_pressure(level.temperature, c), level.pressure, c);
}

/// Catches g/kg in air so cold that they lie in the range of kg/kg. Only the lowest moist row is judged,
/// since a made-up profile may well be supersaturated aloft.
void check_saturation(const Table& table, const Sounding& air, const Constants& constants) {
  const auto row = std::ranges::find_if(table.rows(), [](const Row& each) { return each.cells[q] > 0.0; });
  if (row == table.rows().end()) return;
  const double ratio = *row->cells[q] / saturation_humidity(air.at(*row->cells[z]), constants);
  if (ratio < 10 || *row->cells[q] < 1e-4) return;
  table.refuse(row->line,
               fmt::format("a humidity of {:g} kg/kg is {:.0f} times saturation; if it is in g/kg, "
                           "write (g/kg) after its name in the header",
                           *row->cells[q], ratio));
}

double ground_of(const Table& table) {
  constexpr double lowest_land = -450, highest_station = 6000;
  const auto& rows = table.rows();
  const auto pressures = std::ranges::count_if(rows, [](const Row& row) { return row.cells[p].has_value(); });
  if (!rows.front().cells[p] && 2 * pressures <= std::ssize(rows)) return 0;
  // A table that reaches down only to cover valleys still has a row at sea level, or starts below any land.
  if (std::ranges::any_of(rows, [](const Row& row) { return row.cells[z] == 0.0; })) return 0;
  const double lowest = *rows.front().cells[z];
  return lowest >= lowest_land && lowest <= highest_station ? lowest : 0;
}

/// The mean of 1/(ab) over a layer in which both are linear.
double mean_reciprocal(double a_start, double a_end, double b_start, double b_end) {
  const double excess = a_end * b_start / (a_start * b_end) - 1;
  return (excess == 0 ? 1 : std::log1p(excess) / excess) / (a_start * b_end);
}

}  // namespace

Sounding::Sounding(const std::filesystem::path& path, const Constants& constants) : constants_(constants) {
  const Table table(path);
  is_potential_ = table.heat() == theta;
  ground_ = ground_of(table);
  notes_ = table.notes();
  for (const Row& row : table.rows()) {
    heights_.push_back(*row.cells[z]);
    const auto add = [&](Piecewise& profile, Quantity column) {
      if (row.cells[column]) profile.append(*row.cells[z], *row.cells[column]);
    };
    add(temperature_, table.heat());
    add(humidity_, q);
    add(eastward_wind_, u);
    add(northward_wind_, v);
  }
  const Row* const base = table.lowest_with(p);
  if (base != nullptr) check_anchor(table, *base, constants);
  balance(table);
  check_saturation(table, *this, constants);

  // A dew point or a relative humidity needs the pressure, which depends weakly on the humidity.
  for (int pass = 0; pass < 8; ++pass) {
    Piecewise humidity = humidity_in(table);
    if (humidity.values() == humidity_.values()) break;
    humidity_ = std::move(humidity);
    balance(table);
  }
  for (size_t i = 0; i < levels_.size(); ++i) {
    const Row& row = table.rows()[i];
    if (row.cells[p]) check_balance(table, row, levels_[i].pressure, *base->cells[p]);
  }
}

Piecewise Sounding::humidity_in(const Table& table) const {
  Piecewise humidity;
  const auto add = [&](size_t row, double value) { humidity.append(heights_[row], value); };
  size_t above = 0;
  for (size_t i = 0; i < levels_.size(); ++i) {
    const auto& [line, cells] = table.rows()[i];
    const Level& level = levels_[i];
    if (cells[q]) {
      add(i, *cells[q]);
    } else if (cells[dew_point] > level.temperature + 2) {
      table.refuse(
          line, fmt::format("the dew point of {:g} K is above the temperature of {:g} K; check their units",
                            *cells[dew_point], level.temperature));
    } else if (cells[dew_point] || cells[relative_humidity]) {
      const double vapor = cells[dew_point] ? saturation_pressure(*cells[dew_point], constants_)
                                            : *cells[relative_humidity] / 100 *
                                                  saturation_pressure(level.temperature, constants_);
      add(i, specific_humidity(vapor, level.pressure, constants_));
    } else {
      continue;
    }
    above = i + 1;
  }
  // Hygrometers give out in the cold, and the last humidity would fill all the air above with cloud.
  for (size_t i = above; above > 0 && i < levels_.size(); ++i)
    add(i, std::min(humidity.values().back(), saturation_humidity(levels_[i], constants_)));
  return humidity;
}

/// Fills every level from the profiles.
void Sounding::balance(const Table& table) {
  const Row* const base = table.lowest_with(p);
  const Quantity heat = table.heat();
  const bool is_anchored =
      base != nullptr ? anchor(*base->cells[z], *base->cells[p]) : anchor(0, constants_.sea_level_pressure);
  if (!is_anchored) {
    table.refuse(
        table.lowest_with(heat)->line,
        fmt::format("no hydrostatic profile joins {} = {} K at {} m to the pressure "
                    "elsewhere; give p in this row",
                    describe(heat).name, temperature_.values().front(), temperature_.points().front()));
  }
  for (size_t i = 0; i < levels_.size(); ++i) {
    const Row& row = table.rows()[i];
    if (!(levels_[i].pressure > 0)) {
      table.refuse(
          row.line,
          fmt::format("{} is {:.6g} K at {} m, too cold to leave a hydrostatic pressure there; raise it, "
                      "or end the sounding lower",
                      describe(heat).name, temperature_(heights_[i]), heights_[i]));
    }
  }
}

Sounding::Level Sounding::at(double height) const {
  const auto above = static_cast<size_t>(std::ranges::upper_bound(heights_, height) - heights_.begin());
  const size_t row = above == 0 ? 0 : above - 1;
  return carry(levels_[row], heights_[row], height);
}

bool Sounding::is_moist() const {
  return std::ranges::any_of(humidity_.values(), [](double humidity) { return humidity > 0; });
}

double Sounding::exner(double pressure) const {
  return std::pow(pressure / constants_.reference_pressure,
                  constants_.gas_constant / constants_.heat_capacity);
}

/// Solves the hydrostatic equation exactly between two heights that have no row between them.
Sounding::Level Sounding::carry(const Level& start, double from, double to) const {
  Level end{start.temperature, start.pressure, humidity_(to), eastward_wind_(to), northward_wind_(to)};
  const auto gas_constant = [&](const Level& level) {
    return std::lerp(constants_.gas_constant, constants_.vapor_gas_constant, level.humidity);
  };
  const auto thickness = [&](double first, double last) {
    return constants_.gravity * (to - from) *
           mean_reciprocal(first, last, gas_constant(start), gas_constant(end));
  };
  const double middle = (from + to) / 2;
  if (is_potential_ && middle > temperature_.points().front() && middle < temperature_.points().back()) {
    const double kappa = constants_.gas_constant / constants_.heat_capacity;
    const double end_exner =
        std::max(0.0, exner(start.pressure) - kappa * thickness(temperature_(from), temperature_(to)));
    end.pressure = constants_.reference_pressure * std::pow(end_exner, 1 / kappa);
    end.temperature = temperature_(to) * end_exner;
  } else {
    if (!is_potential_) end.temperature = temperature_(to);
    end.pressure *= std::exp(-thickness(start.temperature, end.temperature));
  }
  return end;
}

/// Fills every level from the pressure of a row that gives a temperature.
void Sounding::integrate(size_t row, double pressure) {
  const double height = heights_[row];
  levels_.resize(heights_.size());
  levels_[row] = {temperature_(height) * (is_potential_ ? exner(pressure) : 1), pressure, humidity_(height),
                  eastward_wind_(height), northward_wind_(height)};
  for (size_t i = row + 1; i < levels_.size(); ++i)
    levels_[i] = carry(levels_[i - 1], heights_[i - 1], heights_[i]);
  for (size_t i = row; i > 0; --i) levels_[i - 1] = carry(levels_[i], heights_[i], heights_[i - 1]);
}

/// Bisects, because with theta the temperature that holds below the rows depends on their pressure.
/// Returns whether some profile has that pressure at that height.
bool Sounding::anchor(double height, double pressure) {
  const auto row =
      static_cast<size_t>(std::ranges::find(heights_, temperature_.points().front()) - heights_.begin());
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
