#pragma once

#include <meltemi/core/broadcast/packwise.hpp>
#include <meltemi/models/atmosphere/thermodynamics/constants.hpp>

namespace meltemi::atmosphere {

/// Air in which vapour, liquid and ice are in equilibrium.
template <class Number>
struct Equilibrium {
  Number temperature;
  Number condensate;  ///< Liquid and ice, per mass of moist air.
};

/// Condensate, per mass of moist air.
template <class Number>
struct Phases {
  Number liquid, ice;
};

/// The thermodynamics of moist air. `q` is all water per mass, and must not be negative. The formulas take
/// the numbers of packwise(); the short ones take expressions too.
template <class Real>
struct Water {
  explicit Water(const Constants& p)
      : R_dry(p.gas_constant),
        R_vapor(p.vapor_gas_constant),
        cv_dry(p.heat_capacity - p.gas_constant),
        cp_vapor(p.vapor_heat_capacity),
        cv_vapor(p.vapor_heat_capacity - p.vapor_gas_constant),
        c_liquid(p.liquid_heat_capacity),
        c_ice(p.ice_heat_capacity),
        vaporization(p.vaporization_heat),
        fusion(p.sublimation_heat - p.vaporization_heat),
        T0(p.energy_zero_temperature),
        T_floor(p.minimum_temperature),
        T_all_ice(p.nucleation_temperature),
        melting_per_kelvin(1 / (p.freezing_temperature - p.nucleation_temperature)),
        inverse_T_triple(1 / p.triple_temperature),
        p_triple(p.triple_pressure),
        inverse_R_vapor(1 / p.vapor_gas_constant),
        vapor_per_dry(p.vapor_gas_constant / p.gas_constant) {}

  MELTEMI_INLINE auto liquid_fraction(const auto& T) const {
    return min(max(melting_per_kelvin * (T - T_all_ice), Real(0)), Real(1));
  }

  // Internal energies, per mass.
  MELTEMI_INLINE auto dry_energy(const auto& T) const { return cv_dry * (T - T0) - R_dry * T0; }
  MELTEMI_INLINE auto vapor_energy(const auto& T) const {
    return cv_vapor * (T - T0) + (vaporization - R_vapor * T0);
  }
  MELTEMI_INLINE auto condensate_energy(const auto& T, const auto& liquid) const {
    return condensate_capacity(liquid) * (T - T0) - fusion * (Real(1) - liquid);
  }
  MELTEMI_INLINE auto condensate_capacity(const auto& liquid) const {
    return c_ice + (c_liquid - c_ice) * liquid;
  }

  /// At constant volume.
  MELTEMI_INLINE auto heat_capacity(const auto& air, const auto& q) const {
    return cv_dry + (cv_vapor - cv_dry) * q +
           (condensate_capacity(liquid_fraction(air.temperature)) - cv_vapor) * air.condensate;
  }
  /// The gas constant, over that of dry air. It turns a temperature into a virtual one.
  MELTEMI_INLINE auto virtual_factor(const auto& q, const auto& condensate) const {
    return Real(1) + ((vapor_per_dry - Real(1)) * q - vapor_per_dry * condensate);
  }

  /// The enthalpy that diffusing water carries, per mass of it. Where there is none yet, it comes as vapour.
  MELTEMI_INLINE auto carried_enthalpy(const auto& air, const auto& q) const {
    const auto T = air.temperature;
    constexpr Real least_water = Kokkos::Experimental::epsilon_v<Real>;
    const auto condensed = air.condensate * reciprocal(max(max(q, air.condensate), least_water));
    const auto of_vapor = vapor_energy(T) + R_vapor * T;
    return of_vapor + condensed * (condensate_energy(T, liquid_fraction(T)) - of_vapor);
  }

  /// The vapour, per mass of air, that saturates over condensate with this liquid fraction.
  MELTEMI_INLINE auto saturation(const auto& T, const auto& rho, const auto& liquid) const {
    const auto gain = cp_vapor - condensate_capacity(liquid);
    const auto exponent = gain * log(inverse_T_triple * T) +
                          (latent_heat(liquid) - gain * T0) * (inverse_T_triple - reciprocal(T));
    return p_triple * inverse_R_vapor * exp(inverse_R_vapor * exponent) * reciprocal(rho * T);
  }
  MELTEMI_INLINE auto saturation(const auto& T, const auto& rho) const {
    return saturation(T, rho, liquid_fraction(T));
  }

