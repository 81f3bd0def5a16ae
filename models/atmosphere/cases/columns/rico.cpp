#include <meltemi/models/atmosphere/cases/columns/column_case.hpp>

namespace meltemi::atmosphere::impl {

CaseAir rico_air() {
  const Piecewise theta({0, 740, 4000}, {297.9, 297.9, 317}),
      humidity({0, 740, 3260, 4000}, {16e-3, 13.8e-3, 2.4e-3, 1.8e-3});
  return {101540, [=](double z) { return theta.extrapolated(z); },
          [=](double z) { return humidity.extrapolated(z); }, [](double z) { return -9.9 + 2e-3 * z; },
          uniform(-3.8)};
}

/// Trade-wind cumulus that rains (van Zanten et al., 2011).
Case rico() {
  const CaseAir air = rico_air();
  return column_case(
      "Rico", 4000, air,
      {.surface = {{.temperature = always(299.8)}},
       .forcing = {{.upward_wind = steady(Piecewise({0, 2260}, {0, -0.005})),
                    .heating = steady([](double z) { return heating_of(-2.5, z); }),
                    .moistening = steady(Piecewise({0, 2980}, {-1e-3 / 86400, 0.3456e-3 / 86400})),
                    .geostrophic_eastward = steady(air.eastward_wind),
                    .geostrophic_northward = steady(air.northward_wind)}},
       .parameters = {{"f_plane_coriolis_frequency", 4.5e-5},
                      {"momentum_roughness_length", 1.5e-4},
                      {"scalar_roughness_length", 1.5e-4}}});
}

}  // namespace meltemi::atmosphere::impl
