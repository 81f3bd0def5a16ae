#pragma once

#include <array>
#include <vector>

#include <meltemi/models/atmosphere/domain/domain.hpp>

namespace meltemi::atmosphere::impl {

/// A smooth random pattern with an RMS of about 1. It depends on the seed and the place alone, so not on the
/// ranks.
class Noise {
 public:
  Noise(int seed, const Domain& domain);

  /// At a longitude and a latitude in radians, or at x and y.
  [[nodiscard]] double at(double x, double y) const;

 private:
  struct Wave {
    std::array<double, 3> number;
    double phase;
  };
  bool sphere_;
  std::vector<Wave> waves_;
};

}  // namespace meltemi::atmosphere::impl
