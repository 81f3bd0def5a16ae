#include <meltemi/models/atmosphere/cases/case.hpp>
#include <meltemi/models/atmosphere/cases/profiles.hpp>

namespace meltemi::atmosphere::impl {
namespace {

/// At rest, cooling from 290 K to 220 K over about 8 km.
InitialAir air_at(const Constants& c, bool perturb, double lon, double z) {
  constexpr double T_ground = 290;
  constexpr double cooling = 70;
  constexpr double depth = 8000;
  constexpr double b = cooling / T_ground;
  const double x = z / depth;
  const double t = std::tanh(x);
  const double scale_height = T_ground * c.gas_constant / c.gravity;
  const double thickness = depth * (x + b * (std::log1p(-b * t) - std::log1p(t) + x)) / (1 - b * b);
  const double nudge = perturb && z < 5000 ? 0.1 * std::sin(lon) : 0;
  return {T_ground - cooling * t + nudge, c.sea_level_pressure * std::exp(-thickness / scale_height)};
}

}  // namespace

Case decaying_profile() {
  return {.name = "DecayingProfile",
          .has_disturbance = true,
          .make = [](const driver::Config& config, const Settings& settings) -> Profile {
            return [c = settings.constants, perturb = config.flag("perturb_initstate")](
                       double x, double /*y*/, double z) { return air_at(c, perturb, x, z); };
          }};
}

}  // namespace meltemi::atmosphere::impl
