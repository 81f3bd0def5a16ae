#include <algorithm>
#include <cmath>

#include <meltemi/models/atmosphere/cases/case.hpp>

namespace meltemi::atmosphere::impl {
namespace {

/// The tropical air at rest from which RCEMIP starts (Wing et al., 2018), with the protocol's sun, sea and
/// gases.
Case rcemip(int sea_temperature, double surface_humidity) {
  const auto air_at = [=](const Constants& c, bool is_moist, double z) {
    constexpr double tropopause = 15000, lapse_rate = 0.0067;
    const double below = std::min(z, tropopause),
                 on_ground = sea_temperature * (1 + 0.608 * surface_humidity);
    const double T_virtual = on_ground - lapse_rate * below;
    const double p = 101480 * std::pow(T_virtual / on_ground, c.gravity / (c.gas_constant * lapse_rate)) *
                     std::exp(-c.gravity * (z - below) / (c.gas_constant * T_virtual));
    const double q = z > tropopause ? 1e-14 : surface_humidity * std::exp(-z / 4000 - std::pow(z / 7500, 2));
    return InitialAir{
        .temperature = T_virtual / (1 + 0.608 * q), .pressure = p, .humidity = is_moist ? q : 0};
  };
  return {.name = "RCEMIPIIProfile_" + std::to_string(sea_temperature),
          .scenario =
              [=](driver::Config& config) {
                if (!config.text("rad").empty()) prefer(config, "insolation", "rcemipii");
                return Scenario{.parameters = {{"SST_mean", sea_temperature},
                                               {"idealized_ocean_albedo", 0.07},
                                               {"momentum_roughness_length", 1.5e-4},
                                               {"scalar_roughness_length", 1.5e-4},
                                               {"angular_velocity_planet_rotation", 0},
                                               {"CO2_fixed_value", 348e-6},
                                               {"CH4_fixed_value", 1650e-9},
                                               {"N2O_fixed_value", 306e-9},
                                               {"CFC11_fixed_value", 0},
                                               {"CFC12_fixed_value", 0},
                                               {"CFC22_fixed_value", 0},
                                               {"CCL4_fixed_value", 0}}};
              },
          .make = [=](const driver::Config& /*config*/, const Settings& settings) -> Profile {
            return [=, c = settings.constants, is_moist = settings.moisture.has_value()](
                       double /*x*/, double /*y*/, double z) { return air_at(c, is_moist, z); };
          }};
}

}  // namespace

Case rcemip_295() { return rcemip(295, 12e-3); }
Case rcemip_300() { return rcemip(300, 18.65e-3); }
Case rcemip_305() { return rcemip(305, 24e-3); }

}  // namespace meltemi::atmosphere::impl
