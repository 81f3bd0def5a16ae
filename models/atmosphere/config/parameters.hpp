#pragma once

namespace meltemi::atmosphere::impl {

/// Physical constants, in SI units. The files of the `toml:` key override them.
struct Parameters {
  double gravity = 9.81;
  double planet_radius = 6.371e6;
  double rotation_rate = 7.2921159e-5;
  double f_plane_frequency = 0;   ///< Coriolis parameter, off the sphere.
  double gas_constant = 287.0;    ///< R_d
  double heat_capacity = 1004.5;  ///< c_pd, at constant pressure.
  double vapor_gas_constant = 461.5;
  double energy_zero_temperature = 273.16;     ///< T0, where enthalpy is zero.
  double minimum_temperature = 0;              ///< T_floor
  double reference_pressure = 1e5;             ///< p0, of potential temperature.
  double sea_level_pressure = 101325;          ///< p_msl
  double reference_surface_temperature = 290;  ///< T_r0, of the reference profile at p0.
  double reference_top_temperature = 220;      ///< T_r_inf, its limit aloft.
  double stefan_boltzmann = 5.67e-8;
  double surface_albedo = 0.38;
  double exchange_coefficient = 0.0044;  ///< C_H, of the bulk surface fluxes.
  double sea_surface_warming = 0;
  double latitude = 0;  ///< In degrees, off the sphere. A key sets it.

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
  double precipitation_time = 1000;
  double precipitation_threshold = 0.02;
  double smagorinsky_constant = 0.2;
  double subgrid_variance = 2.1;
  double subgrid_correlation = 0.6;

  // Of vertical diffusion.
  double mixing_coefficient = 0.0044;
  double ground_diffusivity = 5;
  double diffusivity_height = 8000;

  double rayleigh_height = 15000;
  double rayleigh_w_rate = 1;
  double rayleigh_u_rate = 0;
  double viscous_height = 15000;
  double sponge_viscosity = 1e6;

  // Of the Held-Suarez forcing.
  double day = 86400;
  double equator_temperature = 315;
  double equator_to_pole = 60;
  double moist_equator_temperature = 294;
  double moist_equator_to_pole = 65;
  double stability = 10;
  double stratosphere_temperature = 200;
  double drag_top = 0.7;

  bool operator==(const Parameters&) const = default;
};

using Parameter = double Parameters::*;

}  // namespace meltemi::atmosphere::impl