  /// Per mass of moist air.
  MELTEMI_INLINE auto enthalpy(const auto& T, const auto& q, const auto& liquid, const auto& ice) const {
    return heat_capacity_at_pressure(q, liquid, ice) * (T - T0) + vaporization * (q - liquid - ice) -
           fusion * ice;
  }
  MELTEMI_INLINE auto heat_capacity_at_pressure(const auto& q, const auto& liquid, const auto& ice) const {
    return (cv_dry + R_dry) * (Real(1) - q) + cp_vapor * (q - liquid - ice) + c_liquid * liquid + c_ice * ice;
  }
  MELTEMI_INLINE auto vapor_enthalpy(const auto& T) const { return cp_vapor * (T - T0) + vaporization; }
  /// At T, of condensate with this liquid fraction.
  MELTEMI_INLINE auto latent_heat(const auto& T, const auto& liquid) const {
    return vapor_enthalpy(T) - condensate_energy(T, liquid);
  }

  /// Of air whose condensate is given.
  template <class Number>
  MELTEMI_INLINE Number temperature(const Number& internal_energy, const Number& q,
                                    const Phases<Number>& held) const {
    const Number vapor = q - held.liquid - held.ice;
    const Number at_T0 = dry_energy(T0) * (Real(1) - q) + vapor_energy(T0) * vapor - fusion * held.ice;
    const Number capacity =
        cv_dry * (Real(1) - q) + cv_vapor * vapor + c_liquid * held.liquid + c_ice * held.ice;
    return max(T0 + (internal_energy - at_T0) * reciprocal(capacity), T_floor);
  }

  /// The vapour, per mass of air, that saturates at this pressure.
  [[nodiscard]] MELTEMI_INLINE Real saturation_at_pressure(Real T, Real p) const {
    const Real partial = min(saturation(T, Real(1)) * R_vapor * T, p / 2);
    return partial / (vapor_per_dry * (p - partial) + partial);
  }

  /// Saturation adjustment of a parcel at a given pressure.
  [[nodiscard]] MELTEMI_INLINE Equilibrium<Real> adjust_at_pressure(Real h, Real p, Real q) const {
    const Real capacity = heat_capacity_at_pressure(q, Real(0), Real(0));
    const Real clear = T0 + (h - vaporization * q) / capacity;
    Equilibrium<Real> air{max(clear, Real(50)), 0};
    for (int step = 0; step < 5; ++step) {
      const Real T = air.temperature, most = saturation_at_pressure(T, p);
      if (step == 0 && q <= most) break;
      const Real latent = latent_heat(T, liquid_fraction(T));
      const Real evaporating = most * latent * inverse_R_vapor / (T * T);
      const Real excess = (q - most) / (1 - most);
      const Real change = (latent * excess - capacity * (T - clear)) / (capacity + latent * evaporating);
      air = {T + change, max(excess - evaporating * change, Real(0))};
      if (abs(change) < Real(0.01)) break;
    }
    return air;
  }

  /// Saturation adjustment: two Newton steps from the temperature that the air would have without condensate.
  template <class Number>
  MELTEMI_INLINE Equilibrium<Number> adjust(const Number& internal_energy, const Number& rho,
                                            const Number& q) const {
    const Number clear_capacity = cv_dry + (cv_vapor - cv_dry) * q;
    const Number sensible = internal_energy - (dry_energy(T0) + (vapor_energy(T0) - dry_energy(T0)) * q);
    Equilibrium<Number> air{max(T0 + sensible * reciprocal(clear_capacity), T_floor), Number(0)};
    Number most = saturation(air.temperature, rho);
    const auto cloudy = q > most;
    if (!anywhere(cloudy)) return air;

    MELTEMI_NO_UNROLL
    for (int step = 0; step < 2; ++step) {
      const Number T = air.temperature;
      const Number liquid = liquid_fraction(T);
      air.condensate = max(q - most, Real(0));
      const Number released = vapor_energy(T) - condensate_energy(T, liquid);
      const Number miss = clear_capacity * (T - T0) - air.condensate * released - sensible;
      const Number latent = latent_heat(liquid) + (cp_vapor - condensate_capacity(liquid)) * (T - T0);
      const Number evaporating = most * reciprocal(T) * (inverse_R_vapor * latent * reciprocal(T) - Real(1));
      const Number melting =
          where(liquid > Real(0) && liquid < Real(1), air.condensate * melting_per_kelvin, Number(0));
      const Number slope = heat_capacity(air, q) + where(q > most, released * evaporating, Number(0)) +
                           ((c_liquid - c_ice) * (T - T0) + fusion) * melting;
      air.temperature = where(cloudy, max(T - miss * reciprocal(slope), T_floor), T);
      most = saturation(air.temperature, rho);
    }
    air.condensate = where(cloudy, max(q - most, Real(0)), Number(0));
    return air;
  }

  /// At T0.
  MELTEMI_INLINE auto latent_heat(const auto& liquid) const {
    return vaporization + fusion * (Real(1) - liquid);
  }

  Real R_dry, R_vapor, cv_dry, cp_vapor, cv_vapor, c_liquid, c_ice, vaporization, fusion, T0, T_floor,
      T_all_ice, melting_per_kelvin, inverse_T_triple, p_triple, inverse_R_vapor, vapor_per_dry;
};

}  // namespace meltemi::atmosphere
