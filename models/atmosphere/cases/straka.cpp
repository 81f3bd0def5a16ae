#include <meltemi/models/atmosphere/cases/case.hpp>
#include <meltemi/models/atmosphere/cases/profiles.hpp>

namespace meltemi::atmosphere::impl {
namespace {

/// The cold bubble of Straka et al. (1993), which is one of temperature and leaves the pressure alone.
InitialAir air_at(const Constants& c, double x, double z) {
  InitialAir air = neutral(c, 300, z);
  air.warming = -15 * cosine_bell((x - 25600) / 4000, 0, (z - 3000) / 2000);
  return air;
}

}  // namespace

Case straka() {
  return {.name = "StrakaDensityCurrent",
          .suits = Suits::plane_or_box,
          .keeps_theta = true,
          .make = [](const driver::Config& /*config*/, const Settings& settings) -> Profile {
            return [c = settings.constants](double x, double /*y*/, double z) { return air_at(c, x, z); };
          }};
}

}  // namespace meltemi::atmosphere::impl
