#pragma once

#include <vector>

#include <meltemi/models/driver/input/lon_lat_variable.hpp>

namespace meltemi::atmosphere::impl {

/// What a file's vertical axis says: level k lies at a[k] + b[k] times the surface's own pressure or height.
struct LevelFormula {
  driver::impl::LevelKind kind = driver::impl::LevelKind::none;
  std::vector<double> a{}, b{};  ///< In the file's order. Levels of fixed pressure or height have no b.
  std::string problem{};         ///< Why there is no formula.
};

LevelFormula level_formula(const driver::impl::LonLatVariable& variable);

}  // namespace meltemi::atmosphere::impl
