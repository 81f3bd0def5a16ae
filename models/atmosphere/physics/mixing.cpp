#include <meltemi/models/atmosphere/physics/mixing.hpp>
#include <meltemi/operators/matrix/solve.hpp>

namespace meltemi::atmosphere::impl {
namespace {

/// Replaces `rate`, which is kept, by the r for which r = rate + diffusion(response · r).
MELTEMI_INLINE void make_implicit(const auto& column, const auto& rate, const auto& conductance,
                                  const auto& response) {
  const auto r = center_unknown();
  column.store(rate, solve(r - rate - diffusion(conductance, response * r)));
}

template <class Grid>
struct Conductance {
  using Real = typename Grid::Real;
  VerticalMixing<Grid> mixing;
  State<Grid> y;

  MELTEMI_INLINE auto diffusivity(const auto& column) const {
    const auto above_ground = at_centers(height()) - mixing.ground;
    if (mixing.kind == Mixing::by_height) return column[mixing.strength * exp(-above_ground / mixing.depth)];
    const auto aloft = max(above_ground - 1500, 0) / 1000;
    const auto stirring = column[sqrt(norm_squared(y.u)) * thickness() / 2];
    return column[mixing.strength * at_bottom(stirring) * exp(-power<2>(aloft))];
  }

  MELTEMI_INLINE void operator()(const auto& column) const {
    constexpr Real least_diffusivity = Kokkos::Experimental::epsilon_v<Real>;
    const auto resistance = 1 / max(diffusivity(column), least_diffusivity);
    column.store(mixing.conductance, to_faces(y.rho, extrapolate()) / to_faces(resistance, extrapolate()));
  }
};

template <class Grid>
struct AirMixing {
  using Real = typename Grid::Real;
  State<Grid> to, from, y;
  Thermodynamics<Grid> thermo;
  VerticalMixing<Grid> mixing;
  Real span;

  MELTEMI_INLINE void operator()(const auto& column) const {
    const auto conductance = column[mixing.conductance];
    const auto response = column[span / y.rho];
    const auto inflow = column[into_lowest_cell()];
    const auto fluxes = or_zero(mixing.from_ground);
    const auto rate_of = [&](const auto& x, const auto& flux) {
      const auto rate = column[diffusion(conductance, x) + inflow * flux];
      if (span != 0) make_implicit(column, rate, conductance, response);
      return rate;
    };

    if (mixing.of_momentum) {
      const auto wind = column[local(y.u)];
      const auto eastward = rate_of(component<0>(wind), member<&Exchange<Real>::eastward_momentum>(fluxes));
      const auto northward = rate_of(component<1>(wind), member<&Exchange<Real>::northward_momentum>(fluxes));
      column.store(to.u, or_zero(from.u) + horizontal(covariant(east_north(eastward, northward))) / y.rho);
      if (span != 0) column.store(y.u, y.u + span * to.u);
    }

    const auto& T = thermo.temperature;
    const auto static_energy = column[thermo.air.static_energy(T)];
    const auto heating = column[at_centers(0)];
    const auto heat_response = thermo.air.cp * response / thermo.heat_capacity(y);
    if (thermo.is_moist()) {
      const auto q = column[y.water / y.rho];
      const auto moistening = rate_of(q, member<&Exchange<Real>::water>(fluxes));
      column.store(to.water, or_zero(from.water) + moistening);
      if (!to.rho.empty()) column.store(to.rho, or_zero(from.rho) + moistening);
      column.store(heating, diffusion(conductance * to_faces(thermo.water_enthalpy, extrapolate()),
                                      q + response * moistening));
      // The energy that arrives as vapour does not warm.
      const auto latent = thermo.water.vapor_energy(T) - thermo.water.cv_dry * (T - thermo.water.T0);
      column.store(static_energy, static_energy - heat_response * latent * moistening);
    }
    column.store(heating, heating + diffusion(conductance, static_energy) +
                              inflow * member<&Exchange<Real>::energy>(fluxes));
    if (span != 0) {
      column.store(response, heat_response);
      make_implicit(column, heating, conductance, response);
    }
    column.store(to.energy, or_zero(from.energy) + heating);
  }
};

template <class Grid>
struct TracerMixing {
  using Real = typename Grid::Real;
  CenterBundle<Grid> to, from, tracers;
  CenterField<Real, Grid> rho;
  FaceField<Real, Grid> conductance;
  Real span;

  MELTEMI_INLINE void operator()(const auto& column) const {
    column.for_each_member(tracers, [&] {
      const auto rate = column[diffusion(conductance, tracers / rho)];
      if (span != 0) {
        make_implicit(column, rate, conductance, span / rho);
        column.store(tracers, tracers + span * rate);
      }
      column.store(to, or_zero(from) + rate);
    });
  }
};

}  // namespace

template <class Grid>
VerticalMixing<Grid> make_mixing(const Grid& grid, const Settings& settings, const Physics<Grid>& physics) {
  if (settings.mixing == Mixing::none) return {};
  const bool by_wind = settings.mixing == Mixing::by_wind;
  return {
      settings.mixing,
      mixes_momentum(settings) && !settings.frozen_wind,
      by_member(grid, settings, by_wind ? &Parameters::mixing_coefficient : &Parameters::ground_diffusivity),
      by_member(grid, settings, &Parameters::diffusivity_height),
      physics.ground.height,
      make_field(grid.faces(), "conductance"),
      physics.surface.implicit ? physics.surface.scalars : decltype(physics.surface.scalars)()};
}

template <class Grid>
void update_conductance(const VerticalMixing<Grid>& mixing, const State<Grid>& y) {
  for_each_column("diffusivity", y.rho.space().grid(), Conductance<Grid>{mixing, y});
}

template <class Grid>
void mix(const WholeState<Grid>& to, const WholeState<Grid>& from, const WholeState<Grid>& y,
         const Thermodynamics<Grid>& thermo, const VerticalMixing<Grid>& mixing, double span) {
  using Real = typename Grid::Real;
  const Grid& grid = y.rho.space().grid();
  for_each_column("vertical mixing", grid, AirMixing<Grid>{to, from, y, thermo, mixing, Real(span)});
  if (y.tracers.empty()) return;
  for_each_column(
      "tracer mixing", grid,
      TracerMixing<Grid>{to.tracers, from.tracers, y.tracers, y.rho, mixing.conductance, Real(span)});
}

#define MELTEMI_INSTANTIATE(Grid)                                                                \
  template VerticalMixing<Grid> make_mixing(const Grid&, const Settings&, const Physics<Grid>&); \
  template void update_conductance(const VerticalMixing<Grid>&, const State<Grid>&);             \
  template void mix(const WholeState<Grid>&, const WholeState<Grid>&, const WholeState<Grid>&,   \
                    const Thermodynamics<Grid>&, const VerticalMixing<Grid>&, double);
MELTEMI_ATMOSPHERE_GRIDS(MELTEMI_INSTANTIATE)

}  // namespace meltemi::atmosphere::impl
