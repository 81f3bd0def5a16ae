#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string_view>

#include <meltemi/models/atmosphere/config/parameters.hpp>
#include <meltemi/models/driver/time/duration.hpp>

namespace meltemi::driver {
class Config;
}

namespace meltemi::atmosphere {

/// The shape of the domain.
enum class Geometry : std::uint8_t { sphere, column };
/// How levels are spaced: `tanh` is set by dz_bottom, `exponential` by dz_bottom and dz_top.
enum class Stretching : std::uint8_t { uniform, tanh, exponential };
/// The implicit-explicit Runge-Kutta scheme.
enum class Stepper : std::uint8_t { ars343, ars222, ssp333 };
/// How vertical advection finds a value on a face.
enum class Upwinding : std::uint8_t { none, first_order, third_order, van_leer };
/// The state at the start.
enum class InitialCondition : std::uint8_t { decaying_profile, isothermal_profile, dry_baroclinic_wave };
/// The radiation scheme.
enum class Radiation : std::uint8_t { none, gray };

/// Fourth-order horizontal diffusion.
struct Hyperdiffusion {
  double coefficient = 0.1857;  ///< Viscosity over the cube of the node spacing, m/s.
  double prandtl_number = 0.2;  ///< Viscosity over the diffusivity of scalars.
  double divergence_damping = 5;

  bool operator==(const Hyperdiffusion&) const = default;
};

/// All that defines an atmosphere. The initial values are those of an empty config.
struct Settings {
  Geometry geometry = Geometry::sphere;
  bool single_precision = true;
  int h_elem = 6;
  int nh_poly = 3;
  int z_elem = 10;
  double z_max = 30000;
  Stretching stretching = Stretching::tanh;
  double dz_bottom = 500;
  double dz_top = 0;            ///< Used by Stretching::exponential alone.
  bool deep_atmosphere = true;  ///< read_settings makes it false in a column.

  driver::Duration dt = std::chrono::seconds(600);
  driver::Duration dt_rad = std::chrono::hours(6);
  Stepper stepper = Stepper::ars343;
  std::optional<Hyperdiffusion> hyperdiffusion = Hyperdiffusion{};  ///< read_settings gives a column none.
  Upwinding energy_upwinding = Upwinding::van_leer;

  InitialCondition initial_condition = InitialCondition::decaying_profile;
  bool perturb_initstate = true;

  Radiation radiation = Radiation::none;
  bool add_isothermal_boundary_layer = true;
  bool surface_fluxes = true;  ///< Dry bulk fluxes of momentum and heat, refreshed once a step.

  Parameters parameters;

  bool operator==(const Settings&) const = default;
};

namespace impl {

/// Problems and notices are left in the config.
Settings read_settings(driver::Config& config);

/// From the text of one config file. Throws an InputError that lists every problem.
Settings settings_from_yaml(std::string_view yaml);

}  // namespace impl
}  // namespace meltemi::atmosphere
