#pragma once

#include <meltemi/models/atmosphere/dynamics/dynamics.hpp>
#include <meltemi/operators/matrix/solve.hpp>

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

/// A `Plain` kernel leaves out water and the optional parts of the step, and so takes less scratch.
template <class Grid, bool Plain>
struct ImplicitDynamics {
  using Real = typename Grid::Real;
  static constexpr bool heavy = !Plain;
  State<Grid> rate;
  State<Grid> y;
  Thermodynamics<Grid> thermo;
  NewtonStep<Grid> step;

  MELTEMI_INLINE static auto with(const auto& rate, [[maybe_unused]] const auto& source) {
    if constexpr (Plain) {
      return rate;
    } else {
      return rate + or_zero(source);
    }
  }

  /// From the total energy per mass and the virtual temperature.
  template <class Number>
  MELTEMI_INLINE Gas<Number> gas_of(const Number& rho, const Number& e, const Number& T,
                                    const Number& phi) const {
    const Air<Real>& air = thermo.air;
    const Number log_exner = air.log_exner(rho, T);
    const Number exner = exp(log_exner);
    const Number per_both = reciprocal(exner * rho);
    return {exner, T * per_both, air.excess_temperature(T, exner) * rho * per_both,
            phi - air.reference_geopotential(log_exner, exner), air.total_enthalpy(e, T)};
  }

  MELTEMI_INLINE auto dry_gas(const auto& e, const auto& K) const {
    const auto derive = [this](const auto&... numbers) { return gas_of(numbers...); };
    return packwise(derive, y.rho, e, thermo.air.temperature(e, K), thermo.air.geopotential());
  }

