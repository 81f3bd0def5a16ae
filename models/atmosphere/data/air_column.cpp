#include <algorithm>
#include <cmath>

#include <meltemi/models/atmosphere/data/air_column.hpp>

namespace meltemi::atmosphere::impl {
namespace {

double scale_height(const AirLevel& air, const Constants& c) {
  return (c.gas_constant + (c.vapor_gas_constant - c.gas_constant) * air.humidity) * air.temperature /
         c.gravity;
}

double scale_height(const AirLevel& one, const AirLevel& other, const Constants& c) {
  return (scale_height(one, c) + scale_height(other, c)) / 2;
}

}  // namespace

AirColumn::Between AirColumn::locate(double z) const {
  const auto above = std::ranges::upper_bound(levels.begin() + 1, levels.end() - 1, z, {}, &AirLevel::height);
  const double bottom = (above - 1)->height;
  return {static_cast<std::size_t>(above - levels.begin() - 1),
          std::clamp((z - bottom) / (above->height - bottom), 0.0, 1.0)};
}

AirLevel AirColumn::at(double z, const Constants& constants) const {
  constexpr double lapse_rate = 0.0065, aloft = temperature_aloft, fading = 3000;
  if (z < levels.front().height || z > levels.back().height) {
    const AirLevel& end = z < levels.front().height ? levels.front() : levels.back();
    const double rise = z - end.height;
    AirLevel air = end;
    air.height = z;
    air.temperature += rise < 0 ? -lapse_rate * rise : (end.temperature - aloft) * std::expm1(-rise / fading);
    air.log_pressure -= rise / scale_height(end, air, constants);
    return air;
  }
  const Between place = locate(z);
  const AirLevel &lower = levels[place.below], &upper = levels[place.below + 1];
  const auto mixed = [&](double AirLevel::* member) {
    return std::lerp(lower.*member, upper.*member, place.share);
  };
  AirLevel air{
      z, 0, mixed(&AirLevel::temperature), mixed(&AirLevel::eastward_wind), mixed(&AirLevel::northward_wind),
      0};
  // Water falls off exponentially, down to a trace.
  constexpr double trace = 1e-7;
  const double below = std::max(lower.humidity, 0.0) + trace, above = std::max(upper.humidity, 0.0) + trace;
  air.humidity = std::max(below * std::pow(above / below, place.share) - trace, 0.0);
  air.log_pressure =
      std::lerp(lower.log_pressure, upper.log_pressure,
                place.share * scale_height(lower, upper, constants) / scale_height(lower, air, constants));
  return air;
}

void AirColumn::find_heights(double z, double log_pressure, const Constants& constants) {
  levels.front().height = 0;
  for (auto level = levels.begin() + 1; level != levels.end(); ++level)
    level->height = level[-1].height + (level[-1].log_pressure - level->log_pressure) *
                                           scale_height(level[-1], *level, constants);
  double there = 0;
  for (int step = 0; step < 6; ++step) {
    const AirLevel air = at(there, constants);
    there += (air.log_pressure - log_pressure) * scale_height(air, constants);
  }
  for (AirLevel& level : levels) level.height += z - there;
}

void AirColumn::find_pressures(double z, double log_pressure, const Constants& constants) {
  levels.front().log_pressure = 0;
  for (auto level = levels.begin() + 1; level != levels.end(); ++level)
    level->log_pressure = level[-1].log_pressure -
                          (level->height - level[-1].height) / scale_height(level[-1], *level, constants);
  const double shift = log_pressure - at(z, constants).log_pressure;
  for (AirLevel& level : levels) level.log_pressure += shift;
}

double AirColumn::depth_ratio(const Constants& constants) const {
  AirColumn implied = *this;
  implied.find_heights(levels.front().height, levels.front().log_pressure, constants);
  return (levels.back().height - levels.front().height) /
         (implied.levels.back().height - levels.front().height);
}

}  // namespace meltemi::atmosphere::impl
