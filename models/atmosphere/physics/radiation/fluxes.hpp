#pragma once

#include <meltemi/models/atmosphere/process/setup.hpp>

// What the schemes of radiation share.
namespace meltemi::atmosphere::impl {

/// In W/m² of the planet's surface.
template <class Grid>
struct RadiativeFluxes {
  FaceField<typename Grid::Real, Grid> longwave_up, longwave_down, shortwave_up, shortwave_down;
  /// W/m³. In thin air the convergence of those fluxes would be lost in their rounding.
  CenterField<typename Grid::Real, Grid> heating;
};

std::vector<Storage> radiation_fields();
std::vector<Output> radiation_variables();

/// Takes those fields, and gives those variables. Every `interval` it calls `find`, whose heating then holds.
template <class Grid>
void set_up_radiation(Setup<Grid>& setup, driver::Duration interval,
                      const std::function<void(const RadiativeFluxes<Grid>&, const Air<Grid>&)>& find);

}  // namespace meltemi::atmosphere::impl
