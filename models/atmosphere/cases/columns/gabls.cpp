#include <algorithm>

#include <meltemi/models/atmosphere/cases/columns/column_case.hpp>

namespace meltemi::atmosphere::impl {

/// GABLS1 (Beare et al., 2006): a stable boundary layer over ground that cools.
Case gabls() {
  const CaseAir air{.surface_pressure = 1e5,
                    .theta = [](double z) { return 265 + 0.01 * std::max(z - 100, 0.0); },
                    .eastward_wind = uniform(8)};
  return column_case(
      "GABLS", 400, air,
      {.surface = {{.temperature = [](double t) { return 265 - 0.25 * t / 3600; }, .wetness = always(0)}},
       .forcing = {{.geostrophic_eastward = steady(air.eastward_wind)}},
       .parameters = {{"f_plane_coriolis_frequency", 1.39e-4},
                      {"momentum_roughness_length", 0.1},
                      {"scalar_roughness_length", 0.1}}});
}

}  // namespace meltemi::atmosphere::impl