  MELTEMI_INLINE auto moist_gas(const auto& e, const auto& K, const auto& q) const {
    const auto derive = [this]<class Number>(const Equilibrium<Number>& air, const Number& total,
                                             const Number& rho, const Number& energy, const Number& kinetic,
                                             const Number& phi) {
      const Water<Real>& water = thermo.water;
      const Number T = air.temperature;
      const Number factor = water.virtual_factor(total, air.condensate);
      const Number kappa = water.R_dry * factor * reciprocal(water.heat_capacity(air, total));
      const Gas<Number> gas = gas_of(rho, energy, factor * T, phi);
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
    return packwise(derive, thermo.equilibrium(e, K, y.rho, total), total, y.rho, e, K,
                    thermo.air.geopotential());
  }

  MELTEMI_INLINE auto moist_enthalpy(const auto& e, const auto& K, const auto& q) const {
    const auto derive = [this]<class Number>(const Equilibrium<Number>& air, const Number& total,
                                             const Number& energy) {
      return thermo.air.total_enthalpy(energy,
                                       thermo.water.virtual_factor(total, air.condensate) * air.temperature);
    };
    const auto total = max(q, 0);
    return packwise(derive, thermo.equilibrium(e, K, y.rho, total), total, e);
  }

  // Scratch limits how many teams a GPU holds at once, so little is kept.
  MELTEMI_INLINE void operator()(const auto& column) const {
    const auto motion = motion_of(y, [&](const auto& x) { return column[x]; });
    const auto per_mass = reciprocal(y.rho);
    const auto last_flow = motion.flow(KeepNothing{})(y.w);
    if constexpr (Plain) {
      const auto K = column[motion.kinetic_energy()];
      const auto gas = column[dry_gas(y.energy * per_mass, K)];
      const auto pressure_change = [&](const auto& d_rho, const auto& d_energy, const auto& /*flux*/,
                                       const auto& d_K) {
        return thermo.air.pressure_change(y.rho, K, d_rho, d_energy, d_K);
      };
      const auto newton = take_newton_step<Gas<Real>>(column, motion, gas, pressure_change);

      const auto centred_rate = column[newton.energy];
      const auto e_new = (y.energy + step.span * centred_rate) * per_mass;
      const auto h =
          column[thermo.air.total_enthalpy(e_new, thermo.air.temperature(e_new, motion.kinetic_energy()))];
      advance(column, rate.energy, y.energy, centred_rate, column[upwind_excess(h, last_flow)]);
    } else {
      const auto q = column[or_zero(y.water) * per_mass];
      const auto gas = column[moist_gas(y.energy * per_mass, motion.kinetic_energy(), q)];
      const auto water_rate = [&](const auto& flux) {
        return with(convergence(to_faces(q, extrapolate()) * flux), step.sources.water);
      };
      const auto pressure_change = [&](const auto& d_rho, const auto& d_energy, const auto& flux,
                                       const auto& d_K) {
        return member<&MoistGas<Real>::per_density>(gas) * d_rho +
               member<&MoistGas<Real>::per_energy>(gas) * (d_energy - y.rho * d_K) +
               member<&MoistGas<Real>::per_water>(gas) * water_rate(flux);
      };
      const auto newton = take_newton_step<MoistGas<Real>>(column, motion, gas, pressure_change);
      if (!step.mass_flux.empty())
        column.store(step.mass_flux, make_vector<Contravariant3>(newton.flux * reciprocal(volume())));

      column.store(rate.energy, newton.energy);
      const auto centred_water_rate = column[water_rate(newton.flux)];
      column.store(q, (or_zero(y.water) + step.span * centred_water_rate) * per_mass);
      const auto h =
          column[moist_enthalpy((y.energy + step.span * rate.energy) * per_mass, motion.kinetic_energy(), q)];
      const auto excess = column[upwind_excess(h, last_flow)];
      advance(column, rate.energy, y.energy, rate.energy, excess);
      if (!thermo.is_moist()) return;
      column.store(excess, upwind_excess(q, last_flow));
      advance(column, rate.water, y.water, centred_water_rate, excess);
    }
  }

  template <class Flux, class Energy>
  struct Centred {
    Flux flux;      ///< Of mass.
    Energy energy;  ///< Its rate.
  };

  /// Advances w and the density.
  template <class G>
  MELTEMI_INLINE auto take_newton_step(const auto& column, const auto& motion, const auto& gas,
                                       const auto& pressure_change) const {
    const Air<Real>& air = thermo.air;
    const Real span = step.span;
    const auto faces = [](const auto& x) { return to_faces(x, extrapolate()); };
    const auto jump = [](const auto& x) { return grad_z(x, extrapolate()); };
    const auto exner = member<&G::exner>(gas);
    const auto mass = column[face_mass(y.rho)];
    const auto h_face = faces(member<&G::enthalpy>(gas));

    // Density and energy follow from the new vertical velocity, with the values that it carries held fixed.
    const auto flow = motion.flow([&](const auto& x) { return column[x]; });
    const auto flux = [&](const auto& w) { return mass * crossing_rate(flow(w)); };
    const auto rho_rate = [&](const auto& w) { return with(convergence(flux(w)), step.sources.rho); };
    const auto energy_rate = [&](const auto& w) {
      return with(convergence(h_face * flux(w)), step.sources.energy);
    };

    // That leaves one equation, linearised about y, for the rate of the vertical velocity.
    const auto x = make_vector<Covariant3>(face_unknown());
    const auto w = y.w + span * x;
    const auto force =
        with(air.vertical_force(member<&G::phi_excess>(gas), member<&G::theta_excess>(gas), exner) -
                 step.sponge * w,
             step.sources.w);
    const auto pressure_rate =
        pressure_change(rho_rate(w), energy_rate(w), flux(w), motion.kinetic_energy_change(x));
    // Weighting this mean by density would favour the lower cell, and let waves grow in thick ones.
    const auto buoyancy_rate = air.cp * faces(member<&G::theta_per_density>(gas) * rho_rate(w)) * jump(exner);
    const auto solution =
        column[solve(x - force - span * (buoyancy_rate - jump(pressure_rate) * reciprocal(faces(y.rho))))];
    if constexpr (!Plain) {
      if (step.frozen_wind) column.store(solution, 0);
    }

    const auto w_rate = make_vector<Covariant3>(solution);
    column.store(rate.w, w_rate);
    column.store(y.w, y.w + span * w_rate);
    column.store(rate.rho, rho_rate(y.w));
    column.store(y.rho, y.rho + span * rate.rho);
    return Centred<decltype(flux(y.w)), decltype(energy_rate(y.w))>{flux(y.w), energy_rate(y.w)};
  }

  /// The flux that upwinding adds to the centred one of `carried`, a value per mass.
  MELTEMI_INLINE auto upwind_excess(const auto& carried, const auto& flow) const {
    const auto excess = upwind(carried, flow, step.upwinding, step.dt) - to_faces(carried, extrapolate());
    return face_mass(y.rho) * crossing_rate(flow) * excess;
  }

  MELTEMI_INLINE void advance(const auto& column, const auto& whole_rate, const auto& amount,
                              const auto& centred_rate, const auto& excess_flux) const {
    column.store(whole_rate, centred_rate + convergence(excess_flux));
    column.store(amount, amount + step.span * whole_rate);
  }
};

/// Compiled in a file of its own, which shortens a parallel build.
template <class Grid>
void launch_general(const ImplicitDynamics<Grid, false>& kernel);

}  // namespace meltemi::atmosphere::impl
