#pragma once

#include <optional>
#include <vector>

#include <meltemi/models/driver/input/axes.hpp>
#include <meltemi/models/driver/input/lon_lat_variable.hpp>

namespace meltemi::driver::impl {

struct LevelAxis {
  LevelKind kind = LevelKind::none;
  std::vector<double> values{};  ///< From the bottom up, in metres or Pa.
  bool is_stored_top_down = false;
};

/// Refuses levels that are neither heights nor pressures.
LevelAxis read_level_axis(const NetcdfFile& file, const std::optional<FileAxis>& axis);

}  // namespace meltemi::driver::impl
