#include <meltemi/core/broadcast/assign.hpp>
#include <meltemi/models/atmosphere/physics/physics.hpp>

namespace meltemi::atmosphere::impl {
namespace {

/// Relaxes temperature towards a zonal profile, and slows the wind near the ground.
template <class Grid>
struct HeldSuarez {
  using Real = typename Grid::Real;
  State<Grid> dy;
  State<Grid> y;
  CenterField<Real, Grid> T;  ///< The virtual one.
  Air<Real> air;
  Ground<Grid> ground;
  Real per_day, T_equator, T_contrast, stability, T_least, drag_top;

  MELTEMI_INLINE void operator()(const auto& column) const {
    const auto log_exner = column[air.log_exner(y.rho, T)];
    const auto p = air.pressure(y.rho, T);
    const auto sigma = p / at_bottom(column[p * exp(air.g / air.R * (height() - ground.height) / T)]);
    const auto near_ground = column[max(0, (sigma - drag_top) * (1 / (1 - drag_top)))];
    const auto cos_squared = 1 - ground.sine_squared;
    const auto theta =
        T_equator - T_contrast * ground.sine_squared - stability / air.kappa * log_exner * cos_squared;
    const auto rate = per_day * (1.0 / 40 + (1.0 / 4 - 1.0 / 40) * near_ground * power<2>(cos_squared));
    column.store(dy.energy, dy.energy - air.cv * y.rho * rate * (T - max(T_least, theta * exp(log_exner))));
    column.store(dy.u, dy.u - per_day * near_ground * y.u);
  }
};

}  // namespace

template <class Grid>
void add_held_suarez([[maybe_unused]] const State<Grid>& dy, [[maybe_unused]] const State<Grid>& y,
                     [[maybe_unused]] const Thermodynamics<Grid>& thermo,
                     [[maybe_unused]] const Ground<Grid>& ground, [[maybe_unused]] const Settings& settings) {
  if constexpr (Grid::GridShape::has_nodes) {
    using Real = typename Grid::Real;
    const Parameters& c = settings.parameters;
    const bool moist = thermo.is_moist();
    for_each_column("Held-Suarez", y.rho.space().grid(),
                    HeldSuarez<Grid>{dy, y, thermo.virtual_temperature, thermo.air, ground, Real(1 / c.day),
                                     Real(moist ? c.moist_equator_temperature : c.equator_temperature),
                                     Real(moist ? c.moist_equator_to_pole : c.equator_to_pole),
                                     Real(c.stability), Real(c.stratosphere_temperature), Real(c.drag_top)});
  }
}

#define MELTEMI_INSTANTIATE(Grid)                                                                    \
  template void add_held_suarez(const State<Grid>&, const State<Grid>&, const Thermodynamics<Grid>&, \
                                const Ground<Grid>&, const Settings&);
MELTEMI_ATMOSPHERE_GRIDS(MELTEMI_INSTANTIATE)

}  // namespace meltemi::atmosphere::impl
