#pragma once

#include <numbers>

#include <meltemi/core/broadcast/functions.hpp>
#include <meltemi/models/atmosphere/config/parameters.hpp>

namespace meltemi::atmosphere::impl {

/// The steady jets of Jablonowski and Williamson (2006) at one latitude, as functions of η = p / 1000 hPa.
class JablonowskiWilliamson {
 public:
  static constexpr double surface_pressure = 1e5;

  MELTEMI_INLINE JablonowskiWilliamson(const Parameters& c, double lat)
      : R_(c.gas_constant),
        exponent_(c.gas_constant * lapse_rate / c.gravity),
        jet_(u0 * power<2>(sin(2 * lat))),
        curvature_(u0 * (10.0 / 63 - 2 * power<6>(sin(lat)) * (power<2>(cos(lat)) + 1.0 / 3))),
        rotation_(c.planet_radius * abs(c.rotation_rate) *
                  (1.6 * power<3>(cos(lat)) * (power<2>(sin(lat)) + 2.0 / 3) - pi / 4)) {}

  [[nodiscard]] MELTEMI_INLINE double wind(double eta) const { return jet_ * shape(eta); }

  [[nodiscard]] MELTEMI_INLINE double temperature(double eta) const {
    const double mean = T0 * pow(eta, exponent_) + warming * power<5>(max(0.0, tropopause - eta));
    return mean + 0.75 * eta * pi * u0 / R_ * sin(phase(eta)) * sqrt(cos(phase(eta))) *
                      (2 * shape(eta) * curvature_ + rotation_);
  }

  [[nodiscard]] MELTEMI_INLINE double geopotential(double eta) const {
    // The integral of (1 - s)⁵ / s, from s to 1.
    const double s = min(1.0, eta / tropopause);
    const double aloft = -log(s) - 137.0 / 60 + s * (5 - s * (5 - s * (10.0 / 3 - s * (1.25 - s / 5))));
    const double mean =
        R_ * (T0 * (1 - pow(eta, exponent_)) / exponent_ + warming * power<5>(1.0 * tropopause) * aloft);
    return mean + u0 * shape(eta) * (shape(eta) * curvature_ + rotation_);
  }

  /// The inverse of geopotential(), by Newton's method in ln η.
  [[nodiscard]] MELTEMI_INLINE double eta_at(double target) const {
    double eta = exp(-max(0.0, target) / (R_ * T0));
    for (int iteration = 0; iteration < 8; ++iteration) {
      eta *= exp((geopotential(eta) - target) / (R_ * temperature(eta)));
    }
    return eta;
  }

 private:
  static constexpr double pi = std::numbers::pi;
  static constexpr double u0 = 35, T0 = 288, lapse_rate = 0.005, tropopause = 0.2, warming = 4.8e5;

  MELTEMI_INLINE static double phase(double eta) { return (eta - 0.252) * pi / 2; }
  MELTEMI_INLINE static double shape(double eta) { return pow(cos(phase(eta)), 1.5); }

  double R_, exponent_, jet_, curvature_, rotation_;
};

}  // namespace meltemi::atmosphere::impl
