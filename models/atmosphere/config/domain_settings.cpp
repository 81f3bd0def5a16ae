#include <cmath>
#include <filesystem>
#include <limits>
#include <numbers>

#include <fmt/format.h>

#include <meltemi/layouts/errors.hpp>
#include <meltemi/models/atmosphere/config/elevation/notes.hpp>
#include <meltemi/models/atmosphere/config/reading.hpp>
#include <meltemi/models/driver/text/text_file.hpp>

namespace meltemi::atmosphere::impl {
namespace {

void read_levels(LayeredConfig& config, Settings& settings) {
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

void read_geometry(LayeredConfig& config, Settings& settings) {
  using enum Geometry;
  const Geometry geometry = settings.geometry = chosen<Geometry>(
      config, "config", {{"sphere", sphere}, {"column", column}, {"box", box}, {"plane", plane}});
  settings.single_precision = config.text("FLOAT_TYPE") == "Float32";
  settings.h_elem = config.integer("h_elem");
  settings.x_elem = config.integer("x_elem");
  settings.y_elem = config.integer("y_elem");
  settings.x_max = config.real("x_max");
  settings.y_max = config.real("y_max");
  settings.nh_poly = config.integer("nh_poly");
  settings.bubble = geometry == sphere && config.flag("bubble");
  settings.deep_atmosphere = geometry == sphere && config.flag("deep_atmosphere");

  const std::string why = "the domain is a " + config.text("config");
  if (geometry != sphere) no_effect(config, {"h_elem", "deep_atmosphere", "bubble"}, why);
  if (geometry != box && geometry != plane) no_effect(config, {"x_elem", "x_max"}, why);
  if (geometry != box) no_effect(config, {"y_elem", "y_max"}, why);
  if (geometry == column) config.no_effect("nh_poly", why);
}

void read_terrain_file(LayeredConfig& config, Terrain& terrain) {
  if (terrain.shape != Topography::earth) {
    no_effect(config, {"topography_file", "topography_variable", "topography_damping_factor"},
              "topography is not Earth");
    return;
  }
  config.no_effect("topo_smoothing", "topography_damping_factor smooths the Earth's terrain");
  terrain.smoothing = false;
  if (config.text("topography_file").empty()) {
    config.reject("topography",
                  "needs topography_file, a NetCDF file of global surface heights such as ETOPO's");
    return;
  }
  terrain.file = driver::impl::user_path(config.text("topography_file")).string();
  if (std::error_code ignored; !std::filesystem::is_regular_file(terrain.file, ignored)) {
    config.reject("topography_file", "there is no such file");
    return;
  }
  terrain.variable = config.text("topography_variable");
  try {
    for (const std::string& note : elevation::notes_on(terrain.file, terrain.variable))
      config.findings().notice(note);
  } catch (const InputError& error) {
    config.reject("topography_file", error.what());
  }
}

void read_terrain(LayeredConfig& config, Settings& settings) {
  using enum Topography;
  Terrain& terrain = settings.terrain;
  terrain = {.shape = chosen<Topography>(config, "topography",
                                         {{"NoWarp", flat},
                                          {"Earth", earth},
                                          {"DCMIP200", dcmip200},
                                          {"Hughes2023", hughes2023},
                                          {"JablonowskiWilliamson", jablonowski_williamson},
                                          {"Agnesi", agnesi},
                                          {"Schar", schar},
                                          {"Cosine2D", cosine_2d},
                                          {"Cosine3D", cosine_3d}}),
             .sleve = config.text("mesh_warp_type") == "SLEVE",
             .sleve_eta = config.real("sleve_eta"),
             .sleve_s = config.real("sleve_s"),
             .smoothing = config.flag("topo_smoothing")};
  if (!config.text("topography_damping_factor").empty())
    terrain.damping_factor = config.real("topography_damping_factor");
  read_terrain_file(config, terrain);
  if (terrain.shape == flat) {
    no_effect(config, {"mesh_warp_type", "sleve_eta", "sleve_s", "topo_smoothing"}, "the ground is flat");
    return;
  }
  if (!terrain.sleve) no_effect(config, {"sleve_eta", "sleve_s"}, "mesh_warp_type is Linear");
  if (!config.is_valid("config")) return;

  const Geometry geometry = settings.geometry;
  if (terrain.shape < agnesi) {
    if (geometry != Geometry::sphere) config.reject("topography", "needs config: sphere");
  } else if (geometry != Geometry::box && (geometry != Geometry::plane || terrain.shape == cosine_3d)) {
    config.reject("topography",
                  terrain.shape == cosine_3d ? "needs config: box" : "needs config: plane or box");
  }
}

}  // namespace

void read_domain(LayeredConfig& config, Settings& settings) {
  read_geometry(config, settings);
  read_levels(config, settings);
  read_terrain(config, settings);
}

double node_spacing(const Settings& s) {
  if (s.geometry == Geometry::column) return std::numeric_limits<double>::infinity();
  if (s.geometry == Geometry::plane) return s.x_max / s.x_elem / s.nh_poly;
  if (s.geometry == Geometry::box) return std::sqrt(s.x_max / s.x_elem * s.y_max / s.y_elem) / s.nh_poly;
  return s.parameters.planet_radius * std::sqrt(4 * std::numbers::pi / 6) / s.h_elem / s.nh_poly;
}

}  // namespace meltemi::atmosphere::impl
