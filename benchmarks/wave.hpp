#pragma once

#include <meltemi/models/atmosphere/config/step_limit.hpp>
#include <meltemi/models/atmosphere/simulation.hpp>
#include <meltemi/models/driver/run/step_choice.hpp>

#include "measure.hpp"

namespace meltemi::benchmarks {

using atmosphere::impl::Settings, atmosphere::impl::Stepper;

struct Size {
  int h_elem;
  int levels;

  [[nodiscard]] std::string name() const {
    return std::string("h").append(std::to_string(h_elem)).append("/z").append(std::to_string(levels));
  }
};

/// The size that the headline figures are for.
inline constexpr Size standard_size{impl::on_gpu ? 30 : 16, 63};

/// With the step that `dt: auto` takes.
inline Settings with_scheme(Settings settings, Stepper stepper) {
  settings.stepper = stepper;
  const double safe = step_limit(settings, make_levels(settings).faces(), {}).safe;
  settings.dt = driver::impl::longest_round_divisor(std::chrono::hours(1), safe);
  return settings;
}

/// The dry baroclinic wave with the default numerics.
inline Settings wave_settings(Size size) {
  Settings chosen;
  chosen.h_elem = size.h_elem;
  chosen.z_elem = size.levels;
  chosen.dz_bottom = 30;
  chosen.initial_condition = atmosphere::impl::InitialCondition::dry_baroclinic_wave;
  chosen.surface_fluxes = false;
  return with_scheme(chosen, Stepper::forward_backward);
}

/// Only saturated cells condense.
inline Settings moist_wave_settings(Size size) {
  Settings chosen = wave_settings(size);
  chosen.initial_condition = atmosphere::impl::InitialCondition::moist_baroclinic_wave;
  chosen.moisture = atmosphere::impl::Moisture{.subgrid_points = 1};
  return chosen;
}

inline Settings with_tracers(Size size, int count, bool limited) {
  Settings settings = wave_settings(size);
  for (int k = 0; k < count; ++k) {
    settings.tracers.push_back({.name = std::string("q").append(std::to_string(k)),
                                .peak = 1,
                                .x = 9.0 * k,
                                .z = 5e3,
                                .radius = 6e6,
                                .depth = 2e4});
  }
  settings.limiter = limited && count > 0;
  return settings;
}

template <class Grid>
struct Run {
  explicit Run(const Settings& settings, const Context& context = Context())
      : grid(atmosphere::impl::make_grid<Grid>(context, settings)), simulation(grid, settings) {}

  [[nodiscard]] double points() const { return static_cast<double>(grid.centers().extents().points()); }

  Cost cost_of_step() {
    const Cost cost = measure(grid.context(), [&] { simulation.step(); });
    if (!std::isfinite(simulation.energy_budget())) throw std::runtime_error("The benchmark's run blew up.");
    return cost;
  }

  Grid grid;
  atmosphere::impl::Simulation<Grid> simulation;
};

}  // namespace meltemi::benchmarks
