#include <algorithm>
#include <cmath>
#include <numbers>

#include <meltemi/models/atmosphere/diagnostics/mountain_waves.hpp>

namespace meltemi::atmosphere::impl {

MountainWaves::MountainWaves(std::span<const double> ground, std::array<int, 2> points,
                             std::array<double, 2> lengths, double wind, double buoyancy_frequency) {
  using namespace std::complex_literals;
  constexpr double turn = 2 * std::numbers::pi;
  const auto [nx, ny] = points;
  const auto [lowest, highest] = std::ranges::minmax(ground);
  // Ridges along the wind make no waves, and each other mode stands for its mirror image too.
  for (int a = 1; 2 * a < nx; ++a) {
    std::vector<std::complex<double>> rows(ny);
    for (int n = 0; n < nx * ny; ++n) rows[n / nx] += ground[n] * std::polar(1.0, -turn * a * (n % nx) / nx);
    for (int b = -(ny - 1) / 2; 2 * b < ny; ++b) {
      std::complex<double> height = 0;
      for (int j = 0; j < ny; ++j) height += rows[j] * std::polar(2.0 / (nx * ny), -turn * b * j / ny);
      if (std::abs(height) <= 1e-6 * (highest - lowest)) continue;
      const double k = turn * a / lengths[0];
      const double l = turn * b / lengths[1];
      // This root carries energy upwards, or decays with height.
      const auto m =
          std::hypot(k, l) * std::sqrt(std::complex(std::pow(buoyancy_frequency / (wind * k), 2) - 1));
      modes_.push_back({k, l, m, 1i * k * wind * height});
    }
  }
}

std::array<double, 3> MountainWaves::at(double x, double y, double z) const {
  using namespace std::complex_literals;
  std::array<double, 3> wind{};
  for (const auto& [k, l, m, amplitude] : modes_) {
    const auto w = amplitude * std::exp(1i * (k * x + l * y + m * z));
    const double along = -(m * w).real() / (k * k + l * l);
    wind = {wind[0] + k * along, wind[1] + l * along, wind[2] + w.real()};
  }
  return wind;
}

}  // namespace meltemi::atmosphere::impl
