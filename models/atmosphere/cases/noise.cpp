#include <cmath>
#include <numbers>
#include <random>

#include <meltemi/models/atmosphere/cases/noise.hpp>

namespace meltemi::atmosphere::impl {

Noise::Noise(int seed, const Domain& domain) : sphere_(domain.geometry == Geometry::sphere), waves_(24) {
  constexpr double turn = 2 * std::numbers::pi;
  // The standard fixes the engine's numbers, but not those of a distribution.
  std::mt19937 engine(seed);
  const auto uniform = [&] { return std::ldexp(static_cast<double>(engine()), -32); };
  const auto wavenumber = [&] { return std::floor(13 * uniform()) - 6; };
  for (Wave& wave : waves_) {
    wave = {{wavenumber(), wavenumber(), wavenumber()}, turn * uniform()};
    if (sphere_) continue;
    wave.number[0] *= turn / domain.x_max;
    wave.number[1] *= domain.geometry == Geometry::box ? turn / domain.y_max : 0;
  }
}

double Noise::at(double x, double y) const {
  const auto place = sphere_ ? std::array{std::cos(y) * std::cos(x), std::cos(y) * std::sin(x), std::sin(y)}
                             : std::array{x, y, 0.0};
  double sum = 0;
  for (const auto& [number, phase] : waves_)
    sum += std::cos(number[0] * place[0] + number[1] * place[1] + number[2] * place[2] + phase);
  return sum * std::sqrt(2.0 / static_cast<double>(waves_.size()));
}

}  // namespace meltemi::atmosphere::impl
