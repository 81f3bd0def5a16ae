#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

namespace meltemi::atmosphere::impl {

/// Linear between its points, whose first numbers must rise.
class Piecewise {
 public:
  Piecewise() = default;
  Piecewise(std::vector<double> points, std::vector<double> values)
      : points_(std::move(points)), values_(std::move(values)) {}

  void append(double point, double value) {
    points_.push_back(point);
    values_.push_back(value);
  }
  [[nodiscard]] const std::vector<double>& points() const { return points_; }
  [[nodiscard]] const std::vector<double>& values() const { return values_; }

  /// Beyond its ends it keeps their values. Without points it is zero.
  double operator()(double x) const {
    return points_.empty() ? 0 : extrapolated(std::clamp(x, points_.front(), points_.back()));
  }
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
