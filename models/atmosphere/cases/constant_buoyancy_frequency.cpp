#include <meltemi/models/atmosphere/cases/case.hpp>
#include <meltemi/models/atmosphere/cases/profiles.hpp>

namespace meltemi::atmosphere::impl {

Case constant_buoyancy_frequency() {
  return {.name = "ConstantBuoyancyFrequencyProfile",
          .suits = Suits::not_sphere,
          .make = [](const driver::Config& /*config*/, const Settings& settings) -> Profile {
            return [c = settings.constants](double /*x*/, double /*y*/, double z) {
              return mountain_flow(c, z);
            };
          }};
}

}  // namespace meltemi::atmosphere::impl
