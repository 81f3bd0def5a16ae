#include <meltemi/models/atmosphere/cases/case.hpp>
#include <meltemi/models/atmosphere/cases/profiles.hpp>

namespace meltemi::atmosphere::impl {
namespace {

/// The warm line of Skamarock and Klemp (1994), in a channel 10 km deep.
InitialAir air_at(const Constants& c, double x, double z) {
  InitialAir air = stratified(c, 300, c.reference_pressure, z);
  const double exner = std::pow(air.pressure / c.reference_pressure, c.gas_constant / c.heat_capacity);
  air.eastward_wind = 20;
  air.warming = exner * 0.01 * std::sin(std::numbers::pi * z / 10e3) / (1 + to_the<2>((x - 100e3) / 5e3));
  return air;
}

}  // namespace

Case inertia_gravity_wave() {
  return {.name = "InertiaGravityWave",
          .suits = Suits::plane_or_box,
          .keeps_theta = true,
          .make = [](const driver::Config& /*config*/, const Settings& settings) -> Profile {
            return [c = settings.constants](double x, double /*y*/, double z) { return air_at(c, x, z); };
          }};
}

}  // namespace meltemi::atmosphere::impl
