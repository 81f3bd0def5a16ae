#pragma once

#include <meltemi/core/quadrature/gll.hpp>

namespace meltemi::impl {

/// The weight of node j in linear interpolation to xi. A place that is on a node, but for rounding, takes
/// nothing from the next one, whose value may be missing.
inline double hat(const GllRule& rule, int j, double xi) {
  constexpr double rounding = 1e-11;
  const int other = xi < rule.node[j] ? j - 1 : j + 1;
  if (other < 0 || other == rule.points) return 1;
  const double weight = 1 - (xi - rule.node[j]) / (rule.node[other] - rule.node[j]);
  return weight < rounding ? 0 : (weight > 1 - rounding ? 1 : weight);
}

}  // namespace meltemi::impl
