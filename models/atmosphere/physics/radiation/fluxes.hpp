#pragma once

#include <meltemi/models/atmosphere/physics/radiation/sunlight.hpp>

// What the schemes of radiation share.
namespace meltemi::atmosphere::impl {

/// In W/m² of the planet's surface.
template <class Grid>
struct RadiativeFluxes {
  FaceField<typename Grid::Real, Grid> longwave_up, longwave_down, shortwave_up, shortwave_down;
  /// W/m³. In thin air the convergence of those fluxes would be lost in their rounding.
  CenterField<typename Grid::Real, Grid> heating;
};

/// Adds to a scheme the keys, parameters, fields and variables that all have.
Process with_shared_parts(Process scheme);

/// The time for which results are held: whole steps.
inline double held_for(driver::Duration interval, driver::Duration dt) {
  return driver::seconds((interval + dt - driver::Duration(1)) / dt * dt);
}

template <class Grid>
using FindRadiation = std::function<void(const RadiativeFluxes<Grid>&, const Air<Grid>&,
                                         const SurfaceField<Sun<typename Grid::Real>, Grid>&)>;

/// Takes those fields, and gives those variables. Every `interval` it calls `find`, whose heating then holds.
template <class Grid>
void set_up_radiation(Setup<Grid>& setup, driver::Duration interval, const FindRadiation<Grid>& find);

}  // namespace meltemi::atmosphere::impl
