#pragma once

#include <numbers>

#include <meltemi/models/atmosphere/initial/jablonowski_williamson.hpp>
#include <meltemi/models/atmosphere/initial/weather.hpp>

// Analytic initial states: functions of longitude, latitude and height, always in double precision.
namespace meltemi::atmosphere::impl {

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

// Both baroclinic waves are set off at 20°E, 40°N.
inline constexpr double center_lon = std::numbers::pi / 9;
inline constexpr double center_lat = 2 * std::numbers::pi / 9;

MELTEMI_INLINE double angle_from_center(double lon, double lat) {
  const double center = center_lat;  // a device cannot take the constant by reference
  return acos(min(1.0, sin(center) * sin(lat) + cos(center) * cos(lat) * cos(lon - center_lon)));
}

/// A small vortex there.
MELTEMI_INLINE UV<double> wave_trigger(double lon, double lat, double z) {
  constexpr double pi = std::numbers::pi;
  const double center = center_lat;
  constexpr double reach = 1.0 / 6;
  constexpr double top = 15000;
  if (z > top || abs(lat - center_lat) >= reach) return {};
  const double cos_lon = cos(lon - center_lon);
  const double angle = angle_from_center(lon, lat);
  if (angle == 0 || angle >= reach) return {};
  const double taper = 1 - 3 * power<2>(z / top) + 2 * power<3>(z / top);
  const double phase = pi * angle / (2 * reach);
  const double strength =
      16 / (3 * std::numbers::sqrt3) * taper * power<3>(cos(phase)) * sin(phase) / sin(angle);
  return {strength * (sin(center) * cos(lat) - cos(center) * sin(lat) * cos_lon),
          strength * cos(center) * sin(lon - center_lon)};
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
  const double spin = abs(c.rotation_rate) * a * axis_distance;
  const UV<double> jet{sqrt(spin * spin + a * axis_distance * U) - spin, 0};
  return {T, p, perturb ? jet + wave_trigger(lon, lat, z) : jet};
}

/// The same jets, whose temperature is now the virtual one, under a moist belt around the equator.
MELTEMI_INLINE Weather<double> moistened(const Parameters& c, Weather<double> dry, double lat) {
  const double aloft = (dry.pressure - c.sea_level_pressure) / 34000;
  dry.humidity =
      dry.pressure > 1e4 ? 0.018 * exp(-power<4>(lat / (2 * std::numbers::pi / 9)) - aloft * aloft) : 1e-12;
  dry.temperature /= 1 + 0.608 * dry.humidity;
  return dry;
}

/// Its disturbance is a patch of eastward wind.
MELTEMI_INLINE Weather<double> jablonowski_williamson(const Parameters& c, bool perturb, double lon,
                                                      double lat, double z) {
  const JablonowskiWilliamson jets(c, lat);
  const double eta = jets.eta_at(c.gravity * z);
  const double patch = perturb ? exp(-power<2>(10 * angle_from_center(lon, lat))) : 0;
  return {jets.temperature(eta), JablonowskiWilliamson::surface_pressure * eta, {jets.wind(eta) + patch, 0}};
}

}  // namespace meltemi::atmosphere::impl
