#pragma once

#include <meltemi/models/atmosphere/thermodynamics.hpp>

// Fluxes are computed between steps and held through them. The fields of a process that is off are empty.
// Each function that takes Thermodynamics needs its state diagnosed.
namespace meltemi::atmosphere::impl {

/// A parameter on the surface: the same everywhere, unless an ensemble varies it.
template <class Grid>
SurfaceField<typename Grid::Real, Grid> by_member(const Grid& grid, const Settings& settings,
                                                  Parameter parameter) {
  const auto field = make_field(grid.surface(), "parameter");
  std::vector<typename Grid::Real> values(grid.surface().extents().points(), settings.parameters.*parameter);
  for (const Varied& varied : settings.varied) {
    if (varied.parameter == parameter)
      std::copy_n(varied.values.begin() + grid.share().first, values.size(), values.begin());
  }
  field.set_values(values);
  return field;
}

/// What lies under each column.
template <class Grid>
struct Ground {
  SurfaceField<typename Grid::Real, Grid> height;
  SurfaceField<typename Grid::Real, Grid> temperature;
  SurfaceField<typename Grid::Real, Grid> sine_squared;  ///< Of the latitude.
};

/// W/m² of the planet's surface, on faces.
template <class Grid>
struct RadiativeFluxes {
  FaceField<typename Grid::Real, Grid> longwave_up, longwave_down, shortwave_up, shortwave_down;
  /// W/m³. In thin air the convergence of those fluxes would be lost in their rounding.
  CenterField<typename Grid::Real, Grid> heating;
  SurfaceField<typename Grid::Real, Grid> albedo;

  [[nodiscard]] MELTEMI_INLINE auto net_upward() const {
    return (or_zero(longwave_up) - or_zero(longwave_down)) +
           (or_zero(shortwave_up) - or_zero(shortwave_down));
  }
};

template <class Number>
struct Exchange {
  Number sensible_heat, latent_heat, energy, water, eastward_momentum, northward_momentum;
};

/// How the lowest cell would change in a step.
template <class Number>
struct Outlook {
  Number response;                                                ///< To a unit of flux from the ground.
  Number eastward_wind, northward_wind, static_energy, humidity;  ///< Without such a flux.
};

/// Upward, from the ground into the lowest cell. They stay zero if they are off.
template <class Grid>
struct SurfaceFluxes {
  SurfaceField<Exchange<typename Grid::Real>, Grid> scalars;
  SurfaceField<UV<typename Grid::Real>, Grid> momentum;
  SurfaceField<typename Grid::Real, Grid> coefficient;       ///< Empty if they are off.
  SurfaceField<Outlook<typename Grid::Real>, Grid> outlook;  ///< Empty without mixing.
  bool stresses = true;
  bool implicit =
      false;  ///< They then enter with the mixing, so that no stage has them all in one thin cell.
};

template <class Number>
struct WaterAndEnergy {
  Number water, energy;
};

/// Rates of change by what falls out, so that of water is negative.
template <class Grid>
struct Precipitation {
  CenterField<typename Grid::Real, Grid> water, energy;
  SurfaceField<WaterAndEnergy<typename Grid::Real>, Grid> of_column;  ///< Per area of the planet's surface.
  SurfaceField<typename Grid::Real, Grid> time, threshold;
  bool implicit = false;
};

/// A total since the start, which no count of small terms makes inexact.
template <class Grid>
struct Account {
  SurfaceField<typename Grid::Real, Grid> total;
  SurfaceField<typename Grid::Real, Grid> remainder;  ///< What rounding has kept out of the total so far.
};

template <class Grid>
struct Accounts {
  Account<Grid> energy, water;  ///< What the air has received, per area of the planet's surface.
  /// J/m² that a slab ocean has gained. Its temperature would be too coarse a sum in single precision.
  Account<Grid> ocean_heat;
  SurfaceField<typename Grid::Real, Grid> first_ocean_temperature, scratch;
};

/// J/(m² K), of 40 m of sea water.
inline constexpr double ocean_heat_capacity = 40 * 1020 * 4184.0;

template <class Grid>
struct Physics {
  Ground<Grid> ground;
  RadiativeFluxes<Grid> radiation;
  SurfaceFluxes<Grid> surface;
  Precipitation<Grid> precipitation;
  Accounts<Grid> accounts;
};

template <class Grid>
Physics<Grid> make_physics(const Grid& grid, const Settings& settings);

template <class Grid>
void update_gray_radiation(const Physics<Grid>& physics, const State<Grid>& y,
                           const Thermodynamics<Grid>& thermo, const Settings& settings);

/// For a checkpoint that holds the fluxes alone.
template <class Grid>
void set_heating_from_fluxes(const RadiativeFluxes<Grid>& fluxes);

/// Their means over the next `dt` seconds. `conductance` is that of vertical mixing, or empty.
template <class Grid>
void update_surface_fluxes(const Physics<Grid>& physics, const State<Grid>& y,
                           const Thermodynamics<Grid>& thermo,
                           const FaceField<typename Grid::Real, Grid>& conductance, double dt);

/// In `dt` seconds, no more falls than the excess, nor than a third of the water.
template <class Grid>
void update_precipitation(const Precipitation<Grid>& precipitation, const State<Grid>& y,
                          const Thermodynamics<Grid>& thermo, double dt);

/// Adds radiative heating to dy, and the surface fluxes and the precipitation unless they are implicit.
template <class Grid>
void add_held_fluxes(const State<Grid>& dy, const State<Grid>& y, const Physics<Grid>& physics);

/// Adds to the accounts what the held fluxes bring in over these times.
template <class Grid>
void account(const Grid& grid, const Physics<Grid>& physics, double explicit_seconds,
             double implicit_seconds);

template <class Grid>
void update_ocean_temperature(const Physics<Grid>& physics);

template <class Grid>
void add_held_suarez(const State<Grid>& dy, const State<Grid>& y, const Thermodynamics<Grid>& thermo,
                     const Ground<Grid>& ground, const Settings& settings);

}  // namespace meltemi::atmosphere::impl
