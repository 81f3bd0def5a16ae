#include <meltemi/models/atmosphere/config/climaatmos_keys.hpp>
#include <meltemi/models/atmosphere/physics/surface/exchange.hpp>
#include <meltemi/models/atmosphere/physics/surface/ground_air.hpp>
#include <meltemi/models/atmosphere/physics/surface/sea.hpp>
#include <meltemi/models/atmosphere/physics/surface/similarity.hpp>
#include <meltemi/models/atmosphere/process/scenario.hpp>
#include <meltemi/models/atmosphere/process/setup.hpp>

namespace meltemi::atmosphere::impl {
namespace {

template <class Real>
struct LayerParameters {
  Real least_wind;
  Real coefficient;  ///< Or with similarity, the roughness length of the wind.
  Real heat_roughness, gustiness, convective_depth, shower_gustiness;
};

/// What a scenario prescribes at one time.
template <class Real>
struct Given {
  struct Flux {
    bool is_given = false, is_kinematic = false;
    Real upward = 0;
  };
  Flux heat{}, water{};
  Real wetness = 1;
  Real friction_velocity = -1;  ///< Negative if it is left open.
};

template <class Real>
Given<Real> given_at(const Scenario::Surface& surface, double t) {
  const auto flux = [&](const Scenario::Flux& series) -> typename Given<Real>::Flux {
    if (!series.upward) return {};
    return {true, series.is_kinematic, Real(series.upward(t))};
  };
  return {flux(surface.heat), flux(surface.water), Real(surface.wetness ? surface.wetness(t) : 1),
          Real(surface.friction_velocity ? surface.friction_velocity(t) : -1)};
}

template <class Real>
struct LayerOfColumn {
  DryAir<Real> air;
  Water<Real> water;
  bool is_moist, has_similarity;
  Given<Real> given;

