#pragma once

namespace meltemi::atmosphere::impl {

/// In m⁴/s.
struct Hyperviscosities {
  double vorticity = 0, divergence = 0, scalars = 0;
  double heat_response = 0;  ///< How much faster than a tracer the heat is damped.
};

/// The greatest rate of damping, times the step, that the forward-backward scheme gives an Euler step.
inline constexpr double most_euler_damping = 1.6;

}  // namespace meltemi::atmosphere::impl
