#include <meltemi/models/atmosphere/dynamics/horizontal_terms.hpp>

namespace meltemi::atmosphere::impl {
namespace {

template <class Grid>
struct SlopingWinds {
  Winds<Grid> winds;
  State<Grid> y;

  MELTEMI_INLINE void operator()(const auto& element) const {
    const auto along = element[along_levels(y)];
    const auto K = element[kinetic_energy(y)];
    const auto through = element[motion_of(y).mass_flow()];
    element.store(winds.along_levels, along);
    element.store(winds.kinetic_energy, K);
    element.store(winds.through_levels, through);
  }
};

/// A branch on moisture would cost dry air a tenth of this kernel's time on a GPU.
template <class Grid, class Flag>
struct ExplicitDynamics {
  using Real = typename Grid::Real;
  State<Grid> dy;
  State<Grid> y;
  Thermodynamics<Grid> thermo;
  SurfaceField<UVW<Real>, Grid> rotation;
  Laplacians<Grid> laplacians;
  Winds<Grid> winds;
  Flag is_moist;

  MELTEMI_INLINE void operator()(const auto& element) const {
    const auto [kinetic, along, through] = wind_terms(y, winds);
    const DryAir<Real>& air = thermo.air;
    const auto rho = element[y.rho];
    const auto u = element[y.u];
    const auto velocity = element[along];
    const auto e = y.energy / rho;
    const auto K = element[kinetic];
    const auto T = is_moist ? element[thermo.virtual_temperature] : air.temperature(e, K);

    // Horizontal advection of mass, energy and water.
    const auto inflow = element[-y.rho * along];
    element.store(dy.rho, weak_div(inflow));
    element.store(dy.energy, split_div(inflow, air.total_enthalpy(e, T)));

    if (is_moist) {
      const auto q = y.water * reciprocal(rho);
      element.store(dy.water, split_div(inflow, q));
      if (!laplacians.u.empty()) element.store(laplacians.water, laplacian(q));
    }
    const auto departures = departures_of(air, rho, T);
    if (!laplacians.u.empty()) {
      const auto warmth =
          is_moist ? departures.T_excess + (thermo.diffused_temperature - T) : departures.T_excess;
      element.store(laplacians.static_energy, laplacian(air.cp * warmth + departures.phi_excess));
      store_laplacians_of_wind(element, laplacians, y, u, velocity);
    }

    const auto gradients = horizontal_gradients(air, K, departures);
    element.store(dy.u, horizontal_acceleration(y, u, velocity, through, gradients, rotation));
    element.store(dy.w, vertical_acceleration(y, along, kinetic, rotation));
  }
};

}  // namespace

template <class Grid>
void set_winds([[maybe_unused]] const Winds<Grid>& winds, [[maybe_unused]] const State<Grid>& y) {
  if constexpr (over_terrain<Grid>)
    for_each_element("winds", y.rho.space().grid(), SlopingWinds<Grid>{winds, y});
}

template <class Grid>
void set_explicit_dynamics(const State<Grid>& dy, const State<Grid>& y, const Thermodynamics<Grid>& thermo,
                           const SurfaceField<UVW<typename Grid::Real>, Grid>& rotation,
                           const Laplacians<Grid>& laplacians, const Winds<Grid>& scratch) {
  const Grid& grid = y.rho.space().grid();
  set_winds(scratch, y);
  specialize_on_gpu(thermo.is_moist(), [&]<class Flag>(Flag is_moist) {
    for_each_element("explicit terms", grid,
                     ExplicitDynamics<Grid, Flag>{dy, y, thermo, rotation, laplacians, scratch, is_moist});
  });
}

#define MELTEMI_INSTANTIATE(Grid)                                                                          \
  template void set_winds(const Winds<Grid>&, const State<Grid>&);                                         \
  template void set_explicit_dynamics(const State<Grid>&, const State<Grid>&, const Thermodynamics<Grid>&, \
                                      const SurfaceField<UVW<Grid::Real>, Grid>&, const Laplacians<Grid>&, \
                                      const Winds<Grid>&);
MELTEMI_ATMOSPHERE_GRIDS(MELTEMI_INSTANTIATE)

}  // namespace meltemi::atmosphere::impl
