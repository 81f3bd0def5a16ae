#pragma once

#include <functional>
#include <vector>

#include <meltemi/models/atmosphere/state/damping.hpp>
#include <meltemi/models/atmosphere/thermodynamics/cloud.hpp>

namespace meltemi::atmosphere {

/// The part of a column's ground that is land or ice. All zeros stand for open sea.
template <class Number>
struct Cover {
  Number fraction, albedo, roughness;
  Number dryness;  ///< The share of a wet ground's evaporation that it withholds.
};

/// What lies under each column.
template <class Grid>
struct Ground {
  using Surface = SurfaceField<typename Grid::Real, Grid>;
  Surface height;
  Surface latitude;      ///< In radians. Off the sphere, the key `latitude` gives it.
  Surface sine_squared;  ///< Of that.
  Surface temperature;
  Surface sea_temperature{};  ///< The same field, unless a process has Role::sets_ground.
  Surface land{};             ///< 1 on land and 0 at sea. It may be empty, as may the next two.
  Surface sea_ice{};          ///< Its concentration.
  SurfaceField<Cover<typename Grid::Real>, Grid> cover{};
};

/// Rates per volume that hold through a step. Any field may be empty.
template <class Grid>
struct Sources {
  using Real = typename Grid::Real;
  CenterField<Real, Grid> energy{}, water{};
  /// For the budgets: what those bring into each column, per area of the planet's surface and second.
  SurfaceField<Real, Grid> energy_from_above{}, energy_from_ground{}, water_from_above{}, water_from_ground{};
  bool is_implicit = false;  ///< They then enter the solve for vertical sound.
};

/// Upward fluxes from the ground into the lowest cell.
template <class Number>
struct Exchange {
  Number sensible_heat, latent_heat, energy, water, eastward_momentum, northward_momentum;
};

/// How the ground and the lowest cell exchange, as the step starts.
template <class Number>
struct SurfaceLayer {
  Number density, humidity;  ///< Of the air on the ground.
  Number wind_speed, heat_speed,
      water_speed;                 ///< Each times the density and its contrast gives a flux; in m/s.
  Number given_heat, given_water;  ///< Upward fluxes that come on top of those, in W/m² and kg/(m² s).
  Number heat_flux, water_flux;    ///< All of them, over the density.
  Number buoyancy_flux, friction_velocity;
  Number inverse_length;  ///< Of Obukhov.
};

/// What reaches the ground without passing through the air's species, as upward fluxes in kg/(m² s).
template <class Grid>
struct Showers {
  SurfaceField<typename Grid::Real, Grid> water{}, snow{};
};

/// Vertical diffusion of static energy, water, species and the wind. Nothing diffuses through the lid.
template <class Grid>
struct Mixing {
  FaceField<typename Grid::Real, Grid> conductance{};  ///< Density times diffusivity; empty if nothing mixes.
  /// The surface fluxes then enter with it, so that no stage has them all in one thin cell.
  bool is_implicit = false;
  FaceField<typename Grid::Real, Grid> wind_conductance{};  ///< Empty if it is that of the rest.
};

/// A total since the start, which no count of small terms makes inexact.
template <class Grid>
struct Account {
  SurfaceField<typename Grid::Real, Grid> total{};
  SurfaceField<typename Grid::Real, Grid> remainder{};  ///< What rounding has kept out of the total so far.
};

/// Processes fill these, and the core applies them and accounts for them.
template <class Grid>
struct Slots {
  using Real = typename Grid::Real;
  Ground<Grid> ground{};
  /// Sets the sea's temperature to that prescribed for a time. Empty if that is constant.
  std::function<void(double time)> prescribe_sea{};
  std::vector<Sources<Grid>> sources{};
  CenterField<Real, Grid>
      radiative_heating{};  ///< That one of the sources, for the surface fluxes to foresee.
  /// With Role::reads_clouds, in moist air. The core sets it before the updates, and convection adds to it.
  CenterField<Cloud<Real>, Grid> cloud{};
  Showers<Grid> showers{};  ///< Empty without deep convection.
  SurfaceField<SurfaceLayer<Real>, Grid>
      surface_layer{};                                  ///< Empty without one of the bundled surface fluxes.
  SurfaceField<Exchange<Real>, Grid> surface_fluxes{};  ///< Zero unless an exchange() sets them.
  Mixing<Grid> mixing{};
  Damping<Grid> damping{};
  /// If a process gives it fields, it gathers the energy that the ground takes up, in J/m² of the ground.
  Account<Grid> ground_heat{};
  Account<Grid> ground_water{};  ///< Likewise, in kg/m².
  /// The core's own: what the air has received, per area of the planet's surface.
  Account<Grid> energy_received{}, water_received{};
};

}  // namespace meltemi::atmosphere
