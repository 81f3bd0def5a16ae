#include <algorithm>
#include <array>

#include <fmt/core.h>

#include <meltemi/layouts/errors.hpp>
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
  held_suarez
};

struct Row {
  Text name;
  double Parameters::* member;
  Rule rule;
  Text meaning;
  Needs needs = Needs::nothing;
};

using P = Parameters;
constexpr auto rows = std::to_array<Row>({
    {"gravitational_acceleration", &P::gravity, positive, "Gravity, m/s²"},
    {"planet_radius", &P::planet_radius, positive, "Radius of the ground, m", Needs::sphere},
    {"angular_velocity_planet_rotation", &P::rotation_rate, number, "Rate of rotation, 1/s", Needs::sphere},
    {"f_plane_coriolis_frequency", &P::f_plane_frequency, number, "Coriolis parameter off the sphere, 1/s",
     Needs::no_sphere},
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
     Needs::radiation},
    {"C_H", &P::exchange_coefficient, non_negative, "Exchange coefficient of the surface fluxes",
     Needs::surface},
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
     "Equilibrium temperature on the equator, K", Needs::held_suarez},
    {"equator_pole_temperature_gradient_dry", &P::equator_to_pole, number, "Its fall to the poles, K",
     Needs::held_suarez},
    {"potential_temp_vertical_gradient", &P::stability, number,
     "Rise of its potential temperature in a scale height, K", Needs::held_suarez},
    {"held_suarez_minimum_temperature", &P::stratosphere_temperature, positive, "Its floor, K",
     Needs::held_suarez},
    {"drag_layer_vertical_extent", &P::drag_top, between(0, 0.999),
     "Pressure at the top of the drag, over that at the ground", Needs::held_suarez},
});

constexpr Text unbuilt_names =
    "gas_constant_vapor isobaric_specific_heat_vapor isobaric_specific_heat_liquid "
    "isobaric_specific_heat_ice "
    "latent_heat_vaporization_at_reference latent_heat_sublimation_at_reference temperature_water_freeze "
    "temperature_triple_point pressure_triple_point temperature_homogenous_nucleation C_E D_0_diffusion "
    "H_diffusion "
    "precipitation_timescale supersaturation_precipitation_threshold "
    "held_suarez_T_equator_wet equator_pole_temperature_gradient_wet c_smag "
    "diagnostic_covariance_coeff Tq_correlation_coefficient";

// Empty if the parameter acts.
Text why_no_effect(Needs needs, const Settings& settings) {
  if (needs == Needs::sphere && settings.geometry != Geometry::sphere) return "the domain is not a sphere";
  if (needs == Needs::no_sphere && settings.geometry == Geometry::sphere) return "the domain is a sphere";
  if (needs == Needs::radiation && settings.radiation != Radiation::gray) return "gray radiation is off";
  if (needs == Needs::held_suarez && settings.radiation != Radiation::held_suarez)
    return "rad is not held_suarez";
  if (needs == Needs::rayleigh && !settings.rayleigh_sponge && !settings.check_steady_state)
    return "rayleigh_sponge is off";
  if (needs == Needs::viscous && !settings.viscous_sponge) return "viscous_sponge is off";
  if (needs == Needs::surface && !settings.surface_fluxes) return "surface fluxes are off";
  return {};
}

void report_unused(const Value& given, driver::Config& config) {
  auto names = words(unbuilt_names);
  if (std::ranges::find(names, given.name) != names.end()) {
    config.findings().no_effect(given.name, "for a process that is not built yet");
    return;
  }
  for (const Row& row : rows) names.emplace_back(row.name);
  const std::string hint = suggestion(given.name, names);
  if (config.flag("strict_params")) {
    config.findings().error(given.name, given, "unknown parameter" + hint);
  } else {
    config.findings().notice(fmt::format("{}: the unknown parameter {} is ignored{}", to_string(given.origin),
                                         excerpt(given.name), hint));
  }
}

}  // namespace

Parameters read_parameters(driver::Config& config, const Settings& settings) {
  Parameters parameters;
  for (const Value& given : read_parameter_files(config, "toml")) {
    const auto* const row = std::ranges::find(rows, given.name, &Row::name);
    if (row == rows.end()) {
      report_unused(given, config);
      continue;
    }
    try {
      parameters.*row->member = parse_number(conform(given, row->rule).text).value_or(0);
    } catch (const InputError& error) {
      config.findings().error(given.name, given, error.what());
    }
    if (const Text why = why_no_effect(row->needs, settings); !why.empty())
      config.findings().no_effect(given.name, why);
  }
  if (parameters.heat_capacity <= parameters.gas_constant) {
    config.reject("toml", "isobaric_specific_heat_dry_air must exceed gas_constant_dry_air");
  }
  return parameters;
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
  text += "\nThese belong to processes that are not built, and are accepted with a notice:\n";
  for (const auto& unbuilt_name : words(unbuilt_names)) {
    text += fmt::format("{}`{}`", text.ends_with('\n') ? "" : ", ", unbuilt_name);
  }
  return text + ".\n";
}

}  // namespace meltemi::atmosphere::impl
