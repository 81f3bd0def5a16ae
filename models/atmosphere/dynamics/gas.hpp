#pragma once

#include <meltemi/models/atmosphere/thermodynamics.hpp>

// The air of a column, as the equations that are solved in it see it.
namespace meltemi::atmosphere::impl {

/// What the vertical force and the flux of energy need of the air in a cell.
template <class Number>
struct Gas {
  Number exner, theta_per_density, theta_excess, phi_excess, enthalpy;
};

/// The same, and the derivatives of the pressure without condensation.
template <class Number>
struct MoistGas {
  Number exner, theta_per_density, theta_excess, phi_excess, enthalpy, per_density, per_energy, per_water;
};

/// From the total energy per mass and the virtual temperature.
template <class Real, class Number>
MELTEMI_INLINE Gas<Number> gas_of(const Air<Real>& air, const Number& rho, const Number& e, const Number& T,
                                  const Number& phi) {
  const Number log_exner = air.log_exner(rho, T);
  const Number exner = exp(log_exner);
  const Number per_both = reciprocal(exner * rho);
  return {exner, T * per_both, air.excess_temperature(T, exner) * rho * per_both,
          phi - air.reference_geopotential(log_exner, exner), air.total_enthalpy(e, T)};
}

/// From the total and the kinetic energy per mass.
template <class Real>
MELTEMI_INLINE auto dry_gas(const Air<Real>& air, const auto& rho, const auto& e, const auto& K) {
  const auto derive = [&air](const auto&... numbers) { return gas_of(air, numbers...); };
  return packwise(derive, rho, e, air.temperature(e, K), air.geopotential());
}

template <class Grid>
MELTEMI_INLINE auto moist_gas(const Thermodynamics<Grid>& thermo, const auto& rho, const auto& e,
                              const auto& K, const auto& q) {
  const auto derive = [&thermo]<class Number>(const Equilibrium<Number>& air, const Number& total,
                                              const Number& density, const Number& energy,
                                              const Number& kinetic, const Number& phi) {
    const auto& water = thermo.water;
    const Number T = air.temperature;
    const Number factor = water.virtual_factor(total, air.condensate);
    const Number kappa = water.R_dry * factor * reciprocal(water.heat_capacity(air, total));
    const Gas<Number> gas = gas_of(thermo.air, density, energy, factor * T, phi);
    return MoistGas<Number>{
        gas.exner,
        gas.theta_per_density,
        gas.theta_excess,
        gas.phi_excess,
        gas.enthalpy,
        water.R_dry * T - kappa * (water.dry_energy(T) + (kinetic + phi)),
        kappa,
        (water.R_vapor - water.R_dry) * T - kappa * (water.vapor_energy(T) - water.dry_energy(T))};
  };
  const auto total = max(q, 0);
  return packwise(derive, thermo.equilibrium(e, K, rho, total), total, rho, e, K, thermo.air.geopotential());
}

/// What small changes of the density, and of the energy and the water per volume, do to the pressure. The
/// energy leaves out the change of the wind.
template <class Real>
MELTEMI_INLINE auto moist_pressure_change(const auto& gas, const auto& d_rho, const auto& d_energy,
                                          const auto& d_water) {
  return member<&MoistGas<Real>::per_density>(gas) * d_rho +
         member<&MoistGas<Real>::per_energy>(gas) * d_energy +
         member<&MoistGas<Real>::per_water>(gas) * d_water;
}

/// Gravity and the pressure gradient, on faces. `gas` holds values of type G.
template <class G, class Real>
MELTEMI_INLINE auto vertical_force(const Air<Real>& air, const auto& gas) {
  return air.vertical_force(member<&G::phi_excess>(gas), member<&G::theta_excess>(gas),
                            member<&G::exner>(gas));
}

/// What small changes of the density and the pressure do to it.
template <class G, class Real>
MELTEMI_INLINE auto vertical_force_change(const Air<Real>& air, const auto& gas, const auto& rho,
                                          const auto& d_rho, const auto& d_pressure) {
  const auto faces = [](const auto& x) { return to_faces(x, extrapolate()); };
  const auto jump = [](const auto& x) { return grad_z(x, extrapolate()); };
  // Weighting this mean by density would favour the lower cell, and let waves grow in thick ones.
  const auto buoyancy =
      air.cp * faces(member<&G::theta_per_density>(gas) * d_rho) * jump(member<&G::exner>(gas));
  return buoyancy - jump(d_pressure) * reciprocal(faces(rho));
}

}  // namespace meltemi::atmosphere::impl
