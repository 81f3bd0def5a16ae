#pragma once

#include <limits>
#include <string>
#include <vector>

#include <meltemi/models/driver/steppers/scheme.hpp>

// The steps that a scheme can take, from the linearised equations.
namespace meltemi::driver {

/// How long a model's step may be, in seconds.
struct StepLimit {
  double longest = std::numeric_limits<double>::infinity();  ///< A longer step is refused.
  double safe = std::numeric_limits<double>::infinity();     ///< The most that `dt: auto` takes.
  std::string cause{};                                       ///< Of `longest`, such as "sound waves".

  /// Makes it hold for both.
  void include(const StepLimit& other);
};

namespace impl {

/// The greatest that a grid's operators see, in 1/m.
struct Wavenumbers {
  double of_gradient = 0;
  double of_laplacian = 0;  ///< The root of its eigenvalue.
};

/// For elements with these sides: one on a line, or two.
Wavenumbers wavenumbers_of_elements(int degree, const std::vector<double>& sides);
Wavenumbers wavenumbers_of_sphere(int degree, int elements_per_edge, double radius);

/// Waves whose horizontal part is stepped explicitly, and whose vertical part implicitly.
struct Waves {
  double speed;
  Wavenumbers horizontal;
  std::vector<double> vertical{0.0};  ///< Wavenumbers.
  double buoyancy_frequency = 0;
  double viscosity = 0;         ///< m²/s, of velocity and pressure.
  double hyperviscosity = 0;    ///< m⁴/s, of their velocity.
  double hyperdiffusivity = 0;  ///< Of their pressure.
};

StepLimit limit_of_waves(const Scheme& scheme, const Waves& waves, const std::string& cause);

/// For an explicit term that damps at this rate, in 1/s.
StepLimit limit_of_damping(const Scheme& scheme, double rate, const std::string& cause);

/// For the explicit Coriolis force.
StepLimit limit_of_rotation(const Scheme& scheme, double frequency);

}  // namespace impl
}  // namespace meltemi::driver
