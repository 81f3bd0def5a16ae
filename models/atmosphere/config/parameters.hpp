#pragma once

namespace meltemi::atmosphere {

/// Physical constants, in SI units. The files of the `toml:` key override them.
struct Parameters {
  double gravity = 9.81;
  double planet_radius = 6.371e6;
  double rotation_rate = 7.2921159e-5;
  double f_plane_frequency = 0;                ///< Coriolis parameter of a column.
  double gas_constant = 287.0;                 ///< R_d
  double heat_capacity = 1004.5;               ///< c_pd, at constant pressure.
  double energy_zero_temperature = 273.16;     ///< T0, where enthalpy is zero.
  double minimum_temperature = 150;            ///< T_floor
  double reference_pressure = 1e5;             ///< p0, of potential temperature.
  double sea_level_pressure = 101325;          ///< p_msl
  double reference_surface_temperature = 290;  ///< T_r0, of the reference profile at p0.
  double reference_top_temperature = 220;      ///< T_r_inf, its limit aloft.
  double stefan_boltzmann = 5.67e-8;
  double surface_albedo = 0.38;
  double exchange_coefficient = 0.0044;  ///< C_H, of the bulk surface fluxes.

  bool operator==(const Parameters&) const = default;
};

}  // namespace meltemi::atmosphere
