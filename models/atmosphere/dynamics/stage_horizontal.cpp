#include <meltemi/models/atmosphere/dynamics/horizontal_terms.hpp>
#include <meltemi/models/atmosphere/dynamics/stage.hpp>

namespace meltemi::atmosphere::impl {
namespace {

template <class Grid>
struct Momentum {
  using Real = typename Grid::Real;
  Stage<Grid> stage;
  DryAir<Real> air;
  CenterField<Real, Grid> virtual_temperature;  ///< Empty in dry air.
  SurfaceField<UVW<Real>, Grid> rotation;
  Winds<Grid> winds;

  MELTEMI_INLINE void operator()(const auto& element) const {
    const State<Grid>& y = stage.now;
    const auto [kinetic, along, through] = wind_terms(y, winds);
    const auto rho = element[y.rho];
    const auto u = element[y.u];
    const auto K = element[kinetic];
    const auto e = y.energy / rho;
    const auto T = virtual_temperature.empty() ? air.temperature(e, K) : element[virtual_temperature];
    element.store(stage.enthalpy, air.total_enthalpy(e, T));
    element.store(stage.earlier_wind, stage.of_now * u + stage.of_old * stage.old.u);

    const auto gradients = horizontal_gradients(air, K, departures_of(air, rho, T));
    const auto du = horizontal_acceleration(y, u, element[along], through, gradients, rotation);
    element.store(stage.next.u, stage.old.u + stage.span * du);
    element.store(stage.next.w,
                  stage.old.w + stage.span * vertical_acceleration(y, along, kinetic, rotation));
  }
};

template <class Grid>
struct Transport {
  Stage<Grid> stage;

  MELTEMI_INLINE void operator()(const auto& element) const {
    const State<Grid>& next = stage.next;
    const State<Grid>& now = stage.now;
    const State<Grid>& old = stage.old;
    const auto inflow = element[stage.span * stage.inflow()];
    element.store(next.rho, old.rho + weak_div(inflow));
    element.store(next.energy, old.energy + split_div(inflow, stage.enthalpy));
    if (now.water.empty()) return;
    element.store(next.water, old.water + split_div(inflow, now.water * reciprocal(now.rho)));
  }
};

}  // namespace

template <class Grid>
void advance_momentum(const Stage<Grid>& stage, const Thermodynamics<Grid>& thermo,
                      const SurfaceField<UVW<typename Grid::Real>, Grid>& rotation,
                      const Winds<Grid>& scratch) {
  set_winds(scratch, stage.now);
  Momentum<Grid> kernel{stage, thermo.air, {}, rotation, scratch};
  if (thermo.is_moist()) kernel.virtual_temperature = thermo.virtual_temperature;
  for_each_element("momentum", stage.now.rho.space().grid(), kernel);
}

template <class Grid>
void transport_along_levels(const Stage<Grid>& stage) {
  for_each_element("transport", stage.now.rho.space().grid(), Transport<Grid>{stage});
}

#define MELTEMI_INSTANTIATE(Grid)                                                                 \
  template void advance_momentum(const Stage<Grid>&, const Thermodynamics<Grid>&,                 \
                                 const SurfaceField<UVW<Grid::Real>, Grid>&, const Winds<Grid>&); \
  template void transport_along_levels(const Stage<Grid>&);
MELTEMI_ELEMENT_GRIDS(MELTEMI_INSTANTIATE)

}  // namespace meltemi::atmosphere::impl
