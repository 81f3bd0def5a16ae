#pragma once

#include <numbers>

#include <meltemi/core/broadcast/functions.hpp>

namespace meltemi::atmosphere::impl {

template <class Real>
inline constexpr Real von_karman = Real(0.4);

// The functions of ζ = z / L are those of Gryanik et al. (2020) in stable air, and of Businger et al. (1971)
// otherwise.

/// The wind's shear, over that in neutral air.
template <class Real>
MELTEMI_INLINE Real shear_factor(Real zeta) {
  if (zeta <= 0) return 1 / sqrt(sqrt(1 - 15 * zeta));
  const Real root = cbrt(1 + Real(0.3) * zeta);
  return 1 + 5 * zeta / (root * root);
}

template <class Real>
MELTEMI_INLINE Real correction_of_wind(Real zeta) {
  if (zeta > 0) return -50 * expm1(log1p(Real(0.3) * zeta) / 3);
  const Real x = sqrt(sqrt(1 - 15 * zeta));
  return log((1 + x) * (1 + x) * (1 + x * x) / 8) - 2 * atan(x) + Real(std::numbers::pi / 2);
}

template <class Real>
MELTEMI_INLINE Real correction_of_heat(Real zeta) {
  return zeta > 0 ? Real(-12.5) * log1p(Real(0.4) * zeta) : 2 * log((1 + sqrt(1 - 9 * zeta)) / 2);
}

/// In m/s: times a contrast between the ground and the air, each gives a flux over the density.
template <class Real>
struct ExchangeSpeeds {
  Real momentum, heat;
  Real wind;  ///< With gusts.
};

/// Monin-Obukhov similarity between the ground and one height.
template <class Real>
class Similarity {
 public:
  struct Conditions {
    Real height, roughness, heat_roughness;
    Real wind, least_wind;
    Real gustiness;         ///< Gusts are this times the convective velocity,
    Real convective_depth;  ///< which has this depth.
  };

  MELTEMI_INLINE explicit Similarity(const Conditions& given)
      : given_(given),
        of_wind_(min(given.roughness / given.height, Real(0.5))),
        of_heat_(min(given.heat_roughness / given.height, Real(0.5))) {}

  /// `buoyancy` is that of the air, less that of air on the ground.
  [[nodiscard]] MELTEMI_INLINE ExchangeSpeeds<Real> for_contrast(Real buoyancy) const {
    ExchangeSpeeds<Real> speeds = at(0, wind_with(0));
    if (abs(buoyancy) < Real(1e-15)) return speeds;
    // The logarithm of the Richardson number is nearly linear in that of ζ, which suits the secant method.
    Real log_zeta = 0, step = 0, earlier = 0, slope = 1;
    for (int turn = 0; turn < 20; ++turn) {
      const Real wind = wind_with(-speeds.heat * buoyancy);
      speeds = at(copysign(exp(log_zeta), buoyancy), wind);
      const Real log_richardson =
          log_zeta + log(speeds.momentum / speeds.heat * sqrt(speeds.momentum / wind) / k);
      if (abs(step) > Real(1e-3)) slope = min(max((log_richardson - earlier) / step, Real(0.2)), Real(1.5));
      earlier = log_richardson;
      const Real wanted = log(abs(buoyancy) * given_.height / (wind * wind));
      step = min(log_zeta + (wanted - log_richardson) / slope, log(Real(most_zeta))) - log_zeta;
      if (turn > 0 && abs(step) < Real(1e-5) &&
          abs(wind_with(-speeds.heat * buoyancy) - wind) < Real(1e-5) * wind)
        break;
      log_zeta += step;
    }
    return speeds;
  }

  /// With a given upward flux of buoyancy. Where the wind is too weak to carry a downward one, ζ stops at 1.
  [[nodiscard]] MELTEMI_INLINE ExchangeSpeeds<Real> for_flux(Real buoyancy_flux) const {
    const Real wind = wind_with(buoyancy_flux);
    ExchangeSpeeds<Real> speeds = at(0, wind);
    Real zeta = 0;
    for (int turn = 0; turn < 12; ++turn) {
      const Real friction = sqrt(speeds.momentum * wind);
      const Real next =
          min(max(-k * given_.height * buoyancy_flux / (friction * friction * friction), Real(-most_zeta)),
              Real(1));
      zeta = turn == 0 || next >= 0 ? next : -sqrt(zeta * next);
      speeds = at(zeta, wind);
    }
    return speeds;
  }

 private:
  static constexpr Real k = von_karman<Real>;
  static constexpr int most_zeta = 100;

  [[nodiscard]] MELTEMI_INLINE Real wind_with(Real buoyancy_flux) const {
    const Real gusts =
        buoyancy_flux > 0 ? given_.gustiness * cbrt(buoyancy_flux * given_.convective_depth) : 0;
    return max(sqrt(given_.wind * given_.wind + gusts * gusts), max(given_.least_wind, Real(1e-3)));
  }

  [[nodiscard]] MELTEMI_INLINE ExchangeSpeeds<Real> at(Real zeta, Real wind) const {
    constexpr Real prandtl = 0.98;
    const Real of_wind = correction_of_wind(zeta * of_wind_) - correction_of_wind(zeta) - log(of_wind_);
    const Real of_heat =
        prandtl * (correction_of_heat(zeta * of_heat_) - correction_of_heat(zeta) - log(of_heat_));
    return {k * k * wind / (of_wind * of_wind), k * k * wind / (of_wind * of_heat), wind};
  }

  Conditions given_;
  Real of_wind_, of_heat_;  // Roughness lengths, over the height.
};

}  // namespace meltemi::atmosphere::impl
