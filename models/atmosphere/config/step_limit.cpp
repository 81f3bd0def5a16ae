#include <algorithm>
#include <cmath>
#include <numbers>

#include <meltemi/models/atmosphere/config/step_limit.hpp>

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

/// The greatest of any member.
double largest(const Settings& settings, Parameter parameter) {
  const auto varied = std::ranges::find(settings.varied, parameter, &Varied::parameter);
  if (varied == settings.varied.end()) return std::abs(settings.parameters.*parameter);
  const auto [least, most] = std::ranges::minmax(varied->values);
  return std::max(-least, most);
}

double inertial_frequency(const Settings& s) {
  return s.geometry == Geometry::sphere ? 2 * std::abs(s.parameters.rotation_rate)
                                        : largest(s, &Parameters::f_plane_frequency);
}

/// Of its peak, at that height.
double share_of_sponge(const Settings& s, double start, double z) {
  return z > start ? std::pow(std::sin(pi / 2 * (z - start) / (s.z_max - start)), 2) : 0;
}

double ratio_of_heat_capacities(const Parameters& c) {
  return c.heat_capacity / (c.heat_capacity - c.gas_constant);
}

/// The one that damps fastest, with its response.
double greatest(const Hyperviscosities& nu) {
  return std::max({nu.vorticity, nu.divergence, nu.heat_response * nu.scalars});
}

StepLimit only_safe(const StepLimit& limit) { return {.safe = limit.safe}; }

/// Waves, rotation and hyperdiffusion under an implicit-explicit scheme.
StepLimit limit_of_runge_kutta(const Settings& s, double thinnest, double sound, const TypicalAir& air) {
  const Parameters& c = s.parameters;
  const driver::Scheme scheme = scheme_of(s.stepper);
  const Hyperviscosities nu = hyperviscosities(s);
  Waves waves{sound, horizontal_wavenumbers(s)};
  waves.viscosity = s.viscosity;
  waves.hyperviscosity = nu.divergence;
  waves.hyperdiffusivity = (ratio_of_heat_capacities(c) - 1) * nu.scalars;
  StepLimit limit =
      limit_of_damping(scheme, greatest(nu) * std::pow(waves.horizontal.of_laplacian, 4), "hyperdiffusion");
  if (!s.frozen_wind) {
    waves.vertical = vertical_wavenumbers(s.z_max, thinnest);
    limit.include(limit_of_waves(scheme, waves, "sound waves"));
    limit.include(limit_of_rotation(scheme, inertial_frequency(s)));
  }
  waves.speed = s.frozen_wind ? std::max(air.wind, strong_wind) : sound + air.wind;
  limit.include(only_safe(limit_of_waves(scheme, waves, "")));
  waves.buoyancy_frequency = c.gravity / std::sqrt(c.heat_capacity * air.temperature);  // of isothermal air
  limit.include(only_safe(limit_of_waves(scheme, waves, "")));
  // This scheme takes the implicit terms of the old state, which one Newton step does not balance in thin
  // cells.
  if (s.stepper == Stepper::ssp333) limit.include({.safe = 60 * thinnest / sound});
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
  const double k = horizontal_wavenumbers(s).of_gradient;
  StepLimit limit{phases.of_sound / (sound * k), phases.safe / ((sound + wind) * k), "sound waves"};
  limit.include({1.4 / inertial_frequency(s), 0.5 / inertial_frequency(s), "the Coriolis force"});
  return limit;
}

}  // namespace

Wavenumbers horizontal_wavenumbers(const Settings& s) {
  if (s.geometry == Geometry::sphere)
    return wavenumbers_of_sphere(s.nh_poly, s.h_elem, s.parameters.planet_radius);
  std::vector<double> sides;
  if (s.geometry != Geometry::column) sides.push_back(s.x_max / s.x_elem);
  if (s.geometry == Geometry::box) sides.push_back(s.y_max / s.y_elem);
  return wavenumbers_of_elements(s.nh_poly, sides);
}

bool has_only_long_waves(const Settings& s) { return 1 / horizontal_wavenumbers(s).of_gradient > 5e3; }

