#include <cmath>

#include <meltemi/models/atmosphere/cases/columns/column_case.hpp>

namespace meltemi::atmosphere::impl {
namespace {

/// Nocturnal stratocumulus, which its own radiation drives. The geostrophic wind is the initial one.
Case dycoms(const std::string& name, const CaseAir& air, double sensible_heat, double latent_heat) {
  Case made = column_case(name, 1500, air,
                          {.surface = {{.temperature = always(292.5),
                                        .heat = {always(sensible_heat)},
                                        .water = {always(latent_heat)},
                                        .friction_velocity = always(0.25)}},
                           .forcing = {{.upward_wind = steady([](double z) { return -3.75e-6 * z; }),
                                        .geostrophic_eastward = steady(air.eastward_wind),
                                        .geostrophic_northward = steady(air.northward_wind)}},
                           .parameters = {{"f_plane_coriolis_frequency", 7.62e-5}}});
  made.scenario = [rest = made.scenario](driver::Config& config) {
    prefer(config, "rad", "DYCOMS");
    return rest(config);
  };
  return made;
}

}  // namespace

/// Stevens et al. (2005).
Case dycoms_rf01() {
  constexpr double inversion = 840;
  return dycoms("DYCOMS_RF01",
                {101780, [](double z) { return z <= inversion ? 289 : 297.5 + std::cbrt(z - inversion); },
                 [](double z) { return z <= inversion ? 9e-3 : 1.5e-3; }, uniform(7), uniform(-5.5)},
                15, 115);
}

/// Ackerman et al. (2009), with drizzle.
Case dycoms_rf02() {
  constexpr double inversion = 795;
  return dycoms(
      "DYCOMS_RF02",
      {101780, [](double z) { return z <= inversion ? 288.3 : 295 + std::cbrt(z - inversion); },
       [](double z) { return z <= inversion ? 9.45e-3 : 5e-3 + 3e-3 * std::expm1((inversion - z) / 500); },
       [](double z) { return 3 + 4.3e-3 * z; }, [](double z) { return -9 + 5.6e-3 * z; }},
      16, 93);
}

}  // namespace meltemi::atmosphere::impl
