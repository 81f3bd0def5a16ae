#pragma once

#include <meltemi/models/atmosphere/dynamics/dynamics.hpp>
#include <meltemi/operators/matrix/solve.hpp>

namespace meltemi::atmosphere::impl {

/// The virtual temperature of moist air, and the derivatives of its pressure without condensation.
template <class Number>
struct MoistGas {
  Number temperature, per_density, per_energy, per_water;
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

  MELTEMI_INLINE auto moist_gas(const auto& e, const auto& K, const auto& q) const {
    const auto derive = [this]<class Number>(const Equilibrium<Number>& air, const Number& total,
                                             const Number& mechanical) {
      const Water<Real>& water = thermo.water;
      const Number T = air.temperature;
      const Number factor = water.virtual_factor(total, air.condensate);
      const Number kappa = water.R_dry * factor * reciprocal(water.heat_capacity(air, total));
      return MoistGas<Number>{
          factor * T, water.R_dry * T - kappa * (water.dry_energy(T) + mechanical), kappa,
          (water.R_vapor - water.R_dry) * T - kappa * (water.vapor_energy(T) - water.dry_energy(T))};
    };
    const auto total = max(q, 0);
    return packwise(derive, thermo.equilibrium(e, K, y.rho, total), total, K + thermo.air.geopotential());
  }

  MELTEMI_INLINE void operator()(const auto& column) const {
    const auto motion = motion_of(y, [&](const auto& x) { return column[x]; });
    if constexpr (Plain) {
      const auto K = column[motion.kinetic_energy()];
      const auto e = column[y.energy / y.rho];
      const auto pressure_change = [&](const auto& d_rho, const auto& d_energy, const auto& /*flux*/,
                                       const auto& d_K) {
        return thermo.air.pressure_change(y.rho, K, d_rho, d_energy, d_K);
      };
      const auto newton = take_newton_step(column, motion, e, thermo.air.temperature(e, K), pressure_change);

      const auto centred_rate = column[newton.energy];
      const auto e_new = (y.energy + step.span * centred_rate) / y.rho;
      const auto h =
          column[thermo.air.total_enthalpy(e_new, thermo.air.temperature(e_new, motion.kinetic_energy()))];
      advance_upwind(column, rate.energy, y.energy, centred_rate, h, motion.flow(column)(y.w));
    } else {
      const auto per_mass = reciprocal(y.rho);
      const auto q = column[or_zero(y.water) * per_mass];
      const auto gas = column[moist_gas(y.energy * per_mass, motion.kinetic_energy(), q)];
      const auto water_rate = [&](const auto& flux) {
        return with(-div_z(to_faces(q, extrapolate()) * flux), step.sources.water);
      };
      const auto pressure_change = [&](const auto& d_rho, const auto& d_energy, const auto& flux,
                                       const auto& d_K) {
        return member<&MoistGas<Real>::per_density>(gas) * d_rho +
               member<&MoistGas<Real>::per_energy>(gas) * (d_energy - y.rho * d_K) +
               member<&MoistGas<Real>::per_water>(gas) * water_rate(flux);
      };
      const auto T = member<&MoistGas<Real>::temperature>(gas);
      const auto newton = take_newton_step(column, motion, y.energy * per_mass, T, pressure_change);
      if (!step.mass_flux.empty()) column.store(step.mass_flux, contravariant(newton.flux));

      const auto centred_rate = column[newton.energy];
      const auto centred_water_rate = column[water_rate(newton.flux)];
      const auto e_new = (y.energy + step.span * centred_rate) * per_mass;
      column.store(q, (or_zero(y.water) + step.span * centred_water_rate) * per_mass);
      column.store(gas, moist_gas(e_new, motion.kinetic_energy(), q));
      const auto flow = motion.flow(column)(y.w);
      advance_upwind(column, rate.energy, y.energy, centred_rate, column[thermo.air.total_enthalpy(e_new, T)],
                     flow);
      if (thermo.is_moist()) advance_upwind(column, rate.water, y.water, centred_water_rate, q, flow);
    }
  }

  template <class Flux, class Energy>
  struct Centred {
    Flux flux;      ///< Of mass.
    Energy energy;  ///< Its rate.
  };

  /// Advances w and the density. T is the virtual temperature.
  MELTEMI_INLINE auto take_newton_step(const auto& column, const auto& motion, const auto& e, const auto& T,
                                       const auto& pressure_change) const {
    const Air<Real>& air = thermo.air;
    const Real span = step.span;
    const auto faces = [](const auto& x) { return to_faces(x, extrapolate()); };
    const auto jump = [](const auto& x) { return grad_z(x, extrapolate()); };

    const auto log_exner = column[air.log_exner(y.rho, T)];
    const auto exner = column[exp(log_exner)];
    const auto theta_excess = column[air.excess_temperature(T, exner) / exner];
    const auto phi_excess = column[air.excess_geopotential(log_exner, exner)];
    const auto rho_face = column[face_density(y.rho)];
    const auto h_face = column[faces(air.total_enthalpy(e, T))];

    // Density and energy follow from the new vertical velocity, with the values that it carries held fixed.
    const auto flow = motion.flow(column);
    const auto rho_rate = [&](const auto& w) { return with(-div_z(rho_face * flow(w)), step.sources.rho); };
    const auto energy_rate = [&](const auto& w) {
      return with(-div_z(rho_face * h_face * flow(w)), step.sources.energy);
    };

    // That leaves one equation, linearised about y, for the rate of the vertical velocity.
    const auto x = make_vector<Covariant3>(face_unknown());
    const auto w = y.w + span * x;
    const auto force =
        with(air.vertical_force(phi_excess, theta_excess, exner) - step.sponge * w, step.sources.w);
    const auto pressure_rate =
        pressure_change(rho_rate(w), energy_rate(w), rho_face * flow(w), motion.kinetic_energy_change(x));
    const auto buoyancy_rate = air.cp * faces(T / exner) * faces(rho_rate(w)) * jump(exner);
    const auto solution =
        column[solve(x - force - span * (buoyancy_rate - jump(pressure_rate)) / faces(y.rho))];
    if constexpr (!Plain) {
      if (step.frozen_wind) column.store(solution, 0);
    }

    const auto w_rate = make_vector<Covariant3>(solution);
    column.store(rate.w, w_rate);
    column.store(y.w, y.w + span * w_rate);
    column.store(rate.rho, rho_rate(y.w));
    column.store(y.rho, y.rho + span * rate.rho);
    return Centred<decltype(rho_face * flow(y.w)), decltype(energy_rate(y.w))>{rho_face * flow(y.w),
                                                                               energy_rate(y.w)};
  }

  /// The new state trades centred advection of `carried`, a value per mass, for upwinded.
  MELTEMI_INLINE void advance_upwind(const auto& column, const auto& whole_rate, const auto& amount,
                                     const auto& centred_rate, const auto& carried, const auto& flow) const {
    const auto excess = upwind(carried, flow, step.upwinding, step.dt) - to_faces(carried, extrapolate());
    const auto correction = column[face_density(y.rho) * excess * flow];
    column.store(whole_rate, centred_rate - div_z(correction));
    column.store(amount, amount + step.span * whole_rate);
  }
};

/// Compiled in a file of its own, which shortens a parallel build.
template <class Grid>
void launch_general(const ImplicitDynamics<Grid, false>& kernel);

}  // namespace meltemi::atmosphere::impl
