#pragma once

#include <array>
#include <complex>
#include <span>
#include <vector>

namespace meltemi::atmosphere::impl {

/// Steady linear waves in a uniform, stratified, eastward flow over periodic ground, in the Boussinesq
/// approximation and without rotation.
class MountainWaves {
 public:
  /// `ground` holds heights at points[0] × points[1] evenly spaced places from the origin on, x fastest.
  MountainWaves(std::span<const double> ground, std::array<int, 2> points, std::array<double, 2> lengths,
                double wind, double buoyancy_frequency);

  /// The departure from that flow: east, north and up.
  [[nodiscard]] std::array<double, 3> at(double x, double y, double z) const;

 private:
  struct Mode {
    double k;
    double l;
    std::complex<double> m;
    std::complex<double> w;
  };
  std::vector<Mode> modes_;
};

}  // namespace meltemi::atmosphere::impl
