#pragma once

#include <meltemi/models/atmosphere/process/setup.hpp>

namespace meltemi::atmosphere::impl {

inline std::vector<Output> precipitation_variables() {
  return {
      {{"pr", "Upward flux of precipitation, so negative", "", "kg m-2 s-1"},
       On::surface,
       Written::averaged_often},
      {{"prra", "Upward flux of rain, so negative", "", "kg m-2 s-1"}, On::surface, Written::averaged_often},
      {{"prsn", "Upward flux of snow, so negative", "", "kg m-2 s-1"}, On::surface, Written::averaged_often}};
}

/// Gives those variables from the upward fluxes of a scheme, and of deep convection.
template <class Grid>
void output_precipitation(Setup<Grid>& setup, const SurfaceField<typename Grid::Real, Grid>& water,
                          const SurfaceField<typename Grid::Real, Grid>& snow) {
  const auto output = [&](const char* name, double of_water, double of_snow) {
    setup.output_surface(name, [=](const auto& values, const Air<Grid>& air) {
      const Showers<Grid>& showers = air.slots.showers;
      assign(values, of_water * (water + or_zero(showers.water)) + of_snow * (snow + or_zero(showers.snow)));
    });
  };
  output("pr", 1, 0);
  output("prra", 1, -1);
  output("prsn", 0, 1);
}

}  // namespace meltemi::atmosphere::impl
