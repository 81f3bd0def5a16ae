#pragma once

#include <meltemi/models/atmosphere/physics/surface/similarity.hpp>
#include <meltemi/models/atmosphere/process/slots.hpp>
#include <meltemi/models/atmosphere/thermodynamics/prandtl.hpp>

namespace meltemi::atmosphere::impl {

template <class Real>
struct ClosureParameters {
  Real viscosity, stability, critical_richardson, entrainment, surface_source, unstable_length;

  [[nodiscard]] MELTEMI_INLINE Real dissipation() const {
    return viscosity * stability / critical_richardson;
  }
};

/// What turbulence feeds on and works against, in 1/s².
template <class Real>
struct Gradients {
  Real shear, buoyancy;
  Real at_jump;  ///< The second, more so where it is all one sharp inversion.
};

/// The closure of Lopez-Gomez et al. (2020): diffusivities from the energy of the eddies and the least of
/// three lengths.
template <class Real>
struct Closure {
  static constexpr Real least_energy = 1e-6, infinite = 1e9;
  ClosureParameters<Real> p;
  SurfaceLayer<Real> ground;
  Real lowest_energy;
  Real grid_length;  ///< Between nodes.
  bool blends_lengths;

  struct Lengths {
    Real mixing, entraining;
  };

  [[nodiscard]] MELTEMI_INLINE static Real prandtl_number(const Gradients<Real>& local) {
    const Real richardson = min(max(local.at_jump / max(local.shear, Real(1e-12)), Real(-100)), Real(100));
    return prandtl_number_at<Real>(richardson);
  }

  [[nodiscard]] MELTEMI_INLINE Lengths lengths(Real z, Real thickness, Real energy,
                                               const Gradients<Real>& local) const {
    Real by_wall = infinite;
    if (ground.friction_velocity > 0) {
      by_wall = von_karman<Real> * z * ground.friction_velocity /
                (p.viscosity * sqrt(lowest_energy) * shear_factor(z * ground.inverse_length));
    }
    // At this length production and dissipation balance, so it lets no turbulence start away from the ground.
    const Real production = p.viscosity * (local.shear - local.buoyancy / prandtl_number(local));
    Real by_balance = production > Real(1e-20) ? sqrt(p.dissipation() * energy / production) : infinite;
    if (local.buoyancy < 0) by_balance = max(by_balance, p.unstable_length);
    const Real by_stability =
        local.at_jump > Real(1e-20) ? min(z, sqrt(p.stability * energy / local.at_jump)) : z;

    Real length = min(min(by_wall, by_balance), by_stability);
    if (blends_lengths) {
      const Real width = max(Real(1.5), Real(0.1 / 0.4630555) * length);
      const auto weight = [&](Real other) {
        return other - length > 30 * width ? 0 : exp((length - other) / width);
      };
      const Real first = weight(by_wall), second = weight(by_balance), third = weight(by_stability);
      length = (first * by_wall + second * by_balance + third * by_stability) / (first + second + third);
    }
    const Real of_grid = max(grid_length, thickness);
    return {max(min(min(length, z), of_grid), Real(1)), min(min(by_wall, by_balance), of_grid)};
  }

  struct Diffusivities {
    Real wind, heat;
  };

  /// On a face, between centres that are `distance` apart.
  [[nodiscard]] MELTEMI_INLINE Diffusivities diffusivities(Real z, Real distance, Real energy,
                                                           const Gradients<Real>& local) const {
    const Lengths found = lengths(z, distance, energy, local);
    const Real speed = sqrt(energy), viscosity = p.viscosity * found.mixing * speed;
    Real entraining = 0;
    if (local.buoyancy > 0) {
      const Real richardson = found.entraining * local.buoyancy * distance / energy;
      entraining =
          (1 - local.buoyancy / local.at_jump) * p.entrainment * speed * distance / max(richardson, Real(1));
    }
    return {viscosity + entraining, viscosity / prandtl_number(local) + entraining};
  }
};

/// What the buoyancy of a cell depends on.
template <class Number>
struct MoistAir {
  Number density, temperature, water, liquid, ice, cloud_fraction;
};

/// Of the cell above a face, less that of the cell below.
template <class Number>
struct Jumps {
  Number height, temperature, water, liquid, ice;
};

/// The square of the buoyancy frequency between two cells, of which a share is cloud.
template <class Real>
MELTEMI_INLINE Real buoyancy_gradient(const Water<Real>& water, Real g, const MoistAir<Real>& mean,
                                      const Jumps<Real>& across) {
  const Real T = mean.temperature, q = mean.water, liquid = mean.liquid, ice = mean.ice;
  const Real capacity = water.heat_capacity_at_pressure(q, liquid, ice);
  // Both of these jumps are zero in well-mixed air, with or without cloud.
  const Real warming =
      across.temperature + (g * across.height - water.latent_heat(T, Real(1)) * across.liquid -
                            water.latent_heat(T, Real(0)) * across.ice) /
                               capacity;
  const Real moistening = across.water;

  const Real lighter = water.vapor_per_dry - 1;
  Real jump = (1 + lighter * q) * warming + lighter * T * moistening;
  if (const Real fraction = mean.cloud_fraction; fraction > 0) {
    const Real share_of_liquid = liquid / max(liquid + ice, Real(1e-20));
    const Real latent = water.latent_heat(T, share_of_liquid);
    const Real saturation = water.saturation(T, mean.density, share_of_liquid);
    const Real ratio = latent / (water.R_vapor * T);
    const Real of_warming = (1 + water.vapor_per_dry * (1 + ratio) * saturation - q) /
                            (1 + latent * ratio * saturation / (capacity * T));
    jump += fraction * (of_warming * warming + (of_warming * latent / capacity - T) * moistening - jump);
  }
  return g * jump / (T * water.virtual_factor(q, liquid + ice) * across.height);
}

}  // namespace meltemi::atmosphere::impl
