#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <meltemi/models/atmosphere/config/definition.hpp>
#include <meltemi/models/atmosphere/config/keys.hpp>
#include <meltemi/models/atmosphere/config/parameter_table.hpp>
#include <meltemi/models/atmosphere/config/reading.hpp>
#include <meltemi/models/driver/config/common_keys.hpp>

namespace meltemi::atmosphere::impl {
namespace {

constexpr std::string_view coefficient = "vorticity_hyperdiffusion_coefficient";
constexpr std::string_view prandtl_number = "hyperdiffusion_prandtl_number";
constexpr std::string_view divergence_damping = "divergence_damping_factor";
constexpr std::string_view scalar_coefficient = "scalar_hyperdiffusion_coefficient";

// Gives today's key the value that an old one implies.
void translate(Config& config, std::string_view old_key, std::string_view key, const std::string& text) {
  if (!config.is_set(key)) {
    driver::impl::Value value = config.value(old_key);
    value.text = text;
    config.add(key, value);
  } else if (config.text(key) != text) {
    config.reject(old_key, fmt::format("contradicts {}: {}; remove one of them", key, config.text(key)));
  }
}

void translate_keys_of_2024(Config& config) {
  if (const std::string scheme = config.text("energy_upwinding"); !scheme.empty()) {
    translate(config, "energy_upwinding", "energy_q_tot_upwinding", scheme);
  }
  if (!config.text(scalar_coefficient).empty()) {
    translate(config, scalar_coefficient, prandtl_number,
              fmt::format("{}", config.real(coefficient) / config.real(scalar_coefficient)));
  }
}

std::optional<Hyperdiffusion> read_hyperdiffusion(Config& config, Geometry geometry) {
  const Names details = {coefficient, prandtl_number, divergence_damping, scalar_coefficient};
  if (config.text("hyperdiff").empty()) {
    no_effect(config, details, "hyperdiffusion is off");
    return std::nullopt;
  }
  if (geometry == Geometry::column) {
    config.no_effect("hyperdiff", in_a_column);
    no_effect(config, details, in_a_column);
    return std::nullopt;
  }
  const Hyperdiffusion result{config.real(coefficient), config.real(prandtl_number),
                              config.real(divergence_damping)};
  if (config.text("hyperdiff") == "CAM_SE" && result != Hyperdiffusion{}) {
    config.reject("hyperdiff",
                  fmt::format("fixes {}, {} and {} at their defaults; use Hyperdiffusion to change them",
                              coefficient, prandtl_number, divergence_damping));
  }
  return result;
}

void read_dynamics(Config& config, Settings& settings) {
  settings.dt = config.duration("dt");
  settings.stepper = chosen<Stepper>(
      config, "ode_algo",
      {{"ARS343", Stepper::ars343}, {"ARS222", Stepper::ars222}, {"SSP333", Stepper::ssp333}});
  if (config.text("update_jacobian_every") == "dt")
    config.no_effect("update_jacobian_every", "the Jacobian is never stored, so each solve has a fresh one");
  settings.hyperdiffusion = read_hyperdiffusion(config, settings.geometry);
  settings.energy_upwinding = chosen<Upwinding>(config, "energy_q_tot_upwinding",
                                                {{"none", Upwinding::none},
                                                 {"first_order", Upwinding::first_order},
                                                 {"third_order", Upwinding::third_order},
                                                 {"vanleer_limiter", Upwinding::van_leer}});
}

void read_damping(Config& config, Settings& settings) {
  settings.rayleigh_sponge = config.flag("rayleigh_sponge");
  settings.viscous_sponge = config.flag("viscous_sponge") && settings.geometry != Geometry::column;
  if (config.flag("viscous_sponge") && !settings.viscous_sponge)
    config.no_effect("viscous_sponge", in_a_column);
  settings.viscosity = config.real("viscosity");
  if (settings.viscosity > 0 && (settings.geometry == Geometry::sphere || has_terrain(settings))) {
    config.reject("viscosity", "needs a column, or a box or a plane with flat ground");
  }
}

void read_initial_state(Config& config, Settings& settings) {
  using enum InitialCondition;
  const InitialCondition kind = settings.initial_condition =
      chosen<InitialCondition>(config, "initial_condition",
                               {{"DecayingProfile", decaying_profile},
                                {"IsothermalProfile", isothermal_profile},
                                {"DryBaroclinicWave", dry_baroclinic_wave},
                                {"JablonowskiWilliamson", jablonowski_williamson},
                                {"ConstantBuoyancyFrequencyProfile", constant_buoyancy_frequency},
                                {"InertiaGravityWave", inertia_gravity_wave},
                                {"StrakaDensityCurrent", straka},
                                {"DryDensityCurrentProfile", density_current},
                                {"RisingThermalBubbleProfile", rising_bubble}});
  // The sound of an unbalanced start would drown this wave.
  settings.discrete_balance = config.flag("discrete_hydrostatic_balance") || kind == inertia_gravity_wave;
  settings.perturb_initstate = config.flag("perturb_initstate");

  const bool global = kind == dry_baroclinic_wave || kind == jablonowski_williamson;
  if (settings.perturb_initstate && settings.geometry == Geometry::column) {
    config.no_effect("perturb_initstate", in_a_column);
  } else if (!global && kind != decaying_profile) {
    config.no_effect("perturb_initstate", config.text("initial_condition") + " has no optional disturbance");
  }
  if (!config.is_valid("config")) return;
  const bool sphere = settings.geometry == Geometry::sphere;
  if (global && !sphere) {
    config.reject("initial_condition", "needs config: sphere");
  } else if (kind == jablonowski_williamson &&
             (settings.deep_atmosphere || settings.terrain.shape != Topography::jablonowski_williamson)) {
    config.reject("initial_condition", "needs deep_atmosphere: false and topography: JablonowskiWilliamson");
  } else if (kind == constant_buoyancy_frequency && sphere) {
    config.reject("initial_condition", "needs config: plane, box or column");
  } else if (kind > constant_buoyancy_frequency && (sphere || settings.geometry == Geometry::column)) {
    config.reject("initial_condition", "needs config: plane or box");
  }
}

// These depend on the parameters too.
void read_checks(Config& config, Settings& settings) {
  const Parameters& c = settings.parameters;
  if (settings.rayleigh_sponge && c.rayleigh_height >= settings.z_max)
    config.no_effect("rayleigh_sponge", "zd_rayleigh is not below z_max");
  if (settings.viscous_sponge && c.viscous_height >= settings.z_max)
    config.no_effect("viscous_sponge", "zd_viscous is not below z_max");

  const double least_spacing = std::sqrt(Terrain::smoothing_per_pass / Terrain::stable_smoothing);
  if (has_terrain(settings) && settings.terrain.smoothing && node_spacing(settings) < least_spacing) {
    config.reject("topo_smoothing",
                  fmt::format("is unstable unless nodes are {:.1f} km apart or more", least_spacing / 1000));
  }
  if (settings.check_steady_state &&
      (settings.initial_condition != InitialCondition::constant_buoyancy_frequency ||
       settings.geometry == Geometry::column || c.f_plane_frequency != 0)) {
    config.reject(
        "check_steady_state",
        "needs initial_condition: ConstantBuoyancyFrequencyProfile, in a plane or a box without rotation");
  }
}

void read_physics(Config& config, Settings& settings) {
  settings.radiation = chosen<Radiation>(
      config, "rad",
      {{"", Radiation::none}, {"gray", Radiation::gray}, {"held_suarez", Radiation::held_suarez}});
  if (settings.radiation == Radiation::held_suarez && settings.geometry != Geometry::sphere)
    config.reject("rad", "needs config: sphere");
  settings.dt_rad = config.duration("dt_rad");
  settings.add_isothermal_boundary_layer = config.flag("add_isothermal_boundary_layer");
  if (settings.radiation != Radiation::gray)
    no_effect(config, {"dt_rad", "add_isothermal_boundary_layer"}, "gray radiation is off");
  settings.surface_fluxes =
      !config.flag("disable_surface_flux_tendency") && config.text("surface_setup") != "PrescribedSurface";

  std::vector<std::string_view> old_keys;
  for (const driver::Key& key : keys()) {
    if (key.retired && config.is_set(key.name)) old_keys.push_back(key.name);
  }
  if (old_keys.empty()) return;
  config.findings().notice(
      fmt::format("This config has keys of the 2024 format ({}). It runs with today's physics and defaults.",
                  fmt::join(old_keys, ", ")));
  if (settings.surface_fluxes && config.text("vert_diff").empty()) {
    settings.surface_fluxes = false;
    config.findings().notice(
        "Surface fluxes are off: as in 2024, such a config gets them only together with vert_diff.");
  }
}

}  // namespace

Settings read_settings(Config& config) {
  translate_keys_of_2024(config);
  config.check(config.flag("strict_config"));  // The translated values too.
  Settings settings;
  read_domain(config, settings);
  read_dynamics(config, settings);
  read_damping(config, settings);
  read_initial_state(config, settings);
  read_physics(config, settings);
  settings.check_steady_state = config.flag("check_steady_state");
  settings.parameters = read_parameters(config, settings);
  read_checks(config, settings);
  return settings;
}

Settings settings_from_yaml(std::string_view yaml) {
  const driver::Definition definition = definition_of_input();
  Config config(driver::impl::keys_of(definition));
  config.add_text(yaml, "config");
  const Settings settings = read_settings(config);
  config.findings().throw_errors();
  return settings;
}

}  // namespace meltemi::atmosphere::impl
