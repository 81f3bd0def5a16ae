#include <meltemi/models/atmosphere/cases/case.hpp>
#include <meltemi/models/atmosphere/cases/profiles.hpp>

namespace meltemi::atmosphere::impl {
namespace {

/// At rest, at 300 K.
InitialAir air_at(const Constants& c, double z) {
  constexpr double T = 300;
  return {T, c.sea_level_pressure * std::exp(-c.gravity * z / (c.gas_constant * T))};
}

}  // namespace

Case isothermal_profile() {
  return {.name = "IsothermalProfile",
          .make = [](const driver::Config& /*config*/, const Settings& settings) -> Profile {
            return [c = settings.constants](double /*x*/, double /*y*/, double z) { return air_at(c, z); };
          }};
}

}  // namespace meltemi::atmosphere::impl
