#pragma once

#include <numbers>

#include <meltemi/core/values/vector.hpp>
#include <meltemi/models/shallow_water/settings.hpp>

// Cases 2, 5 and 6 of Williamson et al. (1992), and the jet of Galewsky et al. (2004).
namespace meltemi::shallow_water::impl {

/// All that a case gives at one place.
template <class Real>
struct Start {
  Real surface;  ///< The height of the free surface.
  Real ground;
  Real coriolis;
  UV<Real> wind;
};

inline constexpr double pi = std::numbers::pi;

/// Solid-body rotation in geostrophic balance; `speed` and `surface` are those on its equator.
MELTEMI_INLINE Start<double> zonal_flow(const Settings& s, double speed, double surface, double lon,
                                        double lat) {
  using Kokkos::cos, Kokkos::sin;
  const double sine = sin(lat) * cos(s.tilt) - cos(lon) * cos(lat) * sin(s.tilt);
  return {surface - (s.radius * s.rotation_rate * speed + speed * speed / 2) * sine * sine / s.gravity,
          0,
          2 * s.rotation_rate * sine,
          {speed * (cos(lat) * cos(s.tilt) + cos(lon) * sin(lat) * sin(s.tilt)),
           -speed * sin(lon) * sin(s.tilt)}};
}

MELTEMI_INLINE Start<double> steady_flow(const Settings& s, double lon, double lat) {
  return zonal_flow(s, 2 * pi * s.radius / (12 * 86400), 29400 / s.gravity, lon, lat);
}

MELTEMI_INLINE Start<double> mountain(const Settings& s, double lon, double lat) {
  Start<double> start = zonal_flow(s, 20, 5960, lon, lat);
  const double distance = Kokkos::hypot(lon + pi / 2, lat - pi / 6);
  start.ground = 2000 * Kokkos::fmax(0.0, 1 - distance / (pi / 9));
  return start;
}

MELTEMI_INLINE Start<double> rossby_haurwitz_wave(const Settings& s, double lon, double lat) {
  using Kokkos::cos, Kokkos::sin;
  constexpr double R = 4, omega = 7.848e-6, K = omega;
  const double a = s.radius, spin = s.rotation_rate;
  const double c = cos(lat), c2 = c * c, c3 = c2 * c, c4 = c2 * c2, sine = sin(lat);
  const double A = omega * (2 * spin + omega) * c2 / 2 +
                   K * K * c3 * c3 * ((R + 1) * c4 + (2 * R * R - R - 2) * c2 - 2 * R * R) / 4;
  const double B =
      2 * (spin + omega) * K * c4 * (R * R + 2 * R + 2 - (R + 1) * (R + 1) * c2) / ((R + 1) * (R + 2));
  const double C = K * K * c4 * c4 * ((R + 1) * c2 - R - 2) / 4;
  return {8000 + a * a * (A + B * cos(R * lon) + C * cos(2 * R * lon)) / s.gravity,
          0,
          2 * spin * sine,
          {a * omega * c + a * K * c3 * (R * sine * sine - c2) * cos(R * lon),
           -a * K * R * c3 * sine * sin(R * lon)}};
}

inline constexpr double jet_south = pi / 7;
inline constexpr double jet_north = pi / 2 - jet_south;

MELTEMI_INLINE double jet_speed(double lat) {
  if (lat <= jet_south || lat >= jet_north) return 0;
  constexpr double width = jet_north - jet_south;
  return 80 * Kokkos::exp(1 / ((lat - jet_south) * (lat - jet_north)) + 4 / (width * width));
}

/// The fall of the geopotential across the jet, from the south up to a latitude, by Simpson's rule.
MELTEMI_INLINE double fall_across_jet(const Settings& s, double lat) {
  if (lat <= jet_south) return 0;
  constexpr int intervals = 512;
  const double step = ((lat < jet_north ? lat : jet_north) - jet_south) / intervals;
  double sum = 0;
  for (int k = 1; k <= intervals; ++k) {
    const double at = jet_south + k * step;
    const double u = jet_speed(at);
    const double weight = k == intervals ? 1 : 2 + 2 * (k % 2);
    sum += weight * u * (2 * s.rotation_rate * s.radius * Kokkos::sin(at) + u * Kokkos::tan(at));
  }
  return sum * step / 3;
}

MELTEMI_INLINE Start<double> jet(const Settings& s, double lon, double lat) {
  const double east = 3 * lon, north = 15 * (lat - pi / 4);
  const double bump = s.perturb ? 120 * Kokkos::cos(lat) * Kokkos::exp(-east * east - north * north) : 0;
  return {10158.18617 - fall_across_jet(s, lat) / s.gravity + bump,
          0,
          2 * s.rotation_rate * Kokkos::sin(lat),
          {jet_speed(lat), 0}};
}

/// The chosen case, worked out in double precision.
template <class Real>
struct InitialFlow {
  Settings settings;

  MELTEMI_INLINE Start<Real> operator()(double lon, double lat) const {
    const Start<double> start = settings.kind == Case::steady_flow ? steady_flow(settings, lon, lat)
                                : settings.kind == Case::mountain  ? mountain(settings, lon, lat)
                                : settings.kind == Case::jet       ? jet(settings, lon, lat)
                                                                   : rossby_haurwitz_wave(settings, lon, lat);
    return {Real(start.surface),
            Real(start.ground),
            Real(start.coriolis),
            {Real(start.wind[0]), Real(start.wind[1])}};
  }
};

}  // namespace meltemi::shallow_water::impl
