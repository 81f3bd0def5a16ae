#pragma once

#include <meltemi/models/atmosphere/dynamics/cells.hpp>
#include <meltemi/models/atmosphere/dynamics/dynamics.hpp>
#include <meltemi/operators/matrix/solve.hpp>

namespace meltemi::atmosphere::impl {

/// What the dry and the moist Newton step share. Scratch limits how many teams a GPU holds at once, so both
/// keep little. Without sources, the wind cannot be frozen either.
template <class Grid, bool HasSources>
struct AcousticStep {
  using Real = typename Grid::Real;
  State<Grid> rate;
  State<Grid> y;
  Thermodynamics<Grid> thermo;
  NewtonStep<Grid> step;

  MELTEMI_INLINE static auto with(const auto& rate, [[maybe_unused]] const auto& source) {
    if constexpr (HasSources) {
      return rate + or_zero(source);
    } else {
      return rate;
    }
  }

  template <class Flux, class Energy>
  struct Centred {
    Flux flux;      ///< Of mass.
    Energy energy;  ///< Its rate.
  };

  /// Advances w and the density.
  MELTEMI_INLINE auto take_newton_step(const auto& column, const auto& motion, const auto& cells,
                                       const auto& pressure_change) const {
    const DryAir<Real>& air = thermo.air;
    const Real span = step.span;
    const auto mass = column[face_mass(y.rho)];
    const auto h_face = to_faces(cells.enthalpy, extrapolate());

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
    const auto force = with(vertical_force(air, cells) - step.sponge * w, step.sources.w);
    const auto pressure_rate =
        pressure_change(rho_rate(w), energy_rate(w), flux(w), motion.kinetic_energy_change(x));
    const auto force_rate = vertical_force_change(air, cells, y.rho, rho_rate(w), pressure_rate);
    const auto solution = column[solve(x - force - span * force_rate)];
    if constexpr (HasSources) {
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

/// The step that has all options, and serves dry air too.
template <class Grid>
void step_moist_air(const AcousticStep<Grid, true>& acoustic);

}  // namespace meltemi::atmosphere::impl
