#pragma once

namespace meltemi::atmosphere {

/// Physical constants, in SI units. The files of the `toml:` key override them.
struct Parameters {
  double gravity = 9.81;
  double planet_radius = 6.371e6;
  double rotation_rate = 7.2921159e-5;
  double f_plane_frequency = 0;                ///< Coriolis parameter, off the sphere.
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

  double rayleigh_height = 15000;
  double rayleigh_w_rate = 1;
  double rayleigh_u_rate = 0;
  double viscous_height = 15000;
  double sponge_viscosity = 1e6;

  // Of the Held-Suarez forcing.
  double day = 86400;
  double equator_temperature = 315;
  double equator_to_pole = 60;
  double stability = 10;
  double stratosphere_temperature = 200;
  double drag_top = 0.7;

  bool operator==(const Parameters&) const = default;
};

}  // namespace meltemi::atmosphere
