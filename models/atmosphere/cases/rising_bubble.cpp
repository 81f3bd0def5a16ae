#include <meltemi/models/atmosphere/cases/case.hpp>
#include <meltemi/models/atmosphere/cases/profiles.hpp>

namespace meltemi::atmosphere::impl {
namespace {

InitialAir air_at(const Constants& c, bool box, double x, double y, double z) {
  return neutral(c, 300 + 0.5 * cosine_bell((x - 500) / 250, box ? (y - 500) / 250 : 0, (z - 350) / 250), z);
}

}  // namespace

Case rising_bubble() {
  return {.name = "RisingThermalBubbleProfile",
          .suits = Suits::plane_or_box,
          .is_hydrostatic = false,
          .keeps_theta = true,
          .make = [](const driver::Config& /*config*/, const Settings& settings) -> Profile {
            return std::bind_front(air_at, settings.constants, settings.domain.geometry == Geometry::box);
          }};
}

}  // namespace meltemi::atmosphere::impl
