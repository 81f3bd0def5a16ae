#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>

#include <meltemi/models/atmosphere/domain/power.hpp>
#include <meltemi/models/atmosphere/thermodynamics/constants.hpp>

namespace meltemi::atmosphere::impl {

/// The steady jets of Jablonowski and Williamson (2006) at one latitude, as functions of η = p / 1000 hPa.
class JablonowskiWilliamson {
 public:
  static constexpr double surface_pressure = 1e5;

  JablonowskiWilliamson(const Constants& c, double lat)
      : R_(c.gas_constant),
        exponent_(c.gas_constant * lapse_rate / c.gravity),
        jet_(u0 * to_the<2>(std::sin(2 * lat))),
        curvature_(u0 * (10.0 / 63 - 2 * to_the<6>(std::sin(lat)) * (to_the<2>(std::cos(lat)) + 1.0 / 3))),
        rotation_(c.planet_radius * std::abs(c.rotation_rate) *
                  (1.6 * to_the<3>(std::cos(lat)) * (to_the<2>(std::sin(lat)) + 2.0 / 3) - pi / 4)) {}

  [[nodiscard]] double wind(double eta) const { return jet_ * shape(eta); }

  [[nodiscard]] double temperature(double eta) const {
    const double mean = T0 * std::pow(eta, exponent_) + warming * to_the<5>(std::max(0.0, tropopause - eta));
    return mean + 0.75 * eta * pi * u0 / R_ * std::sin(phase(eta)) * std::sqrt(std::cos(phase(eta))) *
                      (2 * shape(eta) * curvature_ + rotation_);
  }

  [[nodiscard]] double geopotential(double eta) const {
    // The integral of (1 - s)⁵ / s, from s to 1.
    const double s = std::min(1.0, eta / tropopause);
    const double aloft = -std::log(s) - 137.0 / 60 + s * (5 - s * (5 - s * (10.0 / 3 - s * (1.25 - s / 5))));
    const double mean =
        R_ * (T0 * (1 - std::pow(eta, exponent_)) / exponent_ + warming * to_the<5>(tropopause) * aloft);
    return mean + u0 * shape(eta) * (shape(eta) * curvature_ + rotation_);
  }

  /// The inverse of geopotential(), by Newton's method in ln η.
  [[nodiscard]] double eta_at(double target) const {
    double eta = std::exp(-std::max(0.0, target) / (R_ * T0));
    for (int iteration = 0; iteration < 8; ++iteration) {
      eta *= std::exp((geopotential(eta) - target) / (R_ * temperature(eta)));
    }
    return eta;
  }

 private:
  static constexpr double pi = std::numbers::pi;
  static constexpr double u0 = 35, T0 = 288, lapse_rate = 0.005, tropopause = 0.2, warming = 4.8e5;

  static double phase(double eta) { return (eta - 0.252) * pi / 2; }
  static double shape(double eta) { return std::pow(std::cos(phase(eta)), 1.5); }

  double R_, exponent_, jet_, curvature_, rotation_;
};

}  // namespace meltemi::atmosphere::impl
