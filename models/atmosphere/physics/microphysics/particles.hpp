#pragma once

#include <numbers>

#include <meltemi/core/broadcast/packwise.hpp>

namespace meltemi::atmosphere::impl {

/// Particles of one kind in a cell, after Kaul et al. (2015). Their radii r are distributed as exp(−r /
/// radius).
template <class Number>
struct Particles {
  Number count;   ///< Per m³.
  Number radius;  ///< The mean one.
  Number speed;   ///< Of a particle with that radius.
};

/// Γ(x), for x = first + a whole number, from Γ(first).
MELTEMI_INLINE constexpr double gamma_from(double first, double of_first, double x) {
  for (double factor = first; factor < x; factor += 1) of_first *= factor;
  return of_first;
}

/// The laws of a kind, in SI units: mass m r^e, cross-section a r², and speed proportional to r^b.
struct RainLaws {
  static constexpr double m = 4000 * std::numbers::pi / 3, e = 3, a = std::numbers::pi, b = 0.5;
  static constexpr double gamma_of_b = 1.7724538509055160;  ///< Γ(b)
  static constexpr double still_ventilation = 1.5,
                          ventilation = 0.53 * 1.6083594219855457;  ///< With Γ((b + 5)/2).
};

struct SnowLaws {
  static constexpr double m = 0.1, e = 2, a = 0.3 * std::numbers::pi, b = 0.25;
  static constexpr double gamma_of_b = 3.6256099082219083;
  static constexpr double still_ventilation = 0.65, ventilation = 0.44 * 1.4569332050919717;
};

inline constexpr double vapor_diffusivity = 2.26e-5, air_viscosity = 1.6e-5, air_conductivity = 0.024;
inline constexpr double ice_density = 500;

// These take the amount in kg/m³.

template <class Real, class Number>
MELTEMI_INLINE Particles<Number> raindrops(const Number& amount, const Number& rho, Real g) {
  constexpr double intercept = 1.6e7, drag = 0.55;
  const Number radius = max(sqrt(sqrt(amount * Real(1 / (6 * RainLaws::m * intercept)))), Real(1e-8));
  return {Real(intercept) * radius, radius,
          sqrt(Real(8 / (3 * drag)) * g * (Real(1000) / rho - Real(1)) * radius)};
}

template <class Real, class Number>
MELTEMI_INLINE Particles<Number> snowflakes(const Number& amount) {
  const Number log_amount = log(max(amount, Real(1e-20)));
  const Number intercept = Real(4.36e9) * exp(Real(0.63) * log_amount);
  const Number radius =
      max(exp((Real(0.37) * log_amount - log(Real(2 * SnowLaws::m * 4.36e9))) * Real(1.0 / 3)), Real(1e-8));
  return {intercept * radius, radius, Real(4.756828460010884) * sqrt(sqrt(radius))};  // 2^(9/4)
}

template <class Real, class Number>
MELTEMI_INLINE Particles<Number> ice_crystals(const Number& amount) {
  constexpr double intercept = 2e7, m = 4 * std::numbers::pi / 3 * ice_density;
  const Number radius = max(sqrt(sqrt(amount * Real(1 / (6 * m * intercept)))), Real(1e-10));
  return {Real(intercept) * radius, radius, Number(0)};
}

/// Weighted by mass.
template <class Laws, class Real, class Number>
MELTEMI_INLINE Number fall_speed(const Particles<Number>& p) {
  constexpr double factor =
      gamma_from(Laws::b, Laws::gamma_of_b, Laws::e + Laws::b + 1) / gamma_from(1, 1, Laws::e + 1);
  return Real(factor) * p.speed;
}

/// The share of the air that they sweep out in a second.
template <class Laws, class Real, class Number>
MELTEMI_INLINE Number sweeping(const Particles<Number>& p) {
  constexpr double factor = Laws::a * gamma_from(Laws::b, Laws::gamma_of_b, Laws::b + 3);
  return Real(factor) * p.count * p.radius * p.radius * p.speed;
}

/// The sum of 4πr over the particles in a cubic metre, with what their fall adds to diffusion.
template <class Laws, class Real, class Number>
MELTEMI_INLINE Number ventilated_size(const Particles<Number>& p) {
  const Number reynolds = Real(2 / air_viscosity) * p.speed * p.radius;
  const Real of_flow = Real(Laws::ventilation) * cbrt(Real(air_viscosity / vapor_diffusivity));
  return Real(4 * std::numbers::pi) * p.count * p.radius *
         (Real(Laws::still_ventilation) + of_flow * sqrt(reynolds));
}

/// The mass of the particles `taken`, which have these laws, that meets the others in a cubic metre and a
/// second.
template <class Laws, class Real, class Number>
MELTEMI_INLINE Number collisions(const Particles<Number>& others, const Particles<Number>& taken,
                                 const Number& relative_speed) {
  constexpr double factor = std::numbers::pi * Laws::m * gamma_from(1, 1, Laws::e + 1);
  const Number &r = taken.radius, &R = others.radius;
  const Number amount = Real(factor) * taken.count * r * r * (Laws::e == 3 ? r : Number(1));
  const Number squares =
      Real(2) * R * R + Real(2 * (Laws::e + 1)) * R * r + Real((Laws::e + 1) * (Laws::e + 2)) * r * r;
  return amount * (others.count * squares * relative_speed);
}

}  // namespace meltemi::atmosphere::impl
