#pragma once

#include <vector>

#include <meltemi/models/atmosphere/thermodynamics/constants.hpp>

namespace meltemi::atmosphere::impl {

struct AirLevel {
  double height, log_pressure, temperature, eastward_wind, northward_wind, humidity;
};

/// The air of a file or a checkpoint at one place, and between and beyond its levels.
struct AirColumn {
  static constexpr double temperature_aloft = 230;
  std::vector<AirLevel> levels;  ///< From the bottom up; two or more.

  struct Between {
    std::size_t below;
    double share;  ///< Of the level above it, from 0 to 1.
  };
  [[nodiscard]] Between locate(double z) const;
  /// Below the levels the standard lapse rate holds. Above them the temperature becomes the same everywhere,
  /// so that no gradients of pressure grow that the wind knows nothing of.
  [[nodiscard]] AirLevel at(double z, const Constants& constants) const;

  /// These two find the one from the other hydrostatically, through a point that is given.
  void find_heights(double z, double log_pressure, const Constants& constants);
  void find_pressures(double z, double log_pressure, const Constants& constants);
  /// Its depth, over that which its pressures and temperatures imply.
  [[nodiscard]] double depth_ratio(const Constants& constants) const;
};

}  // namespace meltemi::atmosphere::impl
