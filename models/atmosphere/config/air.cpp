#include <array>

#include <meltemi/models/atmosphere/config/air.hpp>

namespace meltemi::atmosphere::impl {
namespace {

enum class Needs : std::uint8_t { nothing, sphere, water, subgrid };

struct Constant {
  const char* name;
  double Constants::* member;
  driver::impl::Rule rule;
  const char* units;
  const char* meaning;
  Needs needs = Needs::nothing;
};

using C = Constants;
using driver::rules::between, driver::rules::non_negative, driver::rules::number, driver::rules::positive;

// clang-format off
constexpr auto constants_table = std::to_array<Constant>({
  {"gravitational_acceleration", &C::gravity, positive, "m s-2", "Gravity"},
  {"planet_radius", &C::planet_radius, positive, "m", "Radius of the ground", Needs::sphere},
  {"angular_velocity_planet_rotation", &C::rotation_rate, number, "s-1", "Rate of rotation", Needs::sphere},
  {"gas_constant_dry_air", &C::gas_constant, positive, "J kg-1 K-1", "Gas constant of dry air"},
  {"isobaric_specific_heat_dry_air", &C::heat_capacity, positive, "J kg-1 K-1", "Its heat capacity at constant pressure"},
  {"thermodynamics_temperature_reference", &C::energy_zero_temperature, non_negative, "K", "Temperature at which enthalpy is zero"},
  {"temperature_minimum", &C::minimum_temperature, non_negative, "K", "Floor under the diagnosed temperature"},
  {"potential_temperature_reference_pressure", &C::reference_pressure, positive, "Pa", "Reference of the potential temperature"},
  {"mean_sea_level_pressure", &C::sea_level_pressure, positive, "Pa", "Surface pressure of the initial profiles"},
  {"temperature_surface_reference", &C::reference_surface_temperature, positive, "K", "Bottom of the reference profile"},
  {"temperature_min_reference", &C::reference_top_temperature, positive, "K", "Top of the reference profile"},
  {"gas_constant_vapor", &C::vapor_gas_constant, positive, "J kg-1 K-1", "Gas constant of vapour", Needs::water},
  {"isobaric_specific_heat_vapor", &C::vapor_heat_capacity, positive, "J kg-1 K-1", "Its heat capacity at constant pressure", Needs::water},
  {"isobaric_specific_heat_liquid", &C::liquid_heat_capacity, positive, "J kg-1 K-1", "That of liquid water", Needs::water},
  {"isobaric_specific_heat_ice", &C::ice_heat_capacity, positive, "J kg-1 K-1", "That of ice", Needs::water},
  {"latent_heat_vaporization_at_reference", &C::vaporization_heat, positive, "J kg-1", "Latent heat of vaporisation", Needs::water},
  {"latent_heat_sublimation_at_reference", &C::sublimation_heat, positive, "J kg-1", "Latent heat of sublimation", Needs::water},
  {"temperature_water_freeze", &C::freezing_temperature, positive, "K", "Above it all condensate is liquid", Needs::water},
  {"temperature_homogenous_nucleation", &C::nucleation_temperature, positive, "K", "Below it all is ice", Needs::water},
  {"temperature_triple_point", &C::triple_temperature, positive, "K", "Temperature of water's triple point", Needs::water},
  {"pressure_triple_point", &C::triple_pressure, positive, "Pa", "Its pressure", Needs::water},
  {"c_smag", &C::smagorinsky_constant, non_negative, "1", "Subgrid mixing length over the cell's thickness", Needs::subgrid},
  {"diagnostic_covariance_coeff", &C::subgrid_variance, non_negative, "1", "Factor on subgrid variances", Needs::subgrid},
  {"Tq_correlation_coefficient", &C::subgrid_correlation, between(-1, 1), "1", "Subgrid correlation of temperature and water", Needs::subgrid},
});
// clang-format on

/// Empty if it acts.
std::string_view why_no_effect(Needs needs, const LayeredConfig& config,
                               const std::optional<Moisture>& moisture) {
  if (needs == Needs::sphere && config.text("config") != "sphere") return "the domain is not a sphere";
  if (needs < Needs::water) return {};
  if (!moisture) return "the air is dry";
  return needs == Needs::subgrid && moisture->subgrid_points == 1 ? "subgrid averaging is off" : "";
}

}  // namespace

std::vector<driver::Key> moisture_keys() {
  using namespace driver::impl::key_rows;
  // clang-format off
  return {
    built("microphysics_model", "dry", "B", partly_built("dry", "2M 2MP3"), "Water and its removal"),
    built("use_sgs_quadrature", "true", "B", flag, "Average condensation over unresolved variations"),
    built("sgs_distribution", "gaussian", "B", partly_built("gaussian mean", "lognormal"),
          "Their distribution. The width of `gaussian` uses the dry buoyancy frequency"),
    built("quadrature_order", "3", "B", whole(1, 5), "Points along each axis of that average"),
    built("cloud_model", "quadrature", "B", partly_built("quadrature grid_scale", "MLCloud"), "How cloud cover is found"),
  };
  // clang-format on
}

std::optional<Moisture> read_moisture(LayeredConfig& config) {
  if (config.text("microphysics_model") == "dry") {
    no_effect(config, {"use_sgs_quadrature", "sgs_distribution", "quadrature_order", "cloud_model"},
              "the air is dry");
    return std::nullopt;
  }
  if (!config.flag("use_sgs_quadrature")) config.no_effect("sgs_distribution", "use_sgs_quadrature is false");
  const bool resolved = config.text("sgs_distribution") == "mean" || !config.flag("use_sgs_quadrature");
  if (resolved) no_effect(config, {"quadrature_order", "cloud_model"}, "subgrid averaging is off");
  return Moisture{resolved ? 1 : config.integer("quadrature_order"),
                  config.text("cloud_model") == "quadrature"};
}

std::vector<Parameter> constants_as_parameters() {
  std::vector<Parameter> all;
  all.reserve(constants_table.size());
  for (const Constant& row : constants_table)
    all.push_back({row.name, Constants{}.*row.member, row.rule, row.units, row.meaning});
  return all;
}

Constants constants_from(const std::function<double(const std::string&, double)>& value_of) {
  Constants constants;
  for (const Constant& row : constants_table)
    constants.*row.member = value_of(std::string(row.name), constants.*row.member);
  return constants;
}

Constants read_constants(LayeredConfig& config, Parameters& parameters,
                         const std::optional<Moisture>& moisture) {
  const Constants constants =
      constants_from([&](const std::string& name, double /*fallback*/) { return parameters[name]; });
  for (const Constant& row : constants_table)
    parameters.no_effect(row.name, why_no_effect(row.needs, config, moisture));
  if (constants.vapor_heat_capacity <= constants.vapor_gas_constant)
    config.reject("toml", "isobaric_specific_heat_vapor must exceed gas_constant_vapor");
  if (constants.freezing_temperature <= constants.nucleation_temperature)
    config.reject("toml", "temperature_water_freeze must exceed temperature_homogenous_nucleation");
  if (constants.heat_capacity <= constants.gas_constant) {
    config.reject("toml", "isobaric_specific_heat_dry_air must exceed gas_constant_dry_air");
  }
  return constants;
}

}  // namespace meltemi::atmosphere::impl
