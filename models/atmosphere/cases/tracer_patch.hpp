#pragma once

#include <limits>
#include <string>

#include <meltemi/models/atmosphere/config/reading.hpp>
#include <meltemi/models/atmosphere/domain/domain.hpp>

namespace meltemi::atmosphere::impl {

/// A passive tracer, which starts as one patch on a uniform background.
struct TracerPatch {
  std::string name;
  double background = 0;
  double peak = 0;
  bool sharp = false;
  double x = 0, y = 0, z = 0;  ///< The patch's centre; on the sphere x and y are degrees.
  double radius = std::numeric_limits<double>::infinity();
  double depth = std::numeric_limits<double>::infinity();

  /// Its mixing ratio there. On the sphere these are radians.
  [[nodiscard]] double at(const Domain& domain, double east, double north, double height) const;
};

/// The entries of the key `tracers`. None may have one of the names that are `taken`.
std::vector<TracerPatch> read_tracers(LayeredConfig& config, const Domain& domain,
                                      std::vector<std::string> taken);

}  // namespace meltemi::atmosphere::impl
