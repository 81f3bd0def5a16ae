#include <meltemi/core/kernels/plain_column.hpp>
#include <meltemi/models/atmosphere/physics/radiation/band_input.hpp>
#include <meltemi/models/atmosphere/physics/radiation/fluxes.hpp>
#include <meltemi/models/atmosphere/physics/total_cover.hpp>
#include <meltemi/models/driver/config/key_rows.hpp>
#include <meltemi/models/driver/text/text_file.hpp>

namespace meltemi::atmosphere::impl {
namespace {

using radiation::Layer;

constexpr const char* clear_fields[] = {"clear longwave up", "clear longwave down", "clear shortwave up",
                                        "clear shortwave down"};

radiation::Tables tables_of(const driver::Config& config) {
  return config.text("radiation_tables") == "full" ? radiation::Tables::full : radiation::Tables::reduced;
}

std::filesystem::path folder_of(const driver::Config& config) {
  return radiation::find_tables(tables_of(config), driver::impl::user_path(config.text("radiation_data")));
}

radiation::Options options_of(const driver::Config& config, const Settings& settings) {
  constexpr double gas_constant = 8.314462618, low_lid = 20000;
  const Constants& c = settings.constants;
  const auto above =
      settings.domain.z_max < low_lid ? radiation::Above::standard_air : radiation::Above::isothermal_layer;
  return {.with_clouds = config.text("rad") != "clearsky",
          .above = config.flag("add_isothermal_boundary_layer") ? above : radiation::Above::nothing,
          .gravity = c.gravity,
          .dry_molar_mass = gas_constant / c.gas_constant,
          .water_molar_mass = gas_constant / c.vapor_gas_constant};
}

template <class Grid>
void output_clouds(Setup<Grid>& setup, const BandInput<Grid>& input) {
  using Real = typename Grid::Real;
  const auto layers = input.columns().layers;
  for (const char* name : {"clt", "cltl"}) {
    setup.output_surface(name, [=](const auto& values, const Air<Grid>& air) {
      input.set_air(air);
      for_each_column("total cover", layers.space().grid(), TotalCover{}, values,
                      read_only(layers.member(&Layer<Real>::cloud_fraction)));
    });
  }
  const auto output_radius = [&](const char* name, Real Layer<Real>::* path, Real Layer<Real>::* radius) {
    setup.output_profile(name, [=](const auto& values, const Air<Grid>& air) {
      input.set_air(air);
      assign(values, where(layers.member(path) > 0, layers.member(radius), 0));
    });
  };
  output_radius("reffclw", &Layer<Real>::liquid_path, &Layer<Real>::liquid_radius);
  output_radius("reffcli", &Layer<Real>::ice_path, &Layer<Real>::ice_radius);
}

template <class Grid>
radiation::Fluxes<Grid> set_up_clear_sky(Setup<Grid>& setup) {
  const auto take = [&](int index, const std::string& name) {
    const auto flux = setup.field(setup.grid.faces(), clear_fields[index]);
    setup.output_profile(
        name + "cs", [flux](const auto& values, const auto& /*air*/) { assign(values, to_centers(flux)); });
    if (name != "rlu") setup.output(name + "scs", flux.level(0));
    if (name.ends_with('u')) setup.output(name + "tcs", flux.level(setup.grid.levels().cells()));
    return flux;
  };
  return {take(0, "rlu"), take(1, "rld"), take(2, "rsu"), take(3, "rsd")};
}

template <class Grid>
void set_up(Setup<Grid>& setup) {
  const driver::Config& config = setup.config;
  const radiation::Rrtmgp<typename Grid::Real> rrtmgp(tables_of(config), folder_of(config));
  const radiation::Options options = options_of(config, setup.settings);
  const BandInput<Grid> input(setup);
  if (options.with_clouds) output_clouds(setup, input);
  const auto clear =
      config.text("rad") == "allskywithclear" ? set_up_clear_sky(setup) : radiation::Fluxes<Grid>();
  const driver::Duration interval =
      config.text("dt_rad").empty() ? std::chrono::hours(1) : config.duration("dt_rad");

  set_up_radiation<Grid>(setup, interval,
                         [=](const RadiativeFluxes<Grid>& fluxes, const Air<Grid>& air, const auto& sun) {
                           input.set_air(air);
                           input.set_ends(air, sun);
                           radiation::Options now = options;
                           now.seed = static_cast<std::uint32_t>(std::llround(air.time));
                           rrtmgp.solve({fluxes.longwave_up,
                                         fluxes.longwave_down,
                                         fluxes.shortwave_up,
                                         fluxes.shortwave_down,
                                         {},
                                         fluxes.heating},
                                        input.columns(), now);
                           assign(fluxes.heating, fluxes.heating / volume());
                           now.with_clouds = false;
                           if (!clear.longwave_up.empty()) rrtmgp.solve(clear, input.columns(), now);
                         });
}

void check(driver::Config& config, Settings& settings) {
  try {
    folder_of(config);
  } catch (const InputError& error) {
    config.reject(config.is_set("radiation_data") ? "radiation_data" : "rad", error.what());
  }
  const bool is_clear = config.text("rad") == "clearsky";
  if (is_clear) config.no_effect("idealized_clouds", "rad is clearsky");
  if (is_clear || config.flag("idealized_clouds") || !settings.moisture) {
    settings.parameters.no_effect(
        {"prescribed_cloud_droplet_number_concentration", "ice_cloud_effective_radius"},
        "radiation sees no clouds of the model's own");
  } else if (settings.parameters.least("prescribed_cloud_droplet_number_concentration") == 0) {
    config.reject("rad", "needs a prescribed_cloud_droplet_number_concentration above 0");
  }
}

Process band_radiation(const char* name, const char* choice) {
  using namespace driver::impl::key_rows;
  Process process{
      .name = name,
      .when = {"rad", choice},
      .keys =
          {
              // clang-format off
        built("radiation_tables", "reduced", "", driver::rules::choice("reduced full"), "RRTMGP's tables: those with 240 terms, or with 480"),
        built("radiation_data", "~", "", text, "Their folder, if it is none of the usual places"),
              // clang-format on
          },
      .check = check,
      .set_up = [](auto& setup) { set_up(setup); }};
  add_band_input(process);
  return with_shared_parts(process);
}

Process cloudy_radiation(const char* name, const char* choice) {
  Process process = band_radiation(name, choice);
  process.roles.push_back(Role::reads_clouds);
  process.variables.insert(
      process.variables.end(),
      {{{"clt", "Total cloud cover", "cloud_area_fraction", "%"}, On::surface, Written::averaged_often},
       {{"cltl", "Total cloud cover, under ClimaAtmos's name for that of the longwave", "cloud_area_fraction",
         "%"}},
       {{"reffclw", "Effective radius of cloud droplets", "effective_radius_of_cloud_liquid_water_particles",
         "m"},
        On::centers},
       {{"reffcli", "Effective radius of cloud ice", "", "m"}, On::centers}});
  return process;
}

}  // namespace

Process clear_sky_radiation() { return band_radiation("clear-sky radiation", "clearsky"); }

Process all_sky_radiation() { return cloudy_radiation("all-sky radiation", "allsky"); }

Process all_sky_with_clear_radiation() {
  Process process = cloudy_radiation("all-sky radiation with clear-sky fluxes", "allskywithclear");
  for (const char* name : clear_fields) process.fields.push_back(held(name, On::faces));
  // Each is that of all sky under another name. The ground emits the same under both.
  for (Output output : std::vector(process.variables)) {
    driver::Variable& variable = output.variable;
    if (variable.units != "W m-2" || variable.short_name == "rsdt" || variable.short_name == "rlus") continue;
    variable.short_name += "cs";
    variable.long_name += ", without clouds";
    variable.standard_name += "_assuming_clear_sky";
    process.variables.push_back(output);
  }
  return process;
}

}  // namespace meltemi::atmosphere::impl
