#include <cmath>
#include <filesystem>

#include <fmt/format.h>

#include <meltemi/models/atmosphere/domain/elevation/notes.hpp>
#include <meltemi/models/atmosphere/domain/reading.hpp>
#include <meltemi/models/driver/text/text_file.hpp>

namespace meltemi::atmosphere::impl {
namespace {

void read_levels(LayeredConfig& config, Domain& domain) {
  const bool has_dz_top = !config.text("dz_top").empty();
  domain.z_elem = config.integer("z_elem");
  domain.z_max = config.real("z_max");
  domain.dz_bottom = config.real("dz_bottom");
  domain.dz_top = has_dz_top ? config.real("dz_top") : 0;
  domain.stretching = has_dz_top ? Stretching::exponential : Stretching::tanh;

  const double mean = domain.z_max / domain.z_elem;
  const auto is_mean = [&](double thickness) { return std::abs(thickness - mean) <= 1e-9 * mean; };
  if (!config.flag("z_stretch")) {
    domain.stretching = Stretching::uniform;
    no_effect(config, {"dz_bottom", "dz_top"}, "z_stretch is false");
  } else if (is_mean(domain.dz_bottom) && (!has_dz_top || is_mean(domain.dz_top))) {
    domain.stretching = Stretching::uniform;
  } else if (all_valid(config, {"z_elem", "z_max", "dz_bottom", "dz_top", "z_stretch"})) {
    const std::string mean_text =
        fmt::format("z_max / z_elem = {:g} / {} = {:g} m", domain.z_max, domain.z_elem, mean);
    if (domain.dz_bottom >= mean) {
      config.reject("dz_bottom", "stretched levels start thinner than " + mean_text +
                                     "; lower dz_bottom, or set z_stretch: false");
    }
    if (has_dz_top && (domain.dz_top <= mean || domain.dz_top + domain.dz_bottom >= domain.z_max)) {
      config.reject("dz_top", "must lie between " + mean_text + " and z_max - dz_bottom");
    }
    if (has_dz_top && domain.z_elem < 3)
      config.reject("z_elem", "stretching with dz_top needs at least 3 levels");
  }
}

void read_geometry(LayeredConfig& config, Domain& domain) {
  using enum Geometry;
  const Geometry geometry = domain.geometry = chosen<Geometry>(
      config, "config", {{"sphere", sphere}, {"column", column}, {"box", box}, {"plane", plane}});
  domain.single_precision = config.text("FLOAT_TYPE") == "Float32";
  domain.h_elem = config.integer("h_elem");
  domain.x_elem = config.integer("x_elem");
  domain.y_elem = config.integer("y_elem");
  domain.x_max = config.real("x_max");
  domain.y_max = config.real("y_max");
  domain.nh_poly = config.integer("nh_poly");
  domain.bubble = geometry == sphere && config.flag("bubble");
  domain.deep_atmosphere = geometry == sphere && config.flag("deep_atmosphere");

  const std::string why = "the domain is a " + config.text("config");
  if (geometry != sphere) no_effect(config, {"h_elem", "deep_atmosphere", "bubble"}, why);
  if (geometry != box && geometry != plane) no_effect(config, {"x_elem", "x_max"}, why);
  if (geometry != box) no_effect(config, {"y_elem", "y_max"}, why);
  if (geometry == column) {
    config.no_effect("nh_poly", why);
    domain.members = config.integer("ensemble_size");
  } else if (config.integer("ensemble_size") > 1) {
    config.reject("ensemble_size", "needs config: column");
  }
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
}

void read_terrain(LayeredConfig& config, Domain& domain) {
  using enum Topography;
  Terrain& terrain = domain.terrain;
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

  const Geometry geometry = domain.geometry;
  if (terrain.shape < agnesi) {
    if (geometry != Geometry::sphere) config.reject("topography", "needs config: sphere");
  } else if (geometry != Geometry::box && (geometry != Geometry::plane || terrain.shape == cosine_3d)) {
    config.reject("topography",
                  terrain.shape == cosine_3d ? "needs config: box" : "needs config: plane or box");
  }
}

}  // namespace

std::vector<driver::Key> domain_keys() {
  using namespace driver::impl::key_rows;
  // clang-format off
  return {
    built("config", "sphere", "A", choice("sphere column box plane"), "Shape of the domain"),
    built("FLOAT_TYPE", "Float32", "A", choice("Float32 Float64"), "Precision of the state"),
    built("h_elem", "6", "A", whole(1, 10000), "Elements on each edge of the cube"),
    built("nh_poly", "3", "A", whole(1, 7), "Degree of the polynomials in an element"),
    built("z_elem", "10", "A", whole(2, 1e6), "Number of levels"),
    built("z_max", "30000", "A", positive, "Height of the lid, m"),
    built("z_stretch", "true", "A", flag, "Let levels thicken with height"),
    built("dz_bottom", "500", "A", positive, "Thickness of the first stretched level, m"),
    built("dz_top", "~", "A", positive, "Thickness of the last level, m; selects exponential stretching"),
    built("deep_atmosphere", "true", "A", flag, "Drop the shallow-atmosphere approximation"),
    built("bubble", "false", "A", flag, "Make each element's quadrature give its true area"),
    built("x_elem", "6", "A", whole(1, 1e6), "Elements along x"),
    built("y_elem", "6", "A", whole(1, 1e6), "Elements along y"),
    built("x_max", "300000", "A", positive, "Periodic width along x, m"),
    built("y_max", "300000", "A", positive, "Periodic width along y, m"),
    built("latitude", "0", "B", between(-90, 90), "Of a column, a box or a plane, for radiation and the ground's temperature"),
    built("ensemble_size", "1", "A", whole(1, 1e8), "Independent columns in one run"),
    built("topography", "NoWarp", "B",
          choice("NoWarp Earth DCMIP200 Hughes2023 JablonowskiWilliamson Agnesi Schar Cosine2D Cosine3D"),
          "Shape of the ground"),
    built("topography_file", "~", "B", file, "NetCDF file of global surface heights, for `Earth`"),
    built("topography_variable", "~", "B", text, "Its variable of heights or of geopotential, if it holds several"),
    built("mesh_warp_type", "SLEVE", "B", choice("SLEVE Linear"), "How levels follow the ground"),
    built("sleve_eta", "0.7", "B", between(0.001, 1), "Relative height at which SLEVE levels turn flat"),
    built("sleve_s", "10", "B", positive, "How slowly they flatten"),
    built("topo_smoothing", "false", "B", flag, "Smooth idealised terrain"),
    built("topography_damping_factor", "~", "B", between(1, 1e6), "How much real terrain is diffused; by default it is filtered, and keeps its height"),
  };
  // clang-format on
}

Domain read_domain(LayeredConfig& config) {
  Domain domain;
  read_geometry(config, domain);
  read_levels(config, domain);
  read_terrain(config, domain);
  return domain;
}

void check_domain(LayeredConfig& config, const Domain& domain) {
  checking(config, "topography_file", [&] {
    if (domain.terrain.file.empty()) return;
    for (const std::string& note : elevation::notes_on(domain.terrain.file, domain.terrain.variable))
      config.findings().notice(note);
  });
  const double least_spacing = std::sqrt(Terrain::smoothing_per_pass / Terrain::damping_per_pass);
  if (domain.has_terrain() && domain.terrain.smoothing && domain.node_spacing() < least_spacing) {
    config.reject(
        "topo_smoothing",
        fmt::format("flattens the ground unless nodes are {:.1f} km apart or more", least_spacing / 1000));
  }
}

}  // namespace meltemi::atmosphere::impl
