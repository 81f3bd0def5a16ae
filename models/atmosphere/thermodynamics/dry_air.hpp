#pragma once

#include <meltemi/models/atmosphere/state/kinematics.hpp>
#include <meltemi/models/atmosphere/thermodynamics/constants.hpp>

namespace meltemi::atmosphere {

/// The thermodynamics of dry air. Each formula takes fields, expressions or locals.
template <class Real>
struct DryAir {
  explicit DryAir(const Constants& p)
      : g(p.gravity),
        R(p.gas_constant),
        cp(p.heat_capacity),
        cv(p.heat_capacity - p.gas_constant),
        T0(p.energy_zero_temperature),
        kappa(p.gas_constant / p.heat_capacity),
        inverse_cv(1 / (p.heat_capacity - p.gas_constant)),
        inverse_p0(1 / p.reference_pressure),
        T_floor(p.minimum_temperature),
        T_aloft(p.reference_top_temperature),
        T_range(p.reference_surface_temperature - p.reference_top_temperature) {}

  MELTEMI_INLINE auto geopotential() const { return g * height(); }

  /// From the total energy and the kinetic energy, both per mass.
  MELTEMI_INLINE auto temperature(const auto& e, const auto& K) const {
    return max(inverse_cv * (e - K - (geopotential() - cp * T0)), T_floor);
  }
  MELTEMI_INLINE auto temperature(const auto& y) const {
    return temperature(y.energy / y.rho, kinetic_energy(y));
  }
  MELTEMI_INLINE auto total_energy(const auto& T, const auto& K) const {
    return cv * T + K + (geopotential() - cp * T0);
  }
  MELTEMI_INLINE auto total_enthalpy(const auto& e, const auto& T) const { return e + R * T; }
  MELTEMI_INLINE auto enthalpy(const auto& T) const { return cp * (T - T0); }
  MELTEMI_INLINE auto static_energy(const auto& T) const { return enthalpy(T) + geopotential(); }
  MELTEMI_INLINE auto pressure(const auto& rho, const auto& T) const { return R * rho * T; }
  MELTEMI_INLINE auto log_exner(const auto& rho, const auto& T) const {
    return kappa * log(R * inverse_p0 * rho * T);
  }

  /// The change of pressure that small changes of density, energy per volume and kinetic energy bring.
  MELTEMI_INLINE auto pressure_change(const auto& rho, const auto& K, const auto& d_rho, const auto& d_energy,
                                      const auto& d_K) const {
    return R * inverse_cv * ((cp * T0 - K - geopotential()) * d_rho + d_energy - rho * d_K);
  }

  // In moist air, pressure, enthalpy and forces follow from these formulas with the virtual temperature.

  // Forces are computed from departures from a profile in hydrostatic balance, which depends on pressure
  // alone.
  MELTEMI_INLINE auto reference_temperature(const auto& exner) const {
    return T_aloft + T_range * power<7>(exner);
  }
  MELTEMI_INLINE auto excess_temperature(const auto& T, const auto& exner) const {
    return T - reference_temperature(exner);
  }
  MELTEMI_INLINE auto reference_geopotential(const auto& log_exner, const auto& exner) const {
    return -cp * (T_aloft * log_exner + T_range * Real(1.0 / 7) * (power<7>(exner) - Real(1)));
  }
  MELTEMI_INLINE auto excess_geopotential(const auto& log_exner, const auto& exner) const {
    return geopotential() - reference_geopotential(log_exner, exner);
  }
  /// Gravity and the pressure gradient together, on faces.
  MELTEMI_INLINE auto vertical_force(const auto& phi_excess, const auto& theta_excess,
                                     const auto& exner) const {
    return -grad_z(phi_excess, extrapolate()) -
           cp * to_faces(theta_excess, extrapolate()) * grad_z(exner, extrapolate());
  }

  Real g, R, cp, cv, T0, kappa, inverse_cv, inverse_p0, T_floor, T_aloft, T_range;
};

}  // namespace meltemi::atmosphere
