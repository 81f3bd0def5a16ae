#pragma once

#include <meltemi/models/atmosphere/air.hpp>
#include <meltemi/models/atmosphere/config/settings.hpp>
#include <meltemi/models/atmosphere/state.hpp>

// Fluxes are computed between steps and held through them. The fields of a process that is off are empty.
namespace meltemi::atmosphere::impl {

/// W/m² of the planet's surface, on faces.
template <class Grid>
struct RadiativeFluxes {
  FaceField<typename Grid::Real, Grid> longwave_up, longwave_down, shortwave_up, shortwave_down;

  [[nodiscard]] MELTEMI_INLINE auto net_upward() const {
    return (longwave_up - longwave_down) + (shortwave_up - shortwave_down);
  }
};

/// Upward, from the ground into the lowest cell.
template <class Grid>
struct SurfaceFluxes {
  SurfaceField<typename Grid::Real, Grid> heat;
  SurfaceField<UV<typename Grid::Real>, Grid> momentum;
};

/// What does not change at the ground.
template <class Grid>
struct Ground {
  SurfaceField<typename Grid::Real, Grid> height;
  SurfaceField<typename Grid::Real, Grid> temperature;
  SurfaceField<typename Grid::Real, Grid> standard_pressure;  ///< From sea level, at that temperature.
  SurfaceField<typename Grid::Real, Grid> sine_squared;       ///< Of the latitude.
};

template <class Grid>
struct Physics {
  Ground<Grid> ground;
  RadiativeFluxes<Grid> radiation;
  SurfaceFluxes<Grid> surface;
  SurfaceField<typename Grid::Real, Grid> energy_received;  ///< J/m² since the start.
};

template <class Grid>
Physics<Grid> make_physics(const Grid& grid, const Settings& settings);

template <class Grid>
void update_gray_radiation(const Physics<Grid>& physics, const State<Grid>& y, const Settings& settings);

template <class Grid>
void update_surface_fluxes(const Physics<Grid>& physics, const State<Grid>& y, const Settings& settings);

/// Adds the convergence of the held fluxes to dy.
template <class Grid>
void add_physics(const State<Grid>& dy, const State<Grid>& y, const Physics<Grid>& physics);

template <class Grid>
void add_held_suarez(const State<Grid>& dy, const State<Grid>& y, const Ground<Grid>& ground,
                     const Parameters& constants);

/// Adds what the held fluxes bring in over `dt` seconds to energy_received.
template <class Grid>
void account_for_step(const Grid& grid, const Physics<Grid>& physics, double dt);

}  // namespace meltemi::atmosphere::impl
