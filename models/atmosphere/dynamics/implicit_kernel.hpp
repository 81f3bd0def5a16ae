#pragma once

#include <meltemi/models/atmosphere/dynamics/dynamics.hpp>
#include <meltemi/models/atmosphere/dynamics/gas.hpp>
#include <meltemi/operators/matrix/solve.hpp>

namespace meltemi::atmosphere::impl {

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
      const auto gas = column[dry_gas(thermo.air, y.rho, y.energy * per_mass, K)];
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
      const auto gas = column[moist_gas(thermo, y.rho, y.energy * per_mass, motion.kinetic_energy(), q)];
      const auto water_rate = [&](const auto& flux) {
        return with(convergence(to_faces(q, extrapolate()) * flux), step.sources.water);
      };
      const auto pressure_change = [&](const auto& d_rho, const auto& d_energy, const auto& flux,
                                       const auto& d_K) {
        return moist_pressure_change<Real>(gas, d_rho, d_energy - y.rho * d_K, water_rate(flux));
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
    const auto mass = column[face_mass(y.rho)];
    const auto h_face = to_faces(member<&G::enthalpy>(gas), extrapolate());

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
    const auto force = with(vertical_force<G>(air, gas) - step.sponge * w, step.sources.w);
    const auto pressure_rate =
        pressure_change(rho_rate(w), energy_rate(w), flux(w), motion.kinetic_energy_change(x));
    const auto force_rate = vertical_force_change<G>(air, gas, y.rho, rho_rate(w), pressure_rate);
    const auto solution = column[solve(x - force - span * force_rate)];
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
