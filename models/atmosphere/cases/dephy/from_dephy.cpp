#include <algorithm>
#include <cmath>
#include <numbers>

#include <fmt/format.h>

#include <meltemi/layouts/errors.hpp>
#include <meltemi/models/atmosphere/cases/dephy/dephy_forcing.hpp>
#include <meltemi/models/atmosphere/data/data_files.hpp>
#include <meltemi/models/driver/config/input_files.hpp>
#include <meltemi/models/driver/config/key_rows.hpp>

namespace meltemi::atmosphere::impl {
namespace {

using driver::Config;

DephyFile open(const Config& config) {
  return DephyFile(driver::impl::locate(layers_of(config).value("dephy_file"), layers_of(config)));
}

/// Of a variable that the model takes as constant.
double constant_in(const DephyFile& file, const std::string& variable, double least, double most) {
  const auto [low, high] = std::ranges::minmax(file.values(variable));
  if (low < least || high > most) file.refuse(fmt::format("has {} outside {} to {}.", variable, least, most));
  if (high - low > 1e-3 * std::abs(high))
    file.refuse("has a " + variable + " that changes with time, which is not built.");
  return high;
}

void prefer_grid(Config& config, const DephyFile& file) {
  prefer(config, "config", "column");
  prefer(config, "z_max", fmt::format("{}", std::min(file.top(), 30000.0)));
  prefer(config, "z_elem", "100");
  if (config.is_set("dz_bottom") || !config.flag("z_stretch")) return;
  const double mean_thickness = config.real("z_max") / config.integer("z_elem");
  if (mean_thickness <= 50 && !config.is_set("z_stretch")) return prefer(config, "z_stretch", "false");
  prefer(config, "dz_bottom", fmt::format("{}", std::min(mean_thickness / 10, 30.0)));
}

void prefer_physics(Config& config, const DephyFile& file) {
  prefer_surface(config);
  prefer(config, "microphysics_model", "1M");
  if (config.text("config") == "column" && config.text("vert_diff").empty())
    prefer(config, "turbconv", "tke_plume");
  if (file.text("radiation") == "on") prefer(config, "rad", "allsky");
  if (config.text("rad").empty() || config.text("rad") == "DYCOMS") return;
  prefer(config, "insolation", "timevarying");
  prefer(config, "dt_rad", "10mins");
  prefer(config, "latitude", fmt::format("{:.6g}", constant_in(file, "lat", -90, 90)));
  prefer(config, "longitude", fmt::format("{:.7g}", constant_in(file, "lon", -360, 360)));
}

std::map<std::string, double> parameters_of(const DephyFile& file) {
  struct Ground {
    double albedo, roughness;
  };
  const std::map<std::string, Ground> grounds{
      {"ocean", {0.07, 1.5e-4}}, {"land", {0.2, 0.1}}, {"seaice", {0.8, 5e-4}}, {"landice", {0.8, 1e-3}}};
  const auto found = grounds.find(file.text("surface_type"));
  if (found == grounds.end())
    file.refuse("has surface_type = '" + file.text("surface_type") +
                "', which is none of ocean, land, seaice and landice.");
  const double roughness = file.text("surface_forcing_wind") == "z0" ? constant_in(file, "z0", 1e-9, 100)
                                                                     : found->second.roughness;
  const double sine =
      file.number("forc_geo") != 0 ? std::sin(constant_in(file, "lat", -90, 90) * std::numbers::pi / 180) : 0;
  return {{"momentum_roughness_length", roughness},
          {"scalar_roughness_length", file.has("z0h") ? constant_in(file, "z0h", 1e-12, 100) : roughness},
          {"idealized_ocean_albedo", file.has("alb") ? constant_in(file, "alb", 0, 1) : found->second.albedo},
          {"f_plane_coriolis_frequency", 2 * Constants{}.rotation_rate * sine}};
}

Profile air_of(const DephyFile& file, const Constants& c, bool is_moist) {
  const auto bounded = [&](const char* what, const std::vector<double>& values, double least, double most,
                           const char* units) {
    const auto [low, high] = std::ranges::minmax(values);
    if (!(low >= least && high <= most))
      file.refuse(fmt::format("has an initial {} from {:g} to {:g}, where {:g} to {:g} {} can be.", what, low,
                              high, least, most, units));
    return file.profile(what, values);
  };
  std::vector<double> pressures = file.values("pa");
  if (bounded("pressure", pressures, 1e-6, 1.2e5, "Pa")(0) < 3e4)
    file.refuse("has a pressure on the ground under 30,000 Pa. It must be in Pa.");
  for (double& p : pressures) p = std::log(p);
  return [T = bounded("temperature", initial_temperatures(file), 100, 400, "K"),
          q = bounded("humidity", initial_humidities(file), -1e-6, 0.1, "kg/kg"),
          u = bounded("eastward wind", file.values("ua"), -300, 300, "m/s"),
          v = bounded("northward wind", file.values("va"), -300, 300, "m/s"),
          log_p = file.profile("pa", pressures), top = file.top(), c,
          is_moist](double /*x*/, double /*y*/, double z) {
    // Above the file the air is isothermal, and keeps its relative humidity.
    const double thinning = std::exp(-c.gravity * std::max(z - top, 0.0) / (c.gas_constant * T(z)));
    return InitialAir{T(z), std::exp(log_p(z)) * thinning, u(z), v(z), is_moist ? std::max(q(z), 0.0) : 0};
  };
}

void note_what_is_left(Config& config, const DephyFile& file) {
  driver::impl::Findings& findings = layers_of(config).findings();
  if (file.text("radiation") == "tend" && !config.text("rad").empty())
    findings.notice("The model's own radiation takes the place of the DEPHY file's radiative tendency.");
  if (file.top() < config.real("z_max"))
    findings.notice(fmt::format("The DEPHY file ends at {:g} m. Its last values hold from there to the lid.",
                                file.top()));
  if (file.end_of_forcing() < driver::seconds(config.duration("t_end")))
    findings.notice(
        fmt::format("The DEPHY file's forcing ends after {:g} hours. Its last values hold from then on.",
                    file.end_of_forcing() / 3600));
  if (config.text("microphysics_model") == "dry" && std::ranges::max(initial_humidities(file)) > 0)
    findings.notice("The air is dry, so the DEPHY file's water is left out.");
  for (const char* variable : {"o3", "emis", "sza", "i0", "z0q"}) {
    if (file.has(variable)) findings.notice(fmt::format("The DEPHY file's {} is not read.", variable));
  }
}

Scenario scenario_of(Config& config) {
  if (config.text("dephy_file").empty()) {
    config.reject("initial_condition", "needs dephy_file");
    return {};
  }
  Scenario scenario;
  checking(config, "dephy_file", [&] {
    const DephyFile file = open(config);
    prefer(config, "start_date", driver::impl::to_string(file.start()));
    prefer(config, "t_end", fmt::format("{}secs", file.length()));
    prefer_grid(config, file);
    prefer_physics(config, file);
    air_of(file, {}, true);
    Scenario found{surface_of(file), forcing_of(file, config.text("rad").empty()), parameters_of(file)};
    if (file.has("tke")) found.species["tke"] = file.profile("tke", file.values("tke"));
    note_what_is_left(config, file);
    scenario = std::move(found);
  });
  return scenario;
}

}  // namespace

Case from_dephy() {
  using namespace driver::impl::key_rows;
  return {.name = "DEPHY",
          .is_analytic = false,
          .keys = {built("dephy_file", "~", "", file, "A column case in DEPHY's format, which it then runs")},
          .chosen_by = "dephy_file",
          .scenario = scenario_of,
          .make = [](const Config& config, const Settings& settings) {
            return air_of(open(config), settings.constants, settings.moisture.has_value());
          }};
}

}  // namespace meltemi::atmosphere::impl