  MELTEMI_OUT_OF_LINE SurfaceLayer<Real> operator()(LayerParameters<Real> p, const Cover<Real>& cover,
                                                    Real rho, Real T, Real T_virtual, Real vapor,
                                                    Real condensate, Real wind, Real showers, Real z,
                                                    Real T_ground) const {
    const auto ground_density = [&](Real virtual_factor) {
      return density_below(air, rho, T_virtual, z, virtual_factor * T_ground);
    };
    if (has_similarity && cover.fraction > 0) {
      const Real roughness = min(cover.roughness, z / 10);
      p.coefficient *= pow(roughness / p.coefficient, cover.fraction);
      p.heat_roughness *= pow(roughness / 10 / p.heat_roughness, cover.fraction);
    }
    const Real liquid = T_ground < water.T0 ? 1 - cover.fraction : 1;
    SurfaceLayer<Real> layer{};
    layer.humidity = is_moist ? water.saturation(T_ground, ground_density(T_virtual / T), liquid) : 0;
    layer.density = ground_density(water.virtual_factor(layer.humidity, Real(0)));
    const Real capacity = water.heat_capacity_at_pressure(vapor + condensate, condensate, Real(0));
    layer.given_heat = given.heat.upward * (given.heat.is_kinematic ? rho * capacity : 1);
    if (is_moist)
      layer.given_water = given.water.upward * (given.water.is_kinematic ? rho : 1 / water.vaporization);
    const Real wetness =
        given.water.is_given ? 0 : given.wetness * (vapor < layer.humidity ? 1 - cover.dryness : 1);
    const auto buoyancy_flux = [&](Real heat, Real moisture) {
      return air.g * (heat / (capacity * T) + (water.vapor_per_dry - 1) * moisture);
    };

    const Real least = max(wind, p.least_wind);
    ExchangeSpeeds<Real> speeds{p.coefficient * least, p.coefficient * least, least};
    if (has_similarity) {
      // The cold pools under deep convection add gusts, by the fit of Redelsperger et al. (2000) to its rain
      // in cm/day.
      const Real rain = min(-8640 * showers, Real(7));
      const Real gusts = p.shower_gustiness * log1p(rain * (Real(6.69) - Real(0.476) * rain));
      const Similarity<Real> similarity({z, p.coefficient, p.heat_roughness,
                                         sqrt(wind * wind + gusts * gusts), p.least_wind, p.gustiness,
                                         p.convective_depth});
      if (given.heat.is_given) {
        speeds = similarity.for_flux(buoyancy_flux(layer.given_heat, layer.given_water) / rho);
      } else {
        const Real felt = vapor + wetness * (layer.humidity - vapor);
        const Real its_density = ground_density(water.virtual_factor(felt + condensate, condensate));
        speeds = similarity.for_contrast(buoyancy_contrast<Real>(air, water, {rho, T, vapor, condensate},
                                                                 {its_density, T_ground, felt, condensate}));
      }
    }
    // A given stress acts in full on any wind that is not calm.
    const Real stress = given.friction_velocity * given.friction_velocity;
    layer.wind_speed = given.friction_velocity < 0 ? speeds.momentum : stress / max(least, Real(1e-3));
    layer.friction_velocity =
        given.friction_velocity < 0 ? sqrt(speeds.momentum * speeds.wind) : given.friction_velocity;
    layer.heat_speed = given.heat.is_given ? 0 : speeds.heat;
    layer.water_speed = wetness * speeds.heat;

    layer.heat_flux = layer.given_heat / rho + layer.heat_speed * (air.cp * (T_ground - T) - air.g * z);
    layer.water_flux = layer.given_water / rho + layer.water_speed * (layer.humidity - vapor);
    layer.buoyancy_flux = buoyancy_flux(layer.heat_flux, layer.water_flux);
    const Real friction = max(layer.friction_velocity, Real(1e-4));
    layer.inverse_length = -von_karman<Real> * layer.buoyancy_flux / (friction * friction * friction);
    return layer;
  }
};

template <class Grid>
void set_up(Setup<Grid>& setup) {
  using Real = typename Grid::Real;
  const bool has_similarity = setup.config.text("surface_setup") == "DefaultMoninObukhov";
  const auto parameters =
      has_similarity ? setup.template parameters<LayerParameters>(
                           "surface_wind_minimum", "momentum_roughness_length", "scalar_roughness_length",
                           "gustiness_coefficient", "gustiness_depth", "shower_gustiness")
                     : setup.template parameters<LayerParameters>("surface_wind_minimum", "C_H", "C_H", "C_H",
                                                                  "C_H", "C_H");
  const auto layer = setup.slots.surface_layer =
      setup.template field<SurfaceLayer<Real>>(setup.grid.surface(), "surface layer");
  const auto& scenario = setup.settings.scenario;
  const Scenario::Surface surface = scenario && scenario->surface ? *scenario->surface : Scenario::Surface();
  setup.update([=, dt = driver::seconds(setup.settings.dt)](const Air<Grid>& air) {
    const Thermodynamics<Grid>& thermo = air.thermo;
    const LayerOfColumn<Real> find{thermo.air, thermo.water, thermo.is_moist(), has_similarity,
                                   given_at<Real>(surface, air.time + dt / 2)};
    const auto condensate = or_zero(thermo.condensate);
    assign(layer, at_bottom(pointwise(
                      find, parameters, or_zero(air.slots.ground.cover), air.y.rho, thermo.temperature,
                      thermo.virtual_temperature, humidity(air.y) - condensate, condensate,
                      sqrt(norm_squared(horizontal(local(air.y.u)))), or_zero(air.slots.showers.water),
                      height() - air.slots.ground.height, air.slots.ground.temperature)));
  });
  set_up_exchange(setup);
  setup.output("ustar", layer.member(&SurfaceLayer<Real>::friction_velocity));
}

bool is_on(driver::Config& config, const Settings& /*settings*/) {
  // The published case has its own drag, and no other exchange with the ground.
  if (config.text("rad") == "held_suarez" && config.text("microphysics_model") == "dry" &&
      !has_slab_ocean(config) && !config.is_set("disable_surface_flux_tendency") &&
      !config.is_set("surface_setup"))
    layers_of(config).add_assignment("disable_surface_flux_tendency=true");
  if (config.flag("disable_surface_flux_tendency")) return false;
  if (keys_of_2024_in(layers_of(config)).empty()) return true;
  for (const char* mixing : {"vert_diff", "turbconv", "smagorinsky_lilly"}) {
    if (!config.text(mixing).empty()) return true;
  }
  layers_of(config).findings().notice(
      "Surface fluxes are off: as in 2024, such a config gets them only together with vert_diff.");
  return false;
}

Process surface_fluxes(const char* name, const char* choice, std::vector<Parameter> parameters) {
  using namespace driver::impl::key_rows;
  parameters.push_back(
      {"surface_wind_minimum", 1, non_negative, "m s-1", "Least wind speed in the surface fluxes"});
  return {.name = name,
          .when = {"surface_setup", choice},
          .switches =
              {
                  // clang-format off
        built("surface_setup", "DefaultExchangeCoefficients", "B", partly_built("DefaultExchangeCoefficients PrescribedSurface", "*"),
              "Surface fluxes: with a fixed coefficient, by similarity theory, or with `PrescribedSurface` none"),
        built("disable_surface_flux_tendency", "false", "B", flag, "Turn the surface fluxes off. Dry Held-Suarez runs have none unless this, `surface_setup` or an ocean asks for them"),
                  // clang-format on
              },
          .parameters = parameters,
          .fields = {derived("surface layer", On::surface, sizeof(SurfaceLayer<float>) / sizeof(float)),
                     exchange_field()},
          .variables = {{{"ustar", "Friction velocity", "", "m s-1"}}},
          .roles = {Role::feels_ground},
          .is_on = is_on,
          .set_up = [](auto& setup) { set_up(setup); }};
}

}  // namespace

Process bulk_surface_fluxes() {
  return surface_fluxes("the bulk surface flux", "DefaultExchangeCoefficients",
                        {{"C_H", 0.0044, driver::rules::non_negative, "1",
                          "Exchange coefficient of heat, water and momentum"}});
}

Process monin_obukhov_fluxes() {
  using namespace driver::rules;
  Process process = surface_fluxes(
      "the Monin-Obukhov surface flux", "DefaultMoninObukhov",
      {{"momentum_roughness_length", 1e-5, positive, "m", "Roughness length of the wind"},
       {"scalar_roughness_length", 1e-5, positive, "m", "That of heat and water"},
       {"gustiness_coefficient", 1.2, non_negative, "1", "Speed of gusts, over the convective velocity"},
       {"gustiness_depth", 1000, positive, "m", "Depth of the boundary layer in that velocity"},
       {"shower_gustiness", 1, non_negative, "1", "Factor on the gusts of deep convection"}});
  process.check = [](driver::Config& config, Settings& settings) {
    if (config.text("deep_convection").empty())
      settings.parameters.no_effect("shower_gustiness", "deep_convection is off");
    if (!settings.scenario || !settings.scenario->surface) return;
    const Scenario::Surface& surface = *settings.scenario->surface;
    if (!surface.heat.upward || !surface.water.upward) return;
    settings.parameters.no_effect("scalar_roughness_length",
                                  "the case prescribes the fluxes of heat and water");
    if (!surface.friction_velocity) return;
    settings.parameters.no_effect(
        {"momentum_roughness_length", "gustiness_coefficient", "gustiness_depth", "shower_gustiness"},
        "the case prescribes the surface fluxes");
  };
  return process;
}

}  // namespace meltemi::atmosphere::impl
