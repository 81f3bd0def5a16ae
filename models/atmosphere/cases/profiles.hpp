#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>

#include <meltemi/models/atmosphere/cases/initial_air.hpp>
#include <meltemi/models/atmosphere/domain/power.hpp>
#include <meltemi/models/atmosphere/thermodynamics/constants.hpp>

// What several initial states share.
namespace meltemi::atmosphere::impl {

inline constexpr double buoyancy_frequency = 0.01;
inline constexpr double mountain_wind = 10;

/// Air of constant buoyancy frequency, isothermal above the height where it reaches 100 K.
inline InitialAir stratified(const Constants& c, double T_ground, double p_ground, double z) {
  const double growth = buoyancy_frequency * buoyancy_frequency / c.gravity;
  const double alpha = c.gravity / (c.heat_capacity * T_ground * growth);
  const double coldest = alpha > 1 ? std::log((alpha - 100 / T_ground) / (alpha - 1)) / growth : z;
  const double below = std::min(z, coldest);
  const double exner = 1 + alpha * std::expm1(-growth * below);
  const double T = T_ground * std::exp(growth * below) * exner;
  return {T, p_ground * std::pow(exner, c.heat_capacity / c.gas_constant) *
                 std::exp(-c.gravity * (z - below) / (c.gas_constant * T))};
}

inline InitialAir mountain_flow(const Constants& c, double z) {
  InitialAir air = stratified(c, 288, c.sea_level_pressure, z);
  air.eastward_wind = mountain_wind;
  return air;
}

/// As in a column whose potential temperature is `theta` throughout.
inline InitialAir neutral(const Constants& c, double theta, double z) {
  const double exner = 1 - c.gravity * z / (c.heat_capacity * theta);
  return {theta * exner, c.reference_pressure * std::pow(exner, c.heat_capacity / c.gas_constant)};
}

/// 1 at the centre, falling to 0 at a distance of 1.
inline double cosine_bell(double a, double b, double c) {
  return 0.5 * (1 + std::cos(std::numbers::pi * std::min(1.0, std::sqrt(a * a + b * b + c * c))));
}

// Both baroclinic waves are set off at 20°E, 40°N.
inline constexpr double center_lon = std::numbers::pi / 9;
inline constexpr double center_lat = 2 * std::numbers::pi / 9;

inline double angle_from_center(double lon, double lat) {
  return std::acos(std::min(1.0, std::sin(center_lat) * std::sin(lat) +
                                     std::cos(center_lat) * std::cos(lat) * std::cos(lon - center_lon)));
}

}  // namespace meltemi::atmosphere::impl
