#pragma once

#include <string>

#include <meltemi/models/atmosphere/physics/physics.hpp>

namespace meltemi::atmosphere::impl {

enum class Quantity : std::uint8_t {
  temperature,
  potential_temperature,
  pressure,
  density,
  eastward_wind,
  northward_wind,
  upward_wind,
  kinetic_energy,
  vorticity,
  height,
  enthalpy,
  static_energy,
  total_energy,
  surface_pressure,
  ground_height,
  ground_temperature,
  surface_heat_flux,
  shortwave_down,
  shortwave_up,
  longwave_down,
  longwave_up,
};

/// Where a quantity is reported. `bottom` and `top` are faces for a flux; otherwise `bottom` is the lowest
/// centre.
enum class Extent : std::uint8_t { centers, bottom, top, total };

struct Diagnostic {
  Quantity quantity;
  Extent extent;
};

/// Throws InputError for an unknown name.
Diagnostic diagnostic_named(const std::string& short_name);

/// Fills `values` with a diagnostic of the state y. One at the bottom or the top is given on all levels.
template <class Grid>
void diagnose(const CenterField<typename Grid::Real, Grid>& values, Diagnostic diagnostic,
              const State<Grid>& y, const Physics<Grid>& physics, const Parameters& parameters);

}  // namespace meltemi::atmosphere::impl
