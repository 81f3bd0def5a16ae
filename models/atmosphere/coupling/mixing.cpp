#include <meltemi/core/kernels/column.hpp>
#include <meltemi/models/atmosphere/coupling/mixing.hpp>
#include <meltemi/operators/matrix/solve.hpp>

namespace meltemi::atmosphere::impl {
namespace {

/// Keeps the rate r of a step. In an implicit one that is r = present_rate + diffusion(response · r), where
/// `response` is what a unit of the rate does to the diffused value by the step's end.
template <class Grid>
MELTEMI_INLINE auto rate_over(const MixingStep<Grid>& step, const auto& column, const auto& conductance,
                              const auto& present_rate, const auto& response) {
  const auto rate = column[present_rate];
  const auto r = center_unknown();
  if (step.is_implicit) column.store(rate, solve(r - rate - diffusion(conductance, response * r)));
  return rate;
}

template <class Grid>
struct AirMixing {
  using Real = typename Grid::Real;
  using Fluxes = Exchange<Real>;
  State<Grid> to, from, y;
  Thermodynamics<Grid> thermo;
  MixingStep<Grid> step;

  MELTEMI_INLINE void operator()(const auto& column) const {
    const auto conductance = column[step.wind_conductance];
    const auto inflow = column[into_lowest_cell()];
    const auto fluxes = or_zero(step.from_ground);
    const auto response = column[step.span / y.rho];
    const auto rate_of = [&](const auto& x, const auto& flux) {
      return rate_over(step, column, conductance, diffusion(conductance, x) + inflow * flux, response);
    };

    // The wind's scratch is free again after this.
    column.repeat(step.of_wind ? 1 : 0, [&](int /*turn*/) {
      const auto wind = column[local(y.u)];
      const auto eastward = rate_of(component<0>(wind), member<&Fluxes::eastward_momentum>(fluxes));
      const auto northward = rate_of(component<1>(wind), member<&Fluxes::northward_momentum>(fluxes));
      const auto acceleration = column[horizontal(covariant(east_north(eastward, northward))) / y.rho];
      column.store(to.u, or_zero(from.u) + acceleration);
      if (step.is_implicit) column.store(y.u, y.u + step.span * acceleration);
    });

    column.store(conductance, step.conductance);
    const auto& T = thermo.temperature;
    const auto heat_response = column[thermo.air.cp * response / thermo.heat_capacity(y)];
    const auto static_energy = column[thermo.air.static_energy(thermo.diffused_temperature)];
    const auto carried_by_water = column[at_centers(0)];
    if (thermo.is_moist()) {
      const auto q = column[y.water / y.rho];
      const auto moistening = rate_of(q, member<&Fluxes::water>(fluxes));
      column.store(to.water, or_zero(from.water) + moistening);
      if (!to.rho.empty()) column.store(to.rho, or_zero(from.rho) + moistening);
      column.store(carried_by_water, diffusion(conductance * to_faces(thermo.water_enthalpy, extrapolate()),
                                               q + response * moistening));
      // The solve below takes all energy as warming, which what arrives as vapour is not.
      const auto latent = thermo.water.vapor_energy(T) - thermo.water.cv_dry * (T - thermo.water.T0);
      column.store(static_energy, static_energy - heat_response * latent * moistening);
    }
    const auto present_heating =
        carried_by_water + diffusion(conductance, static_energy) + inflow * member<&Fluxes::energy>(fluxes);
    column.store(to.energy,
                 or_zero(from.energy) + rate_over(step, column, conductance, present_heating, heat_response));
  }
};

template <class Grid>
struct TracerMixing {
  CenterBundle<Grid> to, from, tracers;
  CenterField<typename Grid::Real, Grid> rho;
  MixingStep<Grid> step;

  MELTEMI_INLINE void operator()(const auto& column) const {
    column.for_each_member(tracers, [&] {
      const auto conductance = step.is_mixed * step.conductance;
      const auto rate =
          rate_over(step, column, conductance, diffusion(conductance, tracers / rho), step.span / rho);
      column.store(to, or_zero(from) + rate);
      if (step.is_implicit) column.store(tracers, tracers + step.span * rate);
    });
  }
};

}  // namespace

template <class Grid>
void mix(const State<Grid>& to, const State<Grid>& from, const State<Grid>& y,
         const Thermodynamics<Grid>& thermo, const MixingStep<Grid>& step) {
  const Grid& grid = y.rho.space().grid();
  for_each_column("vertical mixing", grid, AirMixing<Grid>{to, from, y, thermo, step});
  if (y.tracers.empty()) return;
  for_each_column("tracer mixing", grid,
                  TracerMixing<Grid>{to.tracers, from.tracers, y.tracers, y.rho, step});
}

#define MELTEMI_INSTANTIATE(Grid)                                                                            \
  template void mix(const State<Grid>&, const State<Grid>&, const State<Grid>&, const Thermodynamics<Grid>&, \
                    const MixingStep<Grid>&);
MELTEMI_ATMOSPHERE_GRIDS(MELTEMI_INSTANTIATE)

}  // namespace meltemi::atmosphere::impl
