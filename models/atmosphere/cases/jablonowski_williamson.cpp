#include <meltemi/models/atmosphere/cases/case.hpp>
#include <meltemi/models/atmosphere/cases/profiles.hpp>
#include <meltemi/models/atmosphere/domain/jablonowski_williamson_jets.hpp>

namespace meltemi::atmosphere::impl {
namespace {

/// Its disturbance is a patch of eastward wind.
InitialAir air_at(const Constants& c, bool perturb, double lon, double lat, double z) {
  const JablonowskiWilliamson jets(c, lat);
  const double eta = jets.eta_at(c.gravity * z);
  const double patch = perturb ? std::exp(-to_the<2>(10 * angle_from_center(lon, lat))) : 0;
  return {jets.temperature(eta), JablonowskiWilliamson::surface_pressure * eta, jets.wind(eta) + patch};
}

void check(driver::Config& config, const Settings& settings) {
  const Domain& domain = settings.domain;
  if (domain.is_sphere() &&
      (domain.deep_atmosphere || domain.terrain.shape != Topography::jablonowski_williamson))
    config.reject("initial_condition", "needs deep_atmosphere: false and topography: JablonowskiWilliamson");
}

}  // namespace

Case jablonowski_williamson() {
  return {.name = "JablonowskiWilliamson",
          .suits = Suits::sphere,
          .has_disturbance = true,
          .check = check,
          .make = [](const driver::Config& config, const Settings& settings) -> Profile {
            return std::bind_front(air_at, settings.constants, config.flag("perturb_initstate"));
          }};
}

}  // namespace meltemi::atmosphere::impl
