#pragma once

#include <numbers>

#include <meltemi/core/broadcast/functions.hpp>
#include <meltemi/models/atmosphere/config/parameters.hpp>

// Analytic initial states: functions of longitude, latitude and height, always in double precision.
namespace meltemi::atmosphere::impl {

template <class Real>
struct Weather {
  Real temperature;
  Real pressure;
  UV<Real> wind;
};

/// At rest, at 300 K.
MELTEMI_INLINE Weather<double> isothermal_profile(const Parameters& c, double z) {
  constexpr double T = 300;
  return {T, c.sea_level_pressure * exp(-c.gravity * z / (c.gas_constant * T)), {}};
}

/// At rest, cooling from 290 K to 220 K over about 8 km.
MELTEMI_INLINE Weather<double> decaying_profile(const Parameters& c, bool perturb, double lon, double z) {
  constexpr double T_ground = 290;
  constexpr double cooling = 70;
  constexpr double depth = 8000;
  constexpr double b = cooling / T_ground;
  const double x = z / depth;
  const double t = tanh(x);
  const double scale_height = T_ground * c.gas_constant / c.gravity;
  const double thickness = depth * (x + b * (log1p(-b * t) - log1p(t) + x)) / (1 - b * b);
  const double nudge = perturb && z < 5000 ? 0.1 * sin(lon) : 0;
  return {T_ground - cooling * t + nudge, c.sea_level_pressure * exp(-thickness / scale_height), {}};
}

/// A small vortex at 20°E, 40°N that sets off the baroclinic wave.
MELTEMI_INLINE UV<double> wave_trigger(double lon, double lat, double z) {
  constexpr double pi = std::numbers::pi;
  constexpr double center_lon = pi / 9;
  constexpr double center_lat = 2 * pi / 9;
  constexpr double reach = 1.0 / 6;
  constexpr double top = 15000;
  if (z > top || abs(lat - center_lat) >= reach) return {};
  const double cos_lon = cos(lon - center_lon);
  const double angle = acos(min(1.0, sin(center_lat) * sin(lat) + cos(center_lat) * cos(lat) * cos_lon));
  if (angle == 0 || angle >= reach) return {};
  const double taper = 1 - 3 * power<2>(z / top) + 2 * power<3>(z / top);
  const double phase = pi * angle / (2 * reach);
  const double strength =
      16 / (3 * std::numbers::sqrt3) * taper * power<3>(cos(phase)) * sin(phase) / sin(angle);
  return {strength * (sin(center_lat) * cos(lat) - cos(center_lat) * sin(lat) * cos_lon),
          strength * cos(center_lat) * sin(lon - center_lon)};
}

/// The balanced jets of Ullrich, Melvin, Jablonowski and Staniforth (2014).
MELTEMI_INLINE Weather<double> baroclinic_wave(const Parameters& c, bool deep, bool perturb, double lon,
                                               double lat, double z) {
  constexpr double T_equator = 310;
  constexpr double T_pole = 240;
  constexpr double T_mean = 275;
  constexpr double lapse_rate = 0.005;
  constexpr double B = (T_mean - T_pole) / (T_mean * T_pole);
  constexpr double C = 2.5 * (T_equator - T_pole) / (T_equator * T_pole);
  const double a = c.planet_radius;
  const double r = deep ? 1 + z / a : 1;
  const double axis_distance = r * cos(lat);
  const double s = power<2>(c.gravity * z / (2 * c.gas_constant * T_mean));
  const double bell = exp(-s);
  const double growth = expm1(lapse_rate * z / T_mean);
  const double contrast = B - C * (power<3>(axis_distance) - 0.6 * power<5>(axis_distance));

  const double T = 1 / (r * r * ((1 + growth) / T_mean + contrast * (1 - 2 * s) * bell));
  const double p =
      c.sea_level_pressure * exp(-c.gravity / c.gas_constant * (growth / lapse_rate + contrast * z * bell));
  const double U = 3 * c.gravity / a * C * z * bell * T * (power<2>(axis_distance) - power<4>(axis_distance));
  const double spin = c.rotation_rate * a * axis_distance;
  const UV<double> jet{sqrt(spin * spin + a * axis_distance * U) - spin, 0};
  return {T, p, perturb ? jet + wave_trigger(lon, lat, z) : jet};
}

}  // namespace meltemi::atmosphere::impl
