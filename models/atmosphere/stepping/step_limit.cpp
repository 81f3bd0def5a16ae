#include <algorithm>
#include <cmath>
#include <numbers>

#include <meltemi/models/atmosphere/domain/wavenumbers.hpp>
#include <meltemi/models/atmosphere/stepping/step_limit.hpp>

namespace meltemi::atmosphere::impl {
namespace {

using namespace driver::impl;
using driver::StepLimit;
using std::numbers::pi;

/// m/s, for what depends on a wind that is not known yet.
constexpr double strong_wind = 40;

/// The deepest modes one by one, and then a sample.
std::vector<double> vertical_wavenumbers(double depth, double thinnest) {
  std::vector<double> all{0};
  while (all.back() < 2 / thinnest) all.push_back(std::max(all.back() + pi / depth, 1.25 * all.back()));
  return all;
}

double inertial_frequency(const Settings& s) {
  if (s.domain.is_sphere()) return 2 * std::abs(s.constants.rotation_rate);
  return std::max(std::abs(s.parameters.least("f_plane_coriolis_frequency")),
                  std::abs(s.parameters.greatest("f_plane_coriolis_frequency")));
}

/// Whether the grid's shortest wave is longer than the troposphere is deep, and so nearly hydrostatic.
bool has_only_long_waves(const Settings& s) { return 1 / horizontal_wavenumbers(s.domain).of_gradient > 5e3; }

/// The one that damps fastest, with its response.
double greatest(const Hyperviscosities& nu) {
  return std::max({nu.vorticity, nu.divergence, nu.heat_response * nu.scalars});
}

StepLimit only_safe(const StepLimit& limit) { return {.safe = limit.safe}; }

/// Waves, rotation and hyperdiffusion under an implicit-explicit scheme.
StepLimit limit_of_runge_kutta(const Settings& s, const Numerics& numerics, double thinnest, double sound,
                               const StepConditions& air) {
  const Constants& c = s.constants;
  const driver::Scheme scheme = scheme_of(numerics.stepper);
  const Hyperviscosities nu = hyperviscosities(s, numerics);
  Waves waves{sound, horizontal_wavenumbers(s.domain)};
  waves.viscosity = numerics.viscosity;
  waves.hyperviscosity = nu.divergence;
  waves.hyperdiffusivity = (c.ratio_of_heat_capacities() - 1) * nu.scalars;
  StepLimit limit =
      limit_of_damping(scheme, greatest(nu) * std::pow(waves.horizontal.of_laplacian, 4), "hyperdiffusion");
  if (!numerics.frozen_wind) {
    waves.vertical = vertical_wavenumbers(s.domain.z_max, thinnest);
    limit.include(limit_of_waves(scheme, waves, "sound waves"));
    limit.include(limit_of_rotation(scheme, inertial_frequency(s)));
  }
  waves.speed = numerics.frozen_wind ? std::max(air.wind, strong_wind) : sound + air.wind;
  limit.include(only_safe(limit_of_waves(scheme, waves, "")));
  waves.buoyancy_frequency = c.gravity / std::sqrt(c.heat_capacity * air.temperature);  // of isothermal air
  limit.include(only_safe(limit_of_waves(scheme, waves, "")));
  // This scheme takes the implicit terms of the old state, which one Newton step does not balance in thin
  // cells.
  if (numerics.stepper == Stepper::ssp333) limit.include({.safe = 60 * thinnest / sound});
  return limit;
}

/// By how much the shortest wave's phase may advance in a step of the forward-backward scheme.
struct Phases {
  double of_sound, safe, of_wind;
};

Phases forward_backward_phases(const Settings& s) {
  // Long sound waves span the troposphere, and so are slower than those in the warm air on the ground.
  return has_only_long_waves(s) ? Phases{4.6, 3.6, 1.4} : Phases{3.9, 3.2, 0.7};
}

StepLimit limit_of_forward_backward(const Settings& s, double sound, double wind) {
  const Phases phases = forward_backward_phases(s);
  const double k = horizontal_wavenumbers(s.domain).of_gradient;
  StepLimit limit{phases.of_sound / (sound * k), phases.safe / ((sound + wind) * k), "sound waves"};
  limit.include({1.4 / inertial_frequency(s), 0.5 / inertial_frequency(s), "the Coriolis force"});
  return limit;
}

StepLimit step_limit(const Settings& s, const Numerics& numerics, const StepConditions& air) {
  const bool is_forward_backward = numerics.stepper == Stepper::forward_backward;
  const std::vector<double> faces = s.domain.levels().faces();
  const double sound =
      std::sqrt(s.constants.ratio_of_heat_capacities() * s.constants.gas_constant * air.temperature);
  StepLimit limit = is_forward_backward ? limit_of_forward_backward(s, sound, air.wind)
                                        : limit_of_runge_kutta(s, numerics, faces[1] - faces[0], sound, air);
  const driver::Scheme of_forcing =
      is_forward_backward ? driver::Scheme{1, {{{}, {1}}}} : scheme_of(numerics.stepper);
  for (const auto& [rate, cause] : air.damping) {
    const StepLimit of_term = limit_of_damping(of_forcing, rate, cause);
    limit.include(cause.empty() ? only_safe(of_term) : of_term);
  }
  // Stability hardly limits a column, but accuracy does.
  if (s.domain.is_column() || s.has(Role::needs_short_steps)) limit.include({.safe = 600});
  return limit;
}

/// The long step is of the first order in the processes and in the vertical acceleration.
bool prefers_forward_backward(const Settings& s, Numerics numerics, bool has_dt,
                              const StepConditions& conditions) {
  if (!obstacle_to_forward_backward(numerics, s.domain).empty() || s.has(Role::needs_short_steps) ||
      !has_only_long_waves(s))
    return false;
  if (!has_dt) return true;
  numerics.stepper = Stepper::ars343;
  const StepLimit short_step = step_limit(s, numerics, conditions);
  numerics.stepper = Stepper::forward_backward;
  return driver::seconds(s.dt) > short_step.safe &&
         step_limit(s, numerics, conditions).longest > short_step.longest;
}

}  // namespace

int euler_steps_of_hyperdiffusion(const Settings& s, const Numerics& numerics) {
  const double side = s.domain.node_spacing() * s.domain.nh_poly;
  const Wavenumbers typical = s.domain.is_sphere() ? wavenumbers_of_elements(s.domain.nh_poly, {side, side})
                                                   : horizontal_wavenumbers(s.domain);
  const double damping =
      driver::seconds(s.dt) * greatest(hyperviscosities(s, numerics)) * std::pow(typical.of_laplacian, 4);
  return static_cast<int>(std::ceil(damping / (1.1 * most_euler_damping)));  // A tenth is not worth a step.
}

double fastest_wind_of_forward_backward(const Settings& s) {
  return forward_backward_phases(s).of_wind /
         (horizontal_wavenumbers(s.domain).of_gradient * driver::seconds(s.dt));
}

void plan_steps(driver::Config& config, driver::Plan& plan, const Settings& settings, Numerics numerics,
                const StepConditions& conditions) {
  LayeredConfig& layers = layers_of(config);
  if (config.text("ode_algo") == "auto") {
    if (prefers_forward_backward(settings, numerics, config.text("dt") != "auto", conditions))
      numerics.stepper = Stepper::forward_backward;
    driver::impl::Value scheme = layers.value("ode_algo");
    scheme.text = numerics.stepper == Stepper::ars343 ? "ARS343" : "ForwardBackward";
    layers.resolve("ode_algo", scheme, scheme.text);
    check_forward_backward(layers, numerics, settings);
  }
  limit_step(config, plan, step_limit(settings, numerics, conditions));
}

}  // namespace meltemi::atmosphere::impl
