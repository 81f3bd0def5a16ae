#pragma once

#include <algorithm>
#include <cmath>

#include <meltemi/models/atmosphere/thermodynamics/constants.hpp>

// For the readers of soundings and reanalyses, which have no kernels.
namespace meltemi::atmosphere::impl {

/// Over liquid water, to which observations refer at any temperature.
inline double saturation_pressure(double temperature, const Constants& c) {
  const double capacity = c.vapor_heat_capacity - c.liquid_heat_capacity;
  const double heat = c.vaporization_heat - capacity * c.energy_zero_temperature;
  return c.triple_pressure * std::pow(temperature / c.triple_temperature, capacity / c.vapor_gas_constant) *
         std::exp(heat / c.vapor_gas_constant * (1 / c.triple_temperature - 1 / temperature));
}

inline double specific_humidity(double vapor_pressure, double pressure, const Constants& c) {
  const double vapor = std::min(vapor_pressure, pressure);
  return vapor / (vapor + (pressure - vapor) * c.vapor_gas_constant / c.gas_constant);
}

}  // namespace meltemi::atmosphere::impl
