#pragma once

#include <numbers>

#include <meltemi/models/atmosphere/config/parameters.hpp>
#include <meltemi/models/atmosphere/initial/weather.hpp>

// Analytic initial states for boxes and planes, always in double precision.
namespace meltemi::atmosphere::impl {

inline constexpr double buoyancy_frequency = 0.01;
inline constexpr double mountain_wind = 10;

/// Air of constant buoyancy frequency, isothermal above the height where it reaches 100 K.
MELTEMI_INLINE Weather<double> stratified(const Parameters& c, double T_ground, double p_ground, double z) {
  const double growth = buoyancy_frequency * buoyancy_frequency / c.gravity;
  const double alpha = c.gravity / (c.heat_capacity * T_ground * growth);
  const double coldest = alpha > 1 ? log((alpha - 100 / T_ground) / (alpha - 1)) / growth : z;
  const double below = min(z, coldest);
  const double exner = 1 + alpha * expm1(-growth * below);
  const double T = T_ground * exp(growth * below) * exner;
  return {T, p_ground * pow(exner, c.heat_capacity / c.gas_constant) *
                 exp(-c.gravity * (z - below) / (c.gas_constant * T))};
}

MELTEMI_INLINE Weather<double> constant_buoyancy_frequency(const Parameters& c, double z) {
  Weather<double> weather = stratified(c, 288, c.sea_level_pressure, z);
  weather.wind = {mountain_wind, 0};
  return weather;
}

/// The warm line of Skamarock and Klemp (1994), in a channel 10 km deep.
MELTEMI_INLINE Weather<double> inertia_gravity_wave(const Parameters& c, double x, double z) {
  Weather<double> weather = stratified(c, 300, c.reference_pressure, z);
  const double exner = pow(weather.pressure / c.reference_pressure, c.gas_constant / c.heat_capacity);
  weather.wind = {20, 0};
  weather.warming = exner * 0.01 * sin(std::numbers::pi * z / 10e3) / (1 + power<2>((x - 100e3) / 5e3));
  return weather;
}

/// As in a column whose potential temperature is `theta` throughout.
MELTEMI_INLINE Weather<double> neutral(const Parameters& c, double theta, double z) {
  const double exner = 1 - c.gravity * z / (c.heat_capacity * theta);
  return {theta * exner, c.reference_pressure * pow(exner, c.heat_capacity / c.gas_constant)};
}

/// 1 at the centre, falling to 0 at a distance of 1.
MELTEMI_INLINE double cosine_bell(double a, double b, double c) {
  return 0.5 * (1 + cos(std::numbers::pi * min(1.0, sqrt(a * a + b * b + c * c))));
}

/// The cold bubble of Straka et al. (1993), which is one of temperature and leaves the pressure alone.
MELTEMI_INLINE Weather<double> straka(const Parameters& c, double x, double z) {
  Weather<double> weather = neutral(c, 300, z);
  weather.warming = -15 * cosine_bell((x - 25600) / 4000, 0, (z - 3000) / 2000);
  return weather;
}

/// ClimaAtmos's variant, a lower bubble of potential temperature.
MELTEMI_INLINE Weather<double> density_current(const Parameters& c, bool box, double x, double y, double z) {
  return neutral(
      c, 300 - 15 * cosine_bell((x - 25600) / 4000, box ? (y - 3200) / 2000 : 0, (z - 2000) / 2000), z);
}

MELTEMI_INLINE Weather<double> rising_bubble(const Parameters& c, bool box, double x, double y, double z) {
  return neutral(c, 300 + 0.5 * cosine_bell((x - 500) / 250, box ? (y - 500) / 250 : 0, (z - 350) / 250), z);
}

}  // namespace meltemi::atmosphere::impl
