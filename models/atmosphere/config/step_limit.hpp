#pragma once

#include <vector>

#include <meltemi/models/atmosphere/config/settings.hpp>
#include <meltemi/models/driver/steppers/stability.hpp>

namespace meltemi::atmosphere::impl {

/// The initial air, as far as it is known before the model is made.
struct TypicalAir {
  double temperature = 300;  ///< Near the ground.
  double wind = 0;           ///< The greatest.
};

driver::impl::Wavenumbers horizontal_wavenumbers(const Settings& settings);

/// Whether the grid's shortest wave is longer than the troposphere is deep, and so nearly hydrostatic.
bool has_only_long_waves(const Settings& settings);

/// In m⁴/s.
struct Hyperviscosities {
  double vorticity = 0, divergence = 0, scalars = 0;
  double heat_response = 0;  ///< How much faster than a tracer the heat is damped.
};

Hyperviscosities hyperviscosities(const Settings& settings);

/// The greatest rate of damping, times the step, that the forward-backward scheme gives an Euler step.
inline constexpr double most_euler_damping = 1.6;

/// How many of those it takes in one step, so that an element of the mean size gets all its hyperdiffusion.
int euler_steps_of_hyperdiffusion(const Settings& settings);

/// In m/s. With a faster one, it must divide its step.
double fastest_wind_of_forward_backward(const Settings& settings);

/// Of any but the forward-backward scheme.
driver::Scheme scheme_of(Stepper stepper);

/// What the explicit terms allow. `faces` are the heights of those on flat ground.
driver::StepLimit step_limit(const Settings& settings, const std::vector<double>& faces,
                             const TypicalAir& air);

}  // namespace meltemi::atmosphere::impl
