#include <algorithm>
#include <cmath>
#include <initializer_list>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <meltemi/models/atmosphere/config/definition.hpp>
#include <meltemi/models/atmosphere/config/keys.hpp>
#include <meltemi/models/atmosphere/config/parameter_table.hpp>
#include <meltemi/models/driver/config/common_keys.hpp>

namespace meltemi::atmosphere::impl {
namespace {

using driver::Config;
using Names = std::initializer_list<std::string_view>;

constexpr std::string_view coefficient = "vorticity_hyperdiffusion_coefficient";
constexpr std::string_view prandtl_number = "hyperdiffusion_prandtl_number";
constexpr std::string_view divergence_damping = "divergence_damping_factor";
constexpr std::string_view scalar_coefficient = "scalar_hyperdiffusion_coefficient";
constexpr std::string_view in_a_column = "the domain is a column";

template <class Enum>
Enum chosen(const Config& config, std::string_view key,
            std::initializer_list<std::pair<std::string_view, Enum>> options) {
  for (const auto& [spelling, option] : options) {
    if (spelling == config.text(key)) return option;
  }
  throw std::logic_error(fmt::format("The table allows {}: {}, which nothing reads.", key, config.text(key)));
}

void no_effect(Config& config, Names names, std::string_view why) {
  for (const auto name : names) config.no_effect(name, why);
}

bool all_valid(const Config& config, Names names) {
  return std::ranges::all_of(names, [&](auto name) { return config.is_valid(name); });
}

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

void read_levels(Config& config, Settings& settings) {
  const bool has_dz_top = !config.text("dz_top").empty();
  settings.z_elem = config.integer("z_elem");
  settings.z_max = config.real("z_max");
  settings.dz_bottom = config.real("dz_bottom");
  settings.dz_top = has_dz_top ? config.real("dz_top") : 0;
  settings.stretching = has_dz_top ? Stretching::exponential : Stretching::tanh;

  const double mean = settings.z_max / settings.z_elem;
  const auto is_mean = [&](double thickness) { return std::abs(thickness - mean) <= 1e-9 * mean; };
  if (!config.flag("z_stretch")) {
    settings.stretching = Stretching::uniform;
    no_effect(config, {"dz_bottom", "dz_top"}, "z_stretch is false");
  } else if (is_mean(settings.dz_bottom) && (!has_dz_top || is_mean(settings.dz_top))) {
    settings.stretching = Stretching::uniform;
  } else if (all_valid(config, {"z_elem", "z_max", "dz_bottom", "dz_top", "z_stretch"})) {
    const std::string mean_text =
        fmt::format("z_max / z_elem = {:g} / {} = {:g} m", settings.z_max, settings.z_elem, mean);
    if (settings.dz_bottom >= mean) {
      config.reject("dz_bottom", "stretched levels start thinner than " + mean_text +
                                     "; lower dz_bottom, or set z_stretch: false");
    }
    if (has_dz_top && (settings.dz_top <= mean || settings.dz_top + settings.dz_bottom >= settings.z_max)) {
      config.reject("dz_top", "must lie between " + mean_text + " and z_max - dz_bottom");
    }
    if (has_dz_top && settings.z_elem < 3)
      config.reject("z_elem", "stretching with dz_top needs at least 3 levels");
  }
}

void read_grid(Config& config, Settings& settings) {
  settings.geometry =
      chosen<Geometry>(config, "config", {{"sphere", Geometry::sphere}, {"column", Geometry::column}});
  settings.single_precision = config.text("FLOAT_TYPE") == "Float32";
  settings.h_elem = config.integer("h_elem");
  settings.nh_poly = config.integer("nh_poly");
  settings.deep_atmosphere = settings.geometry == Geometry::sphere && config.flag("deep_atmosphere");
  if (settings.geometry == Geometry::column)
    no_effect(config, {"h_elem", "nh_poly", "deep_atmosphere"}, in_a_column);
  read_levels(config, settings);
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
  settings.hyperdiffusion = read_hyperdiffusion(config, settings.geometry);
  settings.energy_upwinding = chosen<Upwinding>(config, "energy_q_tot_upwinding",
                                                {{"none", Upwinding::none},
                                                 {"first_order", Upwinding::first_order},
                                                 {"third_order", Upwinding::third_order},
                                                 {"vanleer_limiter", Upwinding::van_leer}});
}

void read_initial_state(Config& config, Settings& settings) {
  using enum InitialCondition;
  settings.initial_condition = chosen<InitialCondition>(config, "initial_condition",
                                                        {{"DecayingProfile", decaying_profile},
                                                         {"IsothermalProfile", isothermal_profile},
                                                         {"DryBaroclinicWave", dry_baroclinic_wave}});
  settings.perturb_initstate = config.flag("perturb_initstate");
  if (settings.geometry == Geometry::column) {
    if (settings.initial_condition == dry_baroclinic_wave)
      config.reject("initial_condition", "needs config: sphere");
    if (settings.perturb_initstate) config.no_effect("perturb_initstate", in_a_column);
  } else if (settings.initial_condition == isothermal_profile && settings.perturb_initstate) {
    config.no_effect("perturb_initstate", "IsothermalProfile has no perturbation");
  }
}

void read_physics(Config& config, Settings& settings) {
  settings.radiation = chosen<Radiation>(config, "rad", {{"", Radiation::none}, {"gray", Radiation::gray}});
  settings.dt_rad = config.duration("dt_rad");
  settings.add_isothermal_boundary_layer = config.flag("add_isothermal_boundary_layer");
  if (settings.radiation == Radiation::none)
    no_effect(config, {"dt_rad", "add_isothermal_boundary_layer"}, "radiation is off");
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
  read_grid(config, settings);
  read_dynamics(config, settings);
  read_initial_state(config, settings);
  read_physics(config, settings);
  settings.parameters = read_parameters(config, settings);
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