Hyperviscosities hyperviscosities(const Settings& s) {
  if (!s.hyperdiffusion) return {};
  const double nu = s.hyperdiffusion->coefficient * std::pow(node_spacing(s), 3);
  // Energy that is diffused heats at constant volume, and also raises the pressure that the reference
  // follows.
  return {nu, s.hyperdiffusion->divergence_damping * nu, nu / s.hyperdiffusion->prandtl_number,
          2 * ratio_of_heat_capacities(s.parameters) - 1};
}

int euler_steps_of_hyperdiffusion(const Settings& s) {
  const double side = node_spacing(s) * s.nh_poly;
  const Wavenumbers typical = s.geometry == Geometry::sphere
                                  ? wavenumbers_of_elements(s.nh_poly, {side, side})
                                  : horizontal_wavenumbers(s);
  const double damping =
      driver::seconds(s.dt) * greatest(hyperviscosities(s)) * std::pow(typical.of_laplacian, 4);
  return static_cast<int>(std::ceil(damping / (1.1 * most_euler_damping)));  // A tenth is not worth a step.
}

double fastest_wind_of_forward_backward(const Settings& s) {
  return forward_backward_phases(s).of_wind / (horizontal_wavenumbers(s).of_gradient * driver::seconds(s.dt));
}

driver::Scheme scheme_of(Stepper stepper) {
  if (stepper == Stepper::ars222) return driver::Scheme::ars222();
  return stepper == Stepper::ssp333 ? driver::Scheme::ssp333() : driver::Scheme::ars343();
}

StepLimit step_limit(const Settings& s, const std::vector<double>& faces, const TypicalAir& air) {
  const Parameters& c = s.parameters;
  const driver::Scheme euler{1, {{{}, {1}}}};
  // The one that applies the forcing.
  const driver::Scheme scheme = s.stepper == Stepper::forward_backward ? euler : scheme_of(s.stepper);
  const double thinnest = faces[1] - faces[0];
  const double top_center = (faces.back() + faces[faces.size() - 2]) / 2 - faces[0];
  const double gamma = ratio_of_heat_capacities(c);
  const double sound = std::sqrt(gamma * c.gas_constant * air.temperature);
  const double laplacian = std::pow(horizontal_wavenumbers(s).of_laplacian, 2);

  StepLimit limit = s.stepper == Stepper::forward_backward ? limit_of_forward_backward(s, sound, air.wind)
                                                           : limit_of_runge_kutta(s, thinnest, sound, air);
  const auto include_damping = [&](double rate, const char* cause) {
    limit.include(limit_of_damping(scheme, rate, cause));
  };
  const double per_square_thickness = 4 / (thinnest * thinnest);
  include_damping(gamma * s.viscosity * (laplacian + per_square_thickness), "viscosity");
  if (s.viscous_sponge) {
    include_damping(gamma * c.sponge_viscosity * share_of_sponge(s, c.viscous_height, top_center) * laplacian,
                    "the viscous sponge");
  }
  if (s.rayleigh_sponge && !s.frozen_wind)
    include_damping(c.rayleigh_u_rate * share_of_sponge(s, c.rayleigh_height, top_center),
                    "the Rayleigh sponge");
  if (s.radiation == Radiation::held_suarez) include_damping(1 / c.day, "the Held-Suarez drag");
  if (s.mixing == Mixing::by_height && !s.implicit_mixing) {
    // Stretching makes the lowest cell's neighbours thicker than it is.
    const double second = faces[2] - faces[1];
    include_damping(largest(s, &Parameters::ground_diffusivity) * 2 / (second * second),
                    "explicit vertical diffusion");
    limit.include(only_safe(limit_of_damping(
        scheme, gamma * largest(s, &Parameters::ground_diffusivity) * per_square_thickness, "")));
  } else if (s.mixing == Mixing::by_wind && !s.implicit_mixing) {
    const double diffusivity = largest(s, &Parameters::mixing_coefficient) * strong_wind * thinnest / 2;
    limit.include(only_safe(limit_of_damping(scheme, gamma * diffusivity * per_square_thickness, "")));
  }
  return limit;
}

}  // namespace meltemi::atmosphere::impl
