#include <meltemi/models/atmosphere/cases/case.hpp>
#include <meltemi/models/atmosphere/cases/profiles.hpp>

namespace meltemi::atmosphere::impl {
namespace {

/// ClimaAtmos's variant of Straka's case, a lower bubble of potential temperature.
InitialAir air_at(const Constants& c, bool box, double x, double y, double z) {
  return neutral(
      c, 300 - 15 * cosine_bell((x - 25600) / 4000, box ? (y - 3200) / 2000 : 0, (z - 2000) / 2000), z);
}

}  // namespace

Case density_current() {
  return {.name = "DryDensityCurrentProfile",
          .suits = Suits::plane_or_box,
          .is_hydrostatic = false,
          .keeps_theta = true,
          .make = [](const driver::Config& /*config*/, const Settings& settings) -> Profile {
            return std::bind_front(air_at, settings.constants, settings.domain.geometry == Geometry::box);
          }};
}

}  // namespace meltemi::atmosphere::impl
