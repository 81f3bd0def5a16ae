#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <meltemi/layouts/errors.hpp>
#include <meltemi/models/atmosphere/config/keys.hpp>
#include <meltemi/models/atmosphere/config/parameter_table.hpp>
#include <meltemi/models/atmosphere/config/reading.hpp>
#include <meltemi/models/atmosphere/config/sounding.hpp>
#include <meltemi/models/atmosphere/config/stepping.hpp>
#include <meltemi/models/driver/config/parameter_files.hpp>

namespace meltemi::atmosphere::impl {
namespace {

constexpr std::string_view coefficient = "vorticity_hyperdiffusion_coefficient";
constexpr std::string_view prandtl_number = "hyperdiffusion_prandtl_number";
constexpr std::string_view divergence_damping = "divergence_damping_factor";
constexpr std::string_view scalar_coefficient = "scalar_hyperdiffusion_coefficient";

// Gives today's key the value that an old one implies.
void translate(LayeredConfig& config, std::string_view old_key, std::string_view key,
               const std::string& text) {
  if (!config.is_set(key)) {
    driver::impl::Value value = config.value(old_key);
    value.text = text;
    config.add(key, value);
  } else if (config.text(key) != text) {
    config.reject(old_key, fmt::format("contradicts {}: {}; remove one of them", key, config.text(key)));
  }
}

void translate_keys_of_2024(LayeredConfig& config) {
  for (const auto& [old_key, key] : {std::pair{"energy_upwinding", "energy_q_tot_upwinding"},
                                     {"apply_limiter", "apply_sem_quasimonotone_limiter"},
                                     {"forcing", "rad"}}) {
    if (const std::string text = config.text(old_key); !text.empty()) translate(config, old_key, key, text);
  }
  const std::string moist = config.text("moist");
  if (!moist.empty()) translate(config, "moist", "microphysics_model", moist == "equil" ? "0M" : "dry");
  if (moist == "equil" && config.text("precip_model").empty())
    config.reject("moist", "needs precip_model: 0M");
  if (moist != "equil") config.no_effect("precip_model", "moist is not equil");
  if (!config.text(scalar_coefficient).empty()) {
    translate(config, scalar_coefficient, prandtl_number,
              fmt::format("{}", config.real(coefficient) / config.real(scalar_coefficient)));
  }
}

std::optional<Hyperdiffusion> read_hyperdiffusion(LayeredConfig& config, Geometry geometry) {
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

Upwinding read_upwinding(const LayeredConfig& config, std::string_view key) {
  return chosen<Upwinding>(config, key,
                           {{"none", Upwinding::none},
                            {"first_order", Upwinding::first_order},
                            {"third_order", Upwinding::third_order},
                            {"vanleer_limiter", Upwinding::van_leer}});
}

void read_transport(LayeredConfig& config, Settings& settings) {
  settings.hyperdiffusion = read_hyperdiffusion(config, settings.geometry);
  settings.energy_upwinding = read_upwinding(config, "energy_q_tot_upwinding");
  settings.tracer_upwinding = read_upwinding(config, "tracer_upwinding");
  settings.frozen_wind = config.flag("advection_test");
  read_tracers(config, settings);
  if (settings.tracers.empty()) config.no_effect("tracer_upwinding", "there are no tracers");
  settings.non_negative = config.flag("keep_non_negative");
  if (settings.tracers.empty() && !settings.moisture)
    config.no_effect("keep_non_negative", "the air is dry and carries no tracers");
  if (!config.flag("apply_sem_quasimonotone_limiter")) return;
  if (settings.geometry == Geometry::column) {
    config.no_effect("apply_sem_quasimonotone_limiter", in_a_column);
  } else if (settings.tracers.empty() && !settings.moisture) {
    config.no_effect("apply_sem_quasimonotone_limiter", "the air is dry and carries no tracers");
  } else {
    settings.limiter = true;
  }
}

std::optional<Moisture> read_moisture(LayeredConfig& config) {
  if (config.text("microphysics_model") == "dry") {
    no_effect(config,
              {"implicit_microphysics", "use_sgs_quadrature", "sgs_distribution", "quadrature_order",
               "cloud_model"},
              "the air is dry");
    return std::nullopt;
  }
  if (!config.flag("use_sgs_quadrature"))
    config.reject("use_sgs_quadrature", "to turn the averaging off, set sgs_distribution: mean");
  const bool resolved = config.text("sgs_distribution") == "mean";
  if (resolved) no_effect(config, {"quadrature_order", "cloud_model"}, "sgs_distribution is mean");
  return Moisture{resolved ? 1 : config.integer("quadrature_order"),
                  config.text("cloud_model") == "quadrature", config.flag("implicit_microphysics")};
}

void read_damping(LayeredConfig& config, Settings& settings) {
  settings.rayleigh_sponge = config.flag("rayleigh_sponge");
  settings.viscous_sponge = config.flag("viscous_sponge") && settings.geometry != Geometry::column;
  if (config.flag("viscous_sponge") && !settings.viscous_sponge)
    config.no_effect("viscous_sponge", in_a_column);
  settings.viscosity = config.real("viscosity");
  if (settings.viscosity > 0 && (settings.geometry == Geometry::sphere || has_terrain(settings))) {
    config.reject("viscosity", "needs a column, or a box or a plane with flat ground");
  } else if (settings.viscosity > 0 && settings.moisture) {
    config.reject("viscosity", "needs dry air; vert_diff and viscous_sponge mix water");
  }
}

Balance read_balance(const LayeredConfig& config, const Settings& settings) {
  using enum InitialCondition;
  const InitialCondition kind = settings.initial_condition;
  const bool is_hydrostatic = kind != users && kind != density_current && kind != rising_bubble;
  return chosen<Balance>(config, "discrete_hydrostatic_balance",
                         {{"auto", is_hydrostatic ? Balance::all : Balance::error_of_grid},
                          {"true", Balance::all},
                          {"false", Balance::nothing}});
}

void read_perturbation(LayeredConfig& config, Settings& settings) {
  const bool has_seed = !config.text("perturbation_seed").empty();
  if (settings.geometry == Geometry::column) {
    if (has_seed) config.no_effect("perturbation_seed", in_a_column);
  } else if (has_seed) {
    settings.perturbation_seed = config.integer("perturbation_seed");
  } else if (settings.radiation == Radiation::held_suarez && settings.perturb_initstate) {
    settings.perturbation_seed = 0;  // Otherwise its hemispheres would mirror each other.
  }
}

void read_initial_state(LayeredConfig& config, Settings& settings) {
  using enum InitialCondition;
  const InitialCondition kind = settings.initial_condition =
      chosen<InitialCondition>(config, "initial_condition",
                               {{"DecayingProfile", decaying_profile},
                                {"IsothermalProfile", isothermal_profile},
                                {"DryBaroclinicWave", dry_baroclinic_wave},
                                {"MoistBaroclinicWave", moist_baroclinic_wave},
                                {"Sounding", sounding},
                                {"JablonowskiWilliamson", jablonowski_williamson},
                                {"ConstantBuoyancyFrequencyProfile", constant_buoyancy_frequency},
                                {"InertiaGravityWave", inertia_gravity_wave},
                                {"StrakaDensityCurrent", straka},
                                {"DryDensityCurrentProfile", density_current},
                                {"RisingThermalBubbleProfile", rising_bubble},
                                {config.text("initial_condition"), users}});
  if (kind == users) settings.initial_source = config.text("initial_condition");
  if (kind == moist_baroclinic_wave && !settings.moisture && config.is_valid("microphysics_model"))
    config.reject("initial_condition", "needs microphysics_model: 0M");
  settings.balance = read_balance(config, settings);
  settings.perturb_initstate = config.flag("perturb_initstate");

  const bool global =
      kind == dry_baroclinic_wave || kind == moist_baroclinic_wave || kind == jablonowski_williamson;
  if (settings.perturb_initstate && settings.geometry == Geometry::column) {
    config.no_effect("perturb_initstate", in_a_column);
  } else if (!global && kind != decaying_profile && config.text("rad") != "held_suarez") {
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

void read_sounding(LayeredConfig& config, Settings& settings) {
  if (settings.initial_condition != InitialCondition::sounding) {
    return config.no_effect("sounding_file", "initial_condition is not Sounding");
  }
  if (config.text("sounding_file").empty()) return config.reject("initial_condition", "needs sounding_file");
  try {
    settings.initial_source = driver::impl::locate(config.value("sounding_file"), config).string();
    const Sounding sounding(settings.initial_source, settings.parameters);
    for (const std::string& note : sounding.notes()) config.findings().notice(note);
    if (sounding.is_moist() && !settings.moisture)
      config.findings().notice("The air is dry, so the sounding's humidity is left out.");
    if (!has_terrain(settings) && sounding.ground() != 0) {
      settings.flat_ground = sounding.ground();
      config.findings().notice(fmt::format(
          "The ground lies at the sounding's station, {:g} m; z_max counts from there.", sounding.ground()));
    }
    if (sounding.top() < settings.flat_ground + settings.z_max) {
      config.findings().notice(fmt::format(
          "The sounding ends at {:g} m. Its last values hold from there to the lid.", sounding.top()));
    }
  } catch (const InputError& error) {
    config.reject("sounding_file", error.what());
  }
}

// These depend on the parameters too.
void read_checks(LayeredConfig& config, Settings& settings) {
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

void read_physics(LayeredConfig& config, Settings& settings) {
  settings.radiation = chosen<Radiation>(
      config, "rad",
      {{"", Radiation::none}, {"gray", Radiation::gray}, {"held_suarez", Radiation::held_suarez}});
  if (settings.radiation == Radiation::held_suarez && settings.geometry != Geometry::sphere)
    config.reject("rad", "needs config: sphere");
  settings.add_isothermal_boundary_layer = config.flag("add_isothermal_boundary_layer");
  if (settings.radiation != Radiation::gray)
    no_effect(config, {"dt_rad", "add_isothermal_boundary_layer", "insolation", "albedo_model"},
              "gray radiation is off");
  settings.slab_ocean = config.text("prognostic_surface") == "SlabOceanSST";
  // The published case has its own drag, and no other exchange with the ground.
  if (settings.radiation == Radiation::held_suarez && !settings.moisture && !settings.slab_ocean &&
      !config.is_set("disable_surface_flux_tendency") && !config.is_set("surface_setup"))
    config.add_assignment("disable_surface_flux_tendency=true");
  settings.surface_fluxes =
      !config.flag("disable_surface_flux_tendency") && config.text("surface_setup") != "PrescribedSurface";
  settings.mixing = chosen<Mixing>(config, "vert_diff",
                                   {{"", Mixing::none},
                                    {"VerticalDiffusion", Mixing::by_wind},
                                    {"DecayWithHeightDiffusion", Mixing::by_height}});
  settings.implicit_mixing = settings.mixing != Mixing::none && config.flag("implicit_diffusion");
  if (settings.mixing == Mixing::none && config.flag("implicit_diffusion"))
    config.no_effect("implicit_diffusion", "vert_diff is off");
}

driver::Duration read_radiation_interval(const LayeredConfig& config, const Parameters& c) {
  using namespace std::chrono_literals;
  if (!config.text("dt_rad").empty()) return config.duration("dt_rad");
  constexpr double emission_per_kelvin = 500;  // W/(m² K) of the lowest air, if it filled the column
  const double cooling_time = c.heat_capacity * c.sea_level_pressure / c.gravity / emission_per_kelvin;
  return cooling_time > driver::seconds(3h) ? 6h : std::chrono::seconds(std::lround(std::ceil(cooling_time)));
}

void follow_format_of_2024(LayeredConfig& config, Settings& settings) {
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

Settings read_settings(LayeredConfig& config) {
  translate_keys_of_2024(config);
  config.check(config.flag("strict_config"));  // The translated values too.
  Settings settings;
  read_domain(config, settings);
  settings.moisture = read_moisture(config);
  read_transport(config, settings);
  read_stepping(config, settings);
  read_damping(config, settings);
  read_initial_state(config, settings);
  read_physics(config, settings);
  read_perturbation(config, settings);
  follow_format_of_2024(config, settings);
  settings.check_steady_state = config.flag("check_steady_state");
  settings.parameters = read_parameters(config, settings);
  settings.dt_rad = read_radiation_interval(config, settings.parameters);
  if (settings.geometry == Geometry::sphere) {
    config.no_effect("latitude", "the domain is a sphere");
  } else if (!feels_ground(settings)) {
    config.no_effect("latitude", "there is neither radiation nor a surface flux");
  }
  settings.parameters.latitude = config.real("latitude");
  read_sounding(config, settings);
  read_ensemble(config, settings);
  read_checks(config, settings);
  settings.pressure_output =
      std::ranges::any_of(config.value("diagnostics").as_list(),
                          [](const auto& entry) { return entry.find("pressure_coordinates") != nullptr; });
  return settings;
}

}  // namespace meltemi::atmosphere::impl
