#pragma once

#include <meltemi/models/atmosphere/simulation.hpp>

namespace meltemi::benchmarks {

struct Size {
  int h_elem;
  int levels;

  [[nodiscard]] std::string name() const {
    return std::string("h").append(std::to_string(h_elem)).append("/z").append(std::to_string(levels));
  }
};

/// The size that the headline figures are for.
inline constexpr Size standard_size{impl::on_gpu ? 30 : 16, 63};

/// The dry baroclinic wave with the default numerics.
template <class Real>
struct Wave {
  explicit Wave(Size size)
      : settings(settings_for(size)),
        grid(atmosphere::impl::make_grid<ExtrudedGrid<Real>>(Context(), settings)),
        simulation(grid, settings) {}

  static atmosphere::Settings settings_for(Size size) {
    atmosphere::Settings chosen;
    chosen.h_elem = size.h_elem;
    chosen.z_elem = size.levels;
    chosen.dz_bottom = 30;
    chosen.dt = std::chrono::seconds(1800 / size.h_elem);
    chosen.initial_condition = atmosphere::InitialCondition::dry_baroclinic_wave;
    chosen.surface_fluxes = false;
    return chosen;
  }

  [[nodiscard]] double points() const { return static_cast<double>(grid.centers().extents().points()); }

  atmosphere::Settings settings;
  ExtrudedGrid<Real> grid;
  atmosphere::impl::Simulation<ExtrudedGrid<Real>> simulation;
};

}  // namespace meltemi::benchmarks
