#pragma once

#include <optional>

#include <meltemi/models/atmosphere/config/reading.hpp>
#include <meltemi/models/atmosphere/dynamics/hyperviscosities.hpp>
#include <meltemi/models/atmosphere/process/settings.hpp>
#include <meltemi/models/driver/steppers/scheme.hpp>
#include <meltemi/operators/vertical/upwinding.hpp>

namespace meltemi::atmosphere::impl {

/// The time scheme.
enum class Stepper : std::uint8_t { ars343, ars222, ssp333, forward_backward };

/// Fourth-order horizontal diffusion.
struct Hyperdiffusion {
  double coefficient = 0.1857;  ///< Viscosity over the cube of the node spacing, m/s.
  double prandtl_number = 0.2;  ///< Viscosity over the diffusivity of scalars.
  double divergence_damping = 5;

  bool operator==(const Hyperdiffusion&) const = default;
};

/// How the equations are stepped. The initial values are those of an empty config, until `ode_algo: auto` is
/// settled.
struct Numerics {
  Stepper stepper = Stepper::ars343;
  int newton_iterations = 1;
  double newton_tolerance = 0;  ///< Zero if all iterations are taken.
  bool fluxes_each_stage = false;
  bool frozen_wind = false;
  std::optional<Hyperdiffusion> hyperdiffusion = Hyperdiffusion{};  ///< A column has none.
  Upwinding energy_upwinding = Upwinding::van_leer;
  Upwinding tracer_upwinding = Upwinding::van_leer;
  bool limiter = false;
  bool non_negative = true;
  double viscosity = 0;  ///< m²/s. It enters the limit that sound sets.

  bool operator==(const Numerics&) const = default;
};

std::vector<driver::Key> numerics_keys();

/// Needs the domain, the moisture and the species.
Numerics read_numerics(LayeredConfig& config, const Settings& settings);

/// Empty if there is none.
std::string_view obstacle_to_forward_backward(const Numerics& numerics, const Domain& domain);

/// Refuses that scheme where there is one, and says which keys have no effect with it.
void check_forward_backward(LayeredConfig& config, const Numerics& numerics, const Settings& settings);

Hyperviscosities hyperviscosities(const Settings& settings, const Numerics& numerics);

/// Of any but the forward-backward scheme.
driver::Scheme scheme_of(Stepper stepper);

}  // namespace meltemi::atmosphere::impl
