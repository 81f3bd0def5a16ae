#pragma once

#include <meltemi/models/atmosphere/thermodynamics/thermodynamics.hpp>

// The air of a column, as the equations that are solved in it see it.
namespace meltemi::atmosphere::impl {

/// What the vertical force and the flux of energy need of the air in a cell.
template <class Number>
struct DryCell {
  Number exner, theta_per_density, theta_excess, phi_excess, enthalpy;
};

/// The same, and the derivatives of the pressure without condensation.
template <class Number>
struct MoistCell {
  Number exner, theta_per_density, theta_excess, phi_excess, enthalpy, per_density, per_energy, per_water;

  /// What small changes of the density, and of the energy and the water per volume, do to the pressure. The
  /// energy leaves out the change of the wind.
  MELTEMI_INLINE auto pressure_change(const auto& d_rho, const auto& d_energy, const auto& d_water) const {
    return per_density * d_rho + per_energy * d_energy + per_water * d_water;
  }
};

/// From the total energy per mass and the virtual temperature.
template <class Real, class Number>
MELTEMI_INLINE DryCell<Number> cell_of(const DryAir<Real>& air, const Number& rho, const Number& e,
                                       const Number& T, const Number& phi) {
  const Number log_exner = air.log_exner(rho, T);
  const Number exner = exp(log_exner);
  const Number per_both = reciprocal(exner * rho);
  return {exner, T * per_both, air.excess_temperature(T, exner) * rho * per_both,
          phi - air.reference_geopotential(log_exner, exner), air.total_enthalpy(e, T)};
}

/// From the total and the kinetic energy per mass.
template <class Real>
MELTEMI_INLINE auto dry_cells(const DryAir<Real>& air, const auto& rho, const auto& e, const auto& K) {
  const auto derive = [&air](const auto&... numbers) { return cell_of(air, numbers...); };
  return packwise(derive, rho, e, air.temperature(e, K), air.geopotential());
}

template <class Grid>
MELTEMI_INLINE auto moist_cells(const Thermodynamics<Grid>& thermo, const auto& rho, const auto& e,
                                const auto& K, const auto& q) {
  const auto derive = [&thermo]<class Number>(const Equilibrium<Number>& air, const Number& total,
                                              const Number& density, const Number& energy,
                                              const Number& kinetic, const Number& phi) {
    const auto& water = thermo.water;
    const Number T = air.temperature;
    const Number factor = water.virtual_factor(total, air.condensate);
    const Number kappa = water.R_dry * factor * reciprocal(water.heat_capacity(air, total));
    const DryCell<Number> cell = cell_of(thermo.air, density, energy, factor * T, phi);
    return MoistCell<Number>{
        cell.exner,
        cell.theta_per_density,
        cell.theta_excess,
        cell.phi_excess,
        cell.enthalpy,
        water.R_dry * T - kappa * (water.dry_energy(T) + (kinetic + phi)),
        kappa,
        (water.R_vapor - water.R_dry) * T - kappa * (water.vapor_energy(T) - water.dry_energy(T))};
  };
  const auto total = max(q, 0);
  return packwise(derive, thermo.equilibrium(e, K, rho, total), total, rho, e, K, thermo.air.geopotential());
}

/// Gravity and the pressure gradient, on faces. `cells` are the members() of either kind.
template <class Real>
MELTEMI_INLINE auto vertical_force(const DryAir<Real>& air, const auto& cells) {
  return air.vertical_force(cells.phi_excess, cells.theta_excess, cells.exner);
}

/// What small changes of the density and the pressure do to it.
template <class Real>
MELTEMI_INLINE auto vertical_force_change(const DryAir<Real>& air, const auto& cells, const auto& rho,
                                          const auto& d_rho, const auto& d_pressure) {
  const auto faces = [](const auto& x) { return to_faces(x, extrapolate()); };
  const auto jump = [](const auto& x) { return grad_z(x, extrapolate()); };
  // Weighting this mean by density would favour the lower cell, and let waves grow in thick ones.
  const auto buoyancy = air.cp * faces(cells.theta_per_density * d_rho) * jump(cells.exner);
  return buoyancy - jump(d_pressure) * reciprocal(faces(rho));
}

}  // namespace meltemi::atmosphere::impl
