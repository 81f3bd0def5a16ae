#include <algorithm>
#include <array>

#include <fmt/format.h>

#include <meltemi/models/atmosphere/config/parameter_table.hpp>
#include <meltemi/models/driver/config/key_rows.hpp>
#include <meltemi/models/driver/config/parameter_files.hpp>
#include <meltemi/models/driver/text/strings.hpp>

namespace meltemi::atmosphere::impl {
namespace {

using namespace driver::impl;
using namespace key_rows;

enum class Needs : std::uint8_t {
  nothing,
  sphere,
  no_sphere,
  radiation,
  surface,
  rayleigh,
  viscous,
  held_suarez,
  dry_held_suarez,
  moist_held_suarez,
  water,
  subgrid,
  mixing_by_wind,
  mixing_by_height,
  ground
};

struct Row {
  Text name;
  Parameter member;
  Rule rule;
  Text meaning;
  Needs needs = Needs::nothing;
  Text units_if_varied{};  ///< Given for those that an ensemble can vary.
};

using P = Parameters;
constexpr auto rows = std::to_array<Row>({
    {"gravitational_acceleration", &P::gravity, positive, "Gravity, m/s²"},
    {"planet_radius", &P::planet_radius, positive, "Radius of the ground, m", Needs::sphere},
    {"angular_velocity_planet_rotation", &P::rotation_rate, number, "Rate of rotation, 1/s", Needs::sphere},
    {"f_plane_coriolis_frequency", &P::f_plane_frequency, number, "Coriolis parameter off the sphere, 1/s",
     Needs::no_sphere, "s-1"},
    {"gas_constant_dry_air", &P::gas_constant, positive, "J/(kg K)"},
    {"isobaric_specific_heat_dry_air", &P::heat_capacity, positive, "J/(kg K)"},
    {"thermodynamics_temperature_reference", &P::energy_zero_temperature, non_negative,
     "Temperature at which enthalpy is zero, K"},
    {"temperature_minimum", &P::minimum_temperature, non_negative,
     "Floor under the diagnosed temperature, K"},
    {"potential_temperature_reference_pressure", &P::reference_pressure, positive, "Pa"},
    {"mean_sea_level_pressure", &P::sea_level_pressure, positive,
     "Surface pressure of the initial profiles, Pa"},
    {"temperature_surface_reference", &P::reference_surface_temperature, positive,
     "Bottom of the reference profile, K"},
    {"temperature_min_reference", &P::reference_top_temperature, positive, "Top of the reference profile, K"},
    {"stefan_boltzmann_constant", &P::stefan_boltzmann, positive, "W/(m² K⁴)", Needs::radiation},
    {"idealized_ocean_albedo", &P::surface_albedo, fraction, "Share of sunlight that the ground reflects",
     Needs::radiation, "1"},
    {"C_H", &P::exchange_coefficient, non_negative, "Exchange coefficient of the surface fluxes",
     Needs::surface, "1"},
    {"sea_surface_warming", &P::sea_surface_warming, between(-100, 100),
     "Added to the temperature of the ground, K", Needs::ground, "K"},
    {"gas_constant_vapor", &P::vapor_gas_constant, positive, "J/(kg K)", Needs::water},
    {"isobaric_specific_heat_vapor", &P::vapor_heat_capacity, positive, "J/(kg K)", Needs::water},
    {"isobaric_specific_heat_liquid", &P::liquid_heat_capacity, positive, "J/(kg K)", Needs::water},
    {"isobaric_specific_heat_ice", &P::ice_heat_capacity, positive, "J/(kg K)", Needs::water},
    {"latent_heat_vaporization_at_reference", &P::vaporization_heat, positive, "J/kg", Needs::water},
    {"latent_heat_sublimation_at_reference", &P::sublimation_heat, positive, "J/kg", Needs::water},
    {"temperature_water_freeze", &P::freezing_temperature, positive, "Above it all condensate is liquid, K",
     Needs::water},
    {"temperature_homogenous_nucleation", &P::nucleation_temperature, positive, "Below it all is ice, K",
     Needs::water},
    {"temperature_triple_point", &P::triple_temperature, positive, "K", Needs::water},
    {"pressure_triple_point", &P::triple_pressure, positive, "Pa", Needs::water},
    {"precipitation_timescale", &P::precipitation_time, positive, "Time in which condensate falls out, s",
     Needs::water, "s"},
    {"supersaturation_precipitation_threshold", &P::precipitation_threshold, non_negative,
     "Condensate that stays, as a share of saturation", Needs::water, "1"},
    {"c_smag", &P::smagorinsky_constant, non_negative, "Subgrid mixing length over the cell's thickness",
     Needs::subgrid},
    {"diagnostic_covariance_coeff", &P::subgrid_variance, non_negative, "Factor on subgrid variances",
     Needs::subgrid},
    {"Tq_correlation_coefficient", &P::subgrid_correlation, between(-1, 1),
     "Subgrid correlation of temperature and water", Needs::subgrid},
    {"C_E", &P::mixing_coefficient, non_negative, "Coefficient of `VerticalDiffusion`", Needs::mixing_by_wind,
     "1"},
    {"D_0_diffusion", &P::ground_diffusivity, non_negative,
     "Diffusivity of `DecayWithHeightDiffusion` at the ground, m²/s", Needs::mixing_by_height, "m2 s-1"},
    {"H_diffusion", &P::diffusivity_height, positive, "Its scale height, m", Needs::mixing_by_height, "m"},
    {"zd_rayleigh", &P::rayleigh_height, number, "Height at which the Rayleigh sponge starts, m",
     Needs::rayleigh},
    {"alpha_rayleigh_w", &P::rayleigh_w_rate, non_negative, "Its rate for vertical wind at the lid, 1/s",
     Needs::rayleigh},
    {"alpha_rayleigh_uh", &P::rayleigh_u_rate, non_negative, "Its rate for horizontal wind there, 1/s",
     Needs::rayleigh},
    {"zd_viscous", &P::viscous_height, number, "Height at which the viscous sponge starts, m",
     Needs::viscous},
    {"kappa_2_sponge", &P::sponge_viscosity, non_negative, "Its viscosity at the lid, m²/s", Needs::viscous},
    {"day", &P::day, positive, "Unit of the Held-Suarez time scales, s", Needs::held_suarez},
    {"held_suarez_T_equator_dry", &P::equator_temperature, positive,
     "Equilibrium temperature on the equator, K", Needs::dry_held_suarez},
    {"equator_pole_temperature_gradient_dry", &P::equator_to_pole, number, "Its fall to the poles, K",
     Needs::dry_held_suarez},
    {"held_suarez_T_equator_wet", &P::moist_equator_temperature, positive,
     "That temperature in a moist run, K", Needs::moist_held_suarez},
    {"equator_pole_temperature_gradient_wet", &P::moist_equator_to_pole, number,
     "That fall in a moist run, K", Needs::moist_held_suarez},
    {"potential_temp_vertical_gradient", &P::stability, number,
     "Rise of its potential temperature in a scale height, K", Needs::held_suarez},
    {"held_suarez_minimum_temperature", &P::stratosphere_temperature, positive, "Its floor, K",
     Needs::held_suarez},
    {"drag_layer_vertical_extent", &P::drag_top, between(0, 0.999),
     "Pressure at the top of the drag, over that at the ground", Needs::held_suarez},
});

// Empty if the parameter acts.
Text why_no_effect(Needs needs, const Settings& settings) {
  if (needs == Needs::sphere && settings.geometry != Geometry::sphere) return "the domain is not a sphere";
  if (needs == Needs::no_sphere && settings.geometry == Geometry::sphere) return "the domain is a sphere";
  if (needs == Needs::radiation && settings.radiation != Radiation::gray) return "gray radiation is off";
  if (needs >= Needs::held_suarez && needs <= Needs::moist_held_suarez &&
      settings.radiation != Radiation::held_suarez)
    return "rad is not held_suarez";
  if (needs == Needs::dry_held_suarez && settings.moisture) return "the air is moist";
  if (needs >= Needs::moist_held_suarez && needs <= Needs::subgrid && !settings.moisture)
    return "the air is dry";
  if (needs == Needs::subgrid && settings.moisture && settings.moisture->subgrid_points == 1)
    return "subgrid averaging is off";
  if (needs == Needs::mixing_by_wind && settings.mixing != Mixing::by_wind)
    return "vert_diff is not VerticalDiffusion";
  if (needs == Needs::mixing_by_height && settings.mixing != Mixing::by_height)
    return "vert_diff is not DecayWithHeightDiffusion";
  if (needs == Needs::ground && !feels_ground(settings))
    return "there is neither radiation nor a surface flux";
  if (needs == Needs::rayleigh && !settings.rayleigh_sponge && !settings.check_steady_state)
    return "rayleigh_sponge is off";
  if (needs == Needs::viscous && !settings.viscous_sponge) return "viscous_sponge is off";
  if (needs == Needs::surface && !settings.surface_fluxes) return "surface fluxes are off";
  return {};
}

void report_unknown(const Value& given, LayeredConfig& config) {
  std::vector<std::string> names;
  for (const Row& row : rows) names.emplace_back(row.name);
  config.findings().unknown("parameter", given, names, config.flag("strict_params"));
}

}  // namespace

Parameters read_parameters(LayeredConfig& config, const Settings& settings) {
  Parameters parameters;
  for (const Value& given : read_parameter_files(config, "toml")) {
    const auto* const row = std::ranges::find(rows, given.name, &Row::name);
    if (row == rows.end()) {
      report_unknown(given, config);
      continue;
    }
    if (const auto value = parse_number(config.findings().conformed(given.name, given, row->rule)))
      parameters.*row->member = *value;
    if (const Text why = why_no_effect(row->needs, settings); !why.empty())
      config.findings().no_effect(given.name, why);
  }
  if (parameters.vapor_heat_capacity <= parameters.vapor_gas_constant)
    config.reject("toml", "isobaric_specific_heat_vapor must exceed gas_constant_vapor");
  if (parameters.freezing_temperature <= parameters.nucleation_temperature)
    config.reject("toml", "temperature_water_freeze must exceed temperature_homogenous_nucleation");
  if (parameters.heat_capacity <= parameters.gas_constant) {
    config.reject("toml", "isobaric_specific_heat_dry_air must exceed gas_constant_dry_air");
  }
  return parameters;
}

std::vector<VariableParameter> variable_parameters(const Settings& settings) {
  std::vector<VariableParameter> all{
      {"latitude", "degrees_north", &P::latitude, between(-90, 90), why_no_effect(Needs::ground, settings)}};
  for (const Row& row : rows) {
    if (!row.units_if_varied.empty())
      all.push_back(
          {row.name, row.units_if_varied, row.member, row.rule, why_no_effect(row.needs, settings)});
  }
  return all;
}

std::string to_toml(const Parameters& parameters) {
  std::string toml;
  for (const Row& row : rows) {
    toml += fmt::format("{}[{}]\nvalue = {}\n", toml.empty() ? "" : "\n", row.name, parameters.*row.member);
  }
  return toml;
}

std::string describe_parameters() {
  const Parameters defaults;
  std::string text = "| Parameter | Default | Meaning | Values |\n|---|---|---|---|\n";
  for (const Row& row : rows) {
    text += fmt::format("| `{}` | {} | {} | {} |\n", row.name, defaults.*row.member, row.meaning,
                        describe(row.rule));
  }
  text += "\nThe members of an ensemble can differ in ";
  for (const VariableParameter& parameter : variable_parameters({}))
    text += fmt::format("{}`{}`", text.ends_with(' ') ? "" : ", ", parameter.name);
  return text + ".\n";
}

}  // namespace meltemi::atmosphere::impl
