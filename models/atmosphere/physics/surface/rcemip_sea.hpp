#pragma once

#include <meltemi/models/driver/config/config.hpp>

namespace meltemi::atmosphere::impl {

inline bool has_rcemip_sea(const driver::Config& config) {
  return config.text("initial_condition").starts_with("RCEMIPII");
}

}  // namespace meltemi::atmosphere::impl
