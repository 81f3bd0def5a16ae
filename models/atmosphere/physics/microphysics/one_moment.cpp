#include <meltemi/models/atmosphere/physics/microphysics/precipitation.hpp>
#include <meltemi/models/atmosphere/physics/microphysics/sedimentation.hpp>
#include <meltemi/models/atmosphere/physics/microphysics/subgrid_conversions.hpp>
#include <meltemi/models/driver/config/key_rows.hpp>
#include <meltemi/operators/vertical/scan.hpp>

namespace meltemi::atmosphere::impl {
namespace {

Conversions conversions_of(const driver::Config& config) {
  const auto acts = [&](const char* key) { return !config.text(key).empty(); };
  return {.liquid_formation = acts("cloud_liquid_formation"),
          .ice_formation = acts("cloud_ice_formation"),
          .ice_melt = acts("cloud_ice_melt"),
          .rain_autoconversion = acts("rain_autoconversion"),
          .snow_autoconversion = acts("snow_autoconversion"),
          .rain_evaporation = acts("rain_condensation_evaporation"),
          .snow_deposition = acts("snow_deposition_sublimation"),
          .snow_melt = acts("snow_melt"),
          .rain_collects_liquid = acts("cloud_liquid_rain_accretion"),
          .snow_collects_liquid = acts("cloud_liquid_snow_accretion"),
          .rain_collects_ice = acts("cloud_ice_rain_accretion"),
          .snow_collects_ice = acts("cloud_ice_snow_accretion"),
          .rain_meets_snow = acts("rain_snow_accretion"),
          .counts_ice_nuclei = config.text("cloud_ice_formation") == "TemperatureDependent"};
}

struct GatherHydrometeors {
  template <class Number>
  MELTEMI_INLINE Hydrometeors<Number> operator()(const Number& liquid, const Number& ice, const Number& rain,
                                                 const Number& snow) const {
    return {liquid, ice, rain, snow};
  }
};

/// Conversions change neither the mass nor the energy, so the temperature follows from them.
template <class Grid>
void set_up(Setup<Grid>& setup) {
  using Real = typename Grid::Real;
  const Grid& grid = setup.grid;
  const Constants& constants = setup.settings.constants;
  const int first = setup.settings.moisture->first_hydrometeor,
            points = setup.settings.moisture->subgrid_points;
  const auto rates = setup.template field<Hydrometeors<Real>>(grid.centers(), "rates of hydrometeors");
  const auto fallout = setup.template field<Fallout<Real>>(grid.surface(), "precipitation");
  const Sources<Grid> sources{.energy = setup.field(grid.centers(), "falling energy"),
                              .water = setup.field(grid.centers(), "falling water"),
                              .energy_from_ground = fallout.member(&Fallout<Real>::energy),
                              .water_from_ground = fallout.member(&Fallout<Real>::water)};
  setup.slots.sources.push_back(sources);

  const Sedimentation<Real> fall{Water<Real>(constants), Real(constants.gravity),
                                 Real(driver::seconds(setup.settings.dt))};
  const SubgridConversions<Real> convert{
      {fall.water, fall.g, Real(constants.freezing_temperature), conversions_of(setup.config)},
      {points, constants.subgrid_correlation},
      fall.dt,
      setup.config.integer(points > 1 ? "microphysics_n_substeps_quadrature" : "microphysics_n_substeps")};
  const auto parameters = setup.template parameters<ConversionParameters>(
      "condensation_evaporation_timescale", "sublimation_deposition_timescale",
      "rain_autoconversion_timescale", "cloud_liquid_water_specific_humidity_autoconversion_threshold",
      "snow_autoconversion_timescale", "cloud_ice_specific_humidity_autoconversion_threshold",
      "cloud_liquid_rain_collision_efficiency", "cloud_liquid_snow_collision_efficiency",
      "cloud_ice_rain_collision_efficiency", "cloud_ice_snow_collision_efficiency");
  const auto speeds = setup.template parameters<FallSpeeds>("fixed_cloud_liquid_terminal_velocity",
                                                            "fixed_cloud_ice_terminal_velocity",
                                                            "fixed_snow_terminal_velocity");

  setup.update([=](const Air<Grid>& air) {
    const State<Grid>& y = air.y;
    const auto ratio = [&](int k) { return y.tracers[first + k] / y.rho; };
    assign(rates, packwise(convert, parameters, y.rho, air.thermo.temperature, humidity(y),
                           or_zero(air.thermo.spread), ratio(0), ratio(1), ratio(2), ratio(3)));
    for_each_column("sedimentation", y.rho.space().grid(), fall, rates, sources.energy, sources.water,
                    fallout, air_cells(air),
                    packwise(GatherHydrometeors{}, ratio(0), ratio(1), ratio(2), ratio(3)),
                    read_only(speeds));
  });
  setup.tendency(
      [first, each = std::array{rates.component(0), rates.component(1), rates.component(2),
                                rates.component(3)}](const State<Grid>& dy, const Air<Grid>& /*air*/) {
        for (int k = 0; k < 4; ++k) assign(dy.tracers[first + k], dy.tracers[first + k] + each[k]);
      },
      {.mass = true, .energy = true, .species = true});

  output_precipitation(setup, fallout.member(&Fallout<Real>::water), fallout.member(&Fallout<Real>::snow));
  for (const auto& path : {std::pair{"rwp", first + 2}, {"swp", first + 3}}) {
    setup.output_surface(path.first, [species = path.second](const auto& values, const Air<Grid>& air) {
      assign(values, column_integral(power<2>(radius_ratio()) * air.y.tracers[species]));
    });
  }
}

void check(driver::Config& config, Settings& settings) {
  Moisture& moisture = *settings.moisture;
  const auto first = std::ranges::find(settings.species, "huscl",
                                       [](const Species& each) { return each.variable.short_name; });
  moisture.first_hydrometeor = static_cast<int>(first - settings.species.begin());
  moisture.diffuses_moist_energy = true;
  if (moisture.subgrid_points > 1) {
    config.no_effect("microphysics_n_substeps",
                     "microphysics_n_substeps_quadrature counts under subgrid averaging");
  } else {
    config.no_effect("microphysics_n_substeps_quadrature", "subgrid averaging is off");
  }
  for (const auto& [key, names] : std::initializer_list<std::pair<std::string, std::vector<const char*>>>{
           {"cloud_liquid_formation", {"condensation_evaporation_timescale"}},
           {"cloud_ice_formation", {"sublimation_deposition_timescale"}},
           {"rain_autoconversion",
            {"rain_autoconversion_timescale",
             "cloud_liquid_water_specific_humidity_autoconversion_threshold"}},
           {"snow_autoconversion",
            {"snow_autoconversion_timescale", "cloud_ice_specific_humidity_autoconversion_threshold"}},
           {"cloud_liquid_rain_accretion", {"cloud_liquid_rain_collision_efficiency"}},
           {"cloud_liquid_snow_accretion", {"cloud_liquid_snow_collision_efficiency"}},
           {"cloud_ice_rain_accretion", {"cloud_ice_rain_collision_efficiency"}},
           {"cloud_ice_snow_accretion", {"cloud_ice_snow_collision_efficiency"}}}) {
    if (!config.text(key).empty()) continue;
    for (const char* name : names) settings.parameters.no_effect(name, key + " is off");
  }
}

}  // namespace

Process one_moment_microphysics() {
  using namespace driver::impl::key_rows;
  const auto hydrometeor = [](const char* name, const char* meaning) {
    return Species{.variable = {name, meaning, "", "kg kg-1"}, .is_passive = false};
  };
  std::vector<Output> variables = precipitation_variables();
  variables.insert(variables.end(),
                   {{{"rwp", "Rain water path", "atmosphere_mass_content_of_liquid_precipitation", "kg m-2"}},
                    {{"swp", "Snow path", "atmosphere_mass_content_of_snow", "kg m-2"}}});
  return {
      .name = "1M microphysics",
      .when = {"microphysics_model", "1M"},
      .keys =
          {
              // clang-format off
        built("microphysics_n_substeps", "3", "C", whole(1, 1000), "Substeps of its conversions, without subgrid averaging"),
        built("microphysics_n_substeps_quadrature", "2", "C", whole(1, 1000), "The same with it"),
        built("cloud_liquid_formation", "CloudLiquidFormation", "C", partly_built("CloudLiquidFormation ~", "*"), "How vapour becomes droplets"),
        built("cloud_ice_formation", "TemperatureDependent", "C", partly_built("TemperatureDependent ConstantTimescale ~", "*"), "How vapour becomes ice"),
        built("cloud_ice_melt", "CloudIceMelt", "C", partly_built("CloudIceMelt ~", "*"), "How ice becomes droplets"),
        built("rain_autoconversion", "Kessler1M", "C", partly_built("Kessler1M ~", "*"), "How droplets become rain"),
        built("snow_autoconversion", "NoSupersaturation", "C", partly_built("NoSupersaturation ~", "*"), "How ice becomes snow"),
        built("rain_condensation_evaporation", "RainEvaporation", "C", partly_built("RainEvaporation ~", "*"), "How rain becomes vapour"),
        built("snow_deposition_sublimation", "DepositionAndSublimation", "C", partly_built("DepositionAndSublimation ~", "*"), "How snow gains and loses vapour"),
        built("snow_melt", "SnowMelt", "C", partly_built("SnowMelt ~", "*"), "How snow becomes rain"),
        built("cloud_liquid_rain_accretion", "CloudLiquidRainAccretion", "C", partly_built("CloudLiquidRainAccretion ~", "*"), "How rain collects droplets"),
        built("cloud_liquid_snow_accretion", "CloudLiquidSnowAccretion", "C", partly_built("CloudLiquidSnowAccretion ~", "*"), "How snow collects droplets"),
        built("cloud_ice_rain_accretion", "CloudIceRainAccretion", "C", partly_built("CloudIceRainAccretion ~", "*"), "How rain collects ice"),
        built("cloud_ice_snow_accretion", "CloudIceSnowAccretion", "C", partly_built("CloudIceSnowAccretion ~", "*"), "How snow collects ice"),
        built("rain_snow_accretion", "RainSnowAccretion", "C", partly_built("RainSnowAccretion ~", "*"), "How rain and snow merge"),
              // clang-format on
          },
      .parameters =
          {{"condensation_evaporation_timescale", 10, positive, "s",
            "Time in which cloud liquid comes to saturation"},
           {"sublimation_deposition_timescale", 10, positive, "s", "Time in which cloud ice sublimates"},
           {"rain_autoconversion_timescale", 1000, positive, "s", "Time in which cloud liquid becomes rain"},
           {"cloud_liquid_water_specific_humidity_autoconversion_threshold", 5e-4, positive, "kg kg-1",
            "The liquid that stays"},
           {"snow_autoconversion_timescale", 100, positive, "s", "Time in which cloud ice becomes snow"},
           {"cloud_ice_specific_humidity_autoconversion_threshold", 1e-6, positive, "kg kg-1",
            "The ice that stays"},
           {"cloud_liquid_rain_collision_efficiency", 0.8, fraction, "1",
            "Share of the droplets in its way that rain collects"},
           {"cloud_liquid_snow_collision_efficiency", 0.1, fraction, "1",
            "Share of those that snow collects"},
           {"cloud_ice_rain_collision_efficiency", 1, fraction, "1",
            "Share of the crystals that rain collects"},
           {"cloud_ice_snow_collision_efficiency", 0.1, fraction, "1", "Share of those that snow collects"},
           {"fixed_cloud_liquid_terminal_velocity", 0.01, non_negative, "m s-1",
            "Speed at which droplets fall"},
           {"fixed_cloud_ice_terminal_velocity", 0.01, non_negative, "m s-1", "That of crystals"},
           {"fixed_snow_terminal_velocity", 1, non_negative, "m s-1", "That of snow"}},
      .species = {hydrometeor("huscl", "Cloud liquid water, without that of a plume"),
                  hydrometeor("husci", "Cloud ice, without that of a plume"),
                  hydrometeor("husra", "Mass fraction of rain"),
                  hydrometeor("hussn", "Mass fraction of snow")},
      .fields = {derived("rates of hydrometeors", On::centers, 4), derived("falling water", On::centers),
                 derived("falling energy", On::centers), derived("precipitation", On::surface, 3)},
      .variables = variables,
      .roles = {Role::reads_clouds},
      .check = check,
      .set_up = [](auto& setup) { set_up(setup); }};
}

}  // namespace meltemi::atmosphere::impl
