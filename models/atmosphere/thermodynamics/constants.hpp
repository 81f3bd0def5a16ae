#pragma once

namespace meltemi::atmosphere {

/// Physical constants, in SI units. The files of the `toml:` key override them.
struct Constants {
  double gravity = 9.81;
  double planet_radius = 6.371e6;
  double rotation_rate = 7.2921159e-5;
  double gas_constant = 287.0;    ///< R_d
  double heat_capacity = 1004.5;  ///< c_pd, at constant pressure.
  double vapor_gas_constant = 461.5;
  double energy_zero_temperature = 273.16;     ///< T0, where enthalpy is zero.
  double minimum_temperature = 0;              ///< T_floor
  double reference_pressure = 1e5;             ///< p0, of potential temperature.
  double sea_level_pressure = 101325;          ///< p_msl
  double reference_surface_temperature = 290;  ///< T_r0, of the reference profile at p0.
  double reference_top_temperature = 220;      ///< T_r_inf, its limit aloft.

  // Of water.
  double vapor_heat_capacity = 1859;  ///< At constant pressure.
  double liquid_heat_capacity = 4181;
  double ice_heat_capacity = 2070;
  double vaporization_heat = 2.5008e6;
  double sublimation_heat = 2.8344e6;
  double freezing_temperature = 273.15;
  double nucleation_temperature = 233;
  double triple_temperature = 273.16;
  double triple_pressure = 611.657;
  double smagorinsky_constant = 0.2;
  double subgrid_variance = 2.1;
  double subgrid_correlation = 0.6;

  /// c_p / c_v of dry air.
  [[nodiscard]] double ratio_of_heat_capacities() const {
    return heat_capacity / (heat_capacity - gas_constant);
  }

  bool operator==(const Constants&) const = default;
};

/// How the air holds water.
struct Moisture {
  int subgrid_points = 3;  ///< Along each axis of the average over a cell; 1 for none.
  bool subgrid_cover = true;
  /// The place of cloud liquid among the species; cloud ice, rain and snow follow it. Without them, at -1,
  /// condensate is in equilibrium with the vapour.
  int first_hydrometeor = -1;
  /// Diffusion otherwise acts on dry static energy, which would unmix a well-mixed cloud.
  bool diffuses_moist_energy = false;

  [[nodiscard]] bool has_partial_cover() const { return subgrid_cover && subgrid_points > 1; }

  bool operator==(const Moisture&) const = default;
};

namespace impl {

/// Of air near the ground, in K, for estimates that are made before the state is known.
inline constexpr double typical_temperature = 300;

}  // namespace impl
}  // namespace meltemi::atmosphere
