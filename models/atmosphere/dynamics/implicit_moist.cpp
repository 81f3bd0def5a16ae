#include <meltemi/models/atmosphere/dynamics/acoustic_step.hpp>

namespace meltemi::atmosphere::impl {
namespace {

template <class Grid>
struct MoistStep {
  [[maybe_unused]] static constexpr bool heavy = true;  // The launch reads it.
  AcousticStep<Grid, true> acoustic;

  MELTEMI_INLINE auto total_enthalpy(const auto& e, const auto& K, const auto& q) const {
    const Thermodynamics<Grid>& thermo = acoustic.thermo;
    const auto derive = [&thermo]<class Number>(const Equilibrium<Number>& air, const Number& total,
                                                const Number& energy) {
      return thermo.air.total_enthalpy(energy,
                                       thermo.water.virtual_factor(total, air.condensate) * air.temperature);
    };
    const auto total = max(q, 0);
    return packwise(derive, thermo.equilibrium(e, K, acoustic.y.rho, total), total, e);
  }

  MELTEMI_INLINE void operator()(const auto& column) const {
    const State<Grid>& y = acoustic.y;
    const State<Grid>& rate = acoustic.rate;
    const NewtonStep<Grid>& step = acoustic.step;
    const auto motion = motion_of(y, [&](const auto& x) { return column[x]; });
    const auto K = motion.kinetic_energy();
    const auto per_mass = reciprocal(y.rho);
    const auto q = column[or_zero(y.water) * per_mass];
    const auto cells = members(column[moist_cells(acoustic.thermo, y.rho, y.energy * per_mass, K, q)]);
    const auto water_rate = [&](const auto& flux) {
      return convergence(to_faces(q, extrapolate()) * flux) + or_zero(step.sources.water);
    };
    const auto pressure_change = [&](const auto& d_rho, const auto& d_energy, const auto& flux,
                                     const auto& d_K) {
      return cells.pressure_change(d_rho, d_energy - y.rho * d_K, water_rate(flux));
    };
    const auto centred = acoustic.take_newton_step(column, motion, cells, pressure_change);
    if (!step.mass_flux.empty())
      column.store(step.mass_flux, make_vector<Contravariant3>(centred.flux * reciprocal(volume())));
    column.store(rate.energy, centred.energy);
    const auto centred_water_rate = column[water_rate(centred.flux)];

    // Upwinding follows, from the new state.
    column.store(q, (or_zero(y.water) + step.span * centred_water_rate) * per_mass);
    const auto h = column[total_enthalpy((y.energy + step.span * rate.energy) * per_mass, K, q)];
    const auto flow = motion.flow(KeepNothing{})(y.w);
    const auto excess = column[acoustic.upwind_excess(h, flow)];
    acoustic.advance(column, rate.energy, y.energy, rate.energy, excess);
    if (!acoustic.thermo.is_moist()) return;
    column.store(excess, acoustic.upwind_excess(q, flow));
    acoustic.advance(column, rate.water, y.water, centred_water_rate, excess);
  }
};

}  // namespace

template <class Grid>
void step_moist_air(const AcousticStep<Grid, true>& acoustic) {
  for_each_column("implicit terms", acoustic.y.rho.space().grid(), MoistStep<Grid>{acoustic});
}

#define MELTEMI_INSTANTIATE(Grid) template void step_moist_air(const AcousticStep<Grid, true>&);
MELTEMI_ATMOSPHERE_GRIDS(MELTEMI_INSTANTIATE)

}  // namespace meltemi::atmosphere::impl
