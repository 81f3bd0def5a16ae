#pragma once

#include <chrono>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include <meltemi/models/atmosphere/config/parameters.hpp>
#include <meltemi/models/driver/time/duration.hpp>

namespace meltemi::driver::impl {
class LayeredConfig;
}

namespace meltemi::atmosphere::impl {

/// The shape of the domain.
enum class Geometry : std::uint8_t { sphere, column, box, plane };
/// How levels are spaced: `tanh` is set by dz_bottom, `exponential` by dz_bottom and dz_top.
enum class Stretching : std::uint8_t { uniform, tanh, exponential };
/// The time scheme.
enum class Stepper : std::uint8_t { ars343, ars222, ssp333, forward_backward };
/// How vertical advection finds a value on a face.
enum class Upwinding : std::uint8_t { none, first_order, third_order, van_leer };
/// The state at the start.
enum class InitialCondition : std::uint8_t {
  decaying_profile,
  isothermal_profile,
  sounding,
  users,
  dry_baroclinic_wave,
  moist_baroclinic_wave,
  jablonowski_williamson,
  constant_buoyancy_frequency,
  inertia_gravity_wave,
  straka,
  density_current,
  rising_bubble
};
/// What is removed of the initial state's departure from discrete hydrostatic balance.
enum class Balance : std::uint8_t { nothing, error_of_grid, all };
/// The radiation scheme.
enum class Radiation : std::uint8_t { none, gray, held_suarez };
/// What sets the vertical diffusivity.
enum class Mixing : std::uint8_t { none, by_wind, by_height };
/// The shape of the ground.
enum class Topography : std::uint8_t {
  flat,
  earth,
  dcmip200,
  hughes2023,
  jablonowski_williamson,
  agnesi,
  schar,
  cosine_2d,
  cosine_3d
};

/// The ground, and how levels follow it.
struct Terrain {
  static constexpr double smoothing_per_pass = 1e7;  ///< m², of an analytic shape.
  static constexpr double stable_smoothing =
      0.05;  ///< The most that a pass may take, in squared node spacings.

  Topography shape = Topography::flat;
  std::string file{};        ///< Of the Earth's.
  std::string variable{};    ///< In that file; empty to find it.
  std::string checkpoint{};  ///< If the run continues one, its ground replaces that of the file.
  bool sleve = true;
  double sleve_eta = 0.7;
  double sleve_s = 10;
  bool smoothing = false;
  std::optional<double> damping_factor{};  ///< Without one, only the shortest waves are removed.

  bool operator==(const Terrain&) const = default;
};

/// Fourth-order horizontal diffusion.
struct Hyperdiffusion {
  double coefficient = 0.1857;  ///< Viscosity over the cube of the node spacing, m/s.
  double prandtl_number = 0.2;  ///< Viscosity over the diffusivity of scalars.
  double divergence_damping = 5;

  bool operator==(const Hyperdiffusion&) const = default;
};

/// Water in equilibrium, whose condensate falls out at once.
struct Moisture {
  int subgrid_points = 3;  ///< Along each axis of the average; 1 for none.
  bool subgrid_cover = true;
  bool implicit_precipitation = true;

  bool operator==(const Moisture&) const = default;
};

/// A passive tracer, which starts as one patch on a uniform background.
struct Tracer {
  std::string name;
  double background = 0;
  double peak = 0;
  bool sharp = false;
  double x = 0, y = 0, z = 0;  ///< The patch's centre; on the sphere x and y are degrees.
  double radius = std::numeric_limits<double>::infinity();
  double depth = std::numeric_limits<double>::infinity();

  bool operator==(const Tracer&) const = default;
};

/// A parameter that differs between the members of an ensemble.
struct Varied {
  std::string name;
  std::string units;
  Parameter parameter;
  std::vector<double> values;

  bool operator==(const Varied&) const = default;
};

/// All that defines an atmosphere. The initial values are those of an empty config.
struct Settings {
  Geometry geometry = Geometry::sphere;
  bool single_precision = true;
  int h_elem = 6;
  int x_elem = 6;
  int y_elem = 6;
  double x_max = 300000;
  double y_max = 300000;
  int nh_poly = 3;
  bool bubble = false;
  int z_elem = 10;
  double z_max = 30000;
  Stretching stretching = Stretching::tanh;
  double dz_bottom = 500;
  double dz_top = 0;            ///< Used by Stretching::exponential alone.
  bool deep_atmosphere = true;  ///< read_settings makes it false off the sphere.
  Terrain terrain{};
  double flat_ground = 0;  ///< Its altitude, by which all levels are raised.
  int members = 1;         ///< Independent columns.
  std::vector<Varied> varied{};

  driver::Duration t_start{};
  driver::Duration dt = std::chrono::seconds(600);
  driver::Duration dt_rad = std::chrono::hours(6);
  Stepper stepper = Stepper::ars343;
  int newton_iterations = 1;
  double newton_tolerance = 0;  ///< Zero if all iterations are taken.
  bool fluxes_each_stage = false;
  bool frozen_wind = false;
  std::optional<Hyperdiffusion> hyperdiffusion = Hyperdiffusion{};  ///< read_settings gives a column none.
  Upwinding energy_upwinding = Upwinding::van_leer;
  Upwinding tracer_upwinding = Upwinding::van_leer;
  bool limiter = false;
  bool non_negative = true;
  std::vector<Tracer> tracers{};
  bool rayleigh_sponge = false;
  bool viscous_sponge = false;
  double viscosity = 0;

  InitialCondition initial_condition = InitialCondition::decaying_profile;
  std::string initial_source{};  ///< The sounding's file, or the name of a user's condition.
  bool perturb_initstate = true;
  std::optional<int> perturbation_seed{};
  Balance balance = Balance::all;
  bool check_steady_state = false;
  bool pressure_output = false;

  Radiation radiation = Radiation::none;
  bool add_isothermal_boundary_layer = true;
  bool surface_fluxes = true;
  bool slab_ocean = false;
  std::optional<Moisture> moisture{};
  Mixing mixing = Mixing::none;
  bool implicit_mixing = false;

  Parameters parameters;

  bool operator==(const Settings&) const = default;
};

inline bool has_terrain(const Settings& settings) { return settings.terrain.shape != Topography::flat; }
inline bool feels_ground(const Settings& settings) {
  return settings.surface_fluxes || settings.radiation != Radiation::none;
}
/// Under Held-Suarez forcing, its own drag replaces mixing and surface stress.
inline bool mixes_momentum(const Settings& settings) {
  return settings.mixing == Mixing::none || settings.radiation != Radiation::held_suarez;
}
/// The mean distance between nodes; infinite in a column.
double node_spacing(const Settings& settings);

/// A tracer's mixing ratio at the start. On the sphere x and y are radians.
double initial_ratio(const Tracer& tracer, const Settings& settings, double x, double y, double z);

/// Problems and notices are left in the config.
Settings read_settings(driver::impl::LayeredConfig& config);

}  // namespace meltemi::atmosphere::impl
