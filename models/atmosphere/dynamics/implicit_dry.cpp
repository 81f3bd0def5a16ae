#include <meltemi/models/atmosphere/dynamics/acoustic_step.hpp>

namespace meltemi::atmosphere::impl {
namespace {

template <class Grid>
struct DryStep {
  AcousticStep<Grid, false> acoustic;

  MELTEMI_INLINE void operator()(const auto& column) const {
    const State<Grid>& y = acoustic.y;
    const auto& air = acoustic.thermo.air;
    const auto motion = motion_of(y, [&](const auto& x) { return column[x]; });
    const auto per_mass = reciprocal(y.rho);
    const auto K = column[motion.kinetic_energy()];
    const auto cells = members(column[dry_cells(air, y.rho, y.energy * per_mass, K)]);
    const auto pressure_change = [&](const auto& d_rho, const auto& d_energy, const auto& /*flux*/,
                                     const auto& d_K) {
      return air.pressure_change(y.rho, K, d_rho, d_energy, d_K);
    };
    const auto centred = acoustic.take_newton_step(column, motion, cells, pressure_change);

    // Upwinding follows, from the new state.
    const auto energy_rate = column[centred.energy];
    const auto e = (y.energy + acoustic.step.span * energy_rate) * per_mass;
    const auto h = column[air.total_enthalpy(e, air.temperature(e, motion.kinetic_energy()))];
    const auto excess = column[acoustic.upwind_excess(h, motion.flow(KeepNothing{})(y.w))];
    acoustic.advance(column, acoustic.rate.energy, y.energy, energy_rate, excess);
  }
};

}  // namespace

template <class Grid>
void step_implicit_dynamics(const State<Grid>& rate, const State<Grid>& y, const Thermodynamics<Grid>& thermo,
                            const NewtonStep<Grid>& step) {
  if (thermo.is_moist() || !step.sources.energy.empty() || !step.mass_flux.empty() || step.frozen_wind)
    return step_moist_air<Grid>({rate, y, thermo, step});
  for_each_column("implicit terms", y.rho.space().grid(), DryStep<Grid>{{rate, y, thermo, step}});
}

#define MELTEMI_INSTANTIATE(Grid)                                                                           \
  template void step_implicit_dynamics(const State<Grid>&, const State<Grid>&, const Thermodynamics<Grid>&, \
                                       const NewtonStep<Grid>&);
MELTEMI_ATMOSPHERE_GRIDS(MELTEMI_INSTANTIATE)

}  // namespace meltemi::atmosphere::impl
