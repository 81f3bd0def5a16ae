#pragma once

#include <meltemi/models/atmosphere/cases/case.hpp>

namespace meltemi::atmosphere::impl {

// The key initial_checkpoint replaces the air of any initial_condition, and leaves its forcing.

inline bool has_checkpoint(const driver::Config& config) {
  return !config.text("initial_checkpoint").empty();
}

/// Lets the clock go on, unless the user has set it.
void prefer_time_of_checkpoint(driver::Config& config);

void check_checkpoint(driver::Config& config, const Settings& settings);

GivenState read_checkpoint(const driver::Config& config, const Settings& settings,
                           const ColumnPoints& points);

}  // namespace meltemi::atmosphere::impl
