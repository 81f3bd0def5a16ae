#pragma once

#include <meltemi/core/core.hpp>
#include <meltemi/models/atmosphere/model/atmosphere.hpp>
#include <meltemi/models/atmosphere/model/definition.hpp>
#include <meltemi/models/driver/job/job.hpp>

#include "measure.hpp"

namespace meltemi::benchmarks {

/// Entries of a YAML mapping, each followed by a comma.
using Keys = std::string;

struct Size {
  int h_elem;
  int levels;

  [[nodiscard]] std::string name() const {
    return std::string("h").append(std::to_string(h_elem)).append("/z").append(std::to_string(levels));
  }
};

/// The size that the headline figures are for.
inline constexpr Size standard_size{impl::on_gpu ? 30 : 16, 63};

/// With the default numerics, and so with the step that `dt: auto` takes.
inline Keys without_physics(Size size, const std::string& initial_condition) {
  return "h_elem: " + std::to_string(size.h_elem) + ", z_elem: " + std::to_string(size.levels) +
         ", dz_bottom: 30, disable_surface_flux_tendency: true, initial_condition: " + initial_condition +
         ", ";
}

inline Keys dry_wave(Size size) { return without_physics(size, "DryBaroclinicWave"); }

/// With `mean`, only saturated cells condense.
inline Keys moist_wave(Size size, const std::string& distribution = "mean") {
  return without_physics(size, "MoistBaroclinicWave") +
         "microphysics_model: 0M, sgs_distribution: " + distribution + ", ";
}

inline Keys with_tracers(Size size, int count, bool limited) {
  Keys keys = dry_wave(size) + (limited ? "apply_sem_quasimonotone_limiter: true, " : "") + "tracers: [";
  for (int k = 0; k < count; ++k)
    keys += "{name: q" + std::to_string(k) + ", peak: 1, x: " + std::to_string(9 * k) +
            ", z: 5e3, radius: 6e6, depth: 2e4}, ";
  return keys + "], ";
}

inline atmosphere::impl::Blueprint blueprint_of(const Keys& keys) {
  const auto catalog = std::make_shared<const atmosphere::impl::Catalog>();
  static const std::vector models{atmosphere::impl::definition_of(catalog)};
  driver::impl::LayeredConfig layers({});
  layers.add_text("{" + keys + "}", "benchmark");
  driver::Config config = driver::impl::read_job(models, layers).config;
  return read_blueprint(config, catalog);
}

template <class Grid>
struct Run {
  explicit Run(const Keys& keys, const Context& context = Context())
      : simulation(context, blueprint_of(keys)), grid(simulation.state().rho.space().grid()) {}

  [[nodiscard]] double points() const { return static_cast<double>(grid.centers().extents().points()); }
  [[nodiscard]] double dt() const { return driver::seconds(simulation.blueprint().settings.dt); }

  Cost cost_of_step() {
    const Cost cost = measure(grid.context(), [&] { simulation.step(); });
    if (first_not_finite(simulation.state().energy)) throw std::runtime_error("The benchmark's run blew up.");
    return cost;
  }

  atmosphere::impl::Atmosphere<Grid> simulation;
  Grid grid;
};

}  // namespace meltemi::benchmarks
