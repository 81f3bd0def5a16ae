#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

namespace meltemi::atmosphere::impl {

/// Linear between its points, whose first numbers must rise.
class Piecewise {
 public:
  Piecewise(std::vector<double> points, std::vector<double> values)
      : points_(std::move(points)), values_(std::move(values)) {}

  /// Beyond its ends it keeps their values.
  double operator()(double x) const { return extrapolated(std::clamp(x, points_.front(), points_.back())); }
  [[nodiscard]] double extrapolated(double x) const {
    if (points_.size() == 1) return values_.front();
    const auto upper = std::upper_bound(points_.begin() + 1, points_.end() - 1, x) - points_.begin();
    return std::lerp(values_[upper - 1], values_[upper],
                     (x - points_[upper - 1]) / (points_[upper] - points_[upper - 1]));
  }

 private:
  std::vector<double> points_, values_;
};

}  // namespace meltemi::atmosphere::impl
