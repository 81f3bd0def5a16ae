#include <meltemi/models/atmosphere/physics/mixing.hpp>
#include <meltemi/operators/matrix/solve.hpp>
#include <meltemi/operators/vertical/scan.hpp>

namespace meltemi::atmosphere::impl {
namespace {

/// Of the lowest cell, after a backward Euler step of mixing.
template <class Grid>
struct OutlookWithMixing {
  using Real = typename Grid::Real;
  SurfaceField<Outlook<Real>, Grid> outlook;
  State<Grid> y;
  CenterField<Real, Grid> T, heating;
  FaceField<Real, Grid> conductance;
  Air<Real> air;
  Real dt;

  MELTEMI_INLINE void operator()(const auto& column) const {
    // Mixing is symmetric, so the share of the ground's flux that reaches a cell is also that cell's share in
    // the lowest cell's new value.
    const auto x = center_unknown();
    const auto response = column[solve(y.rho * x - dt * diffusion(conductance, x) - into_lowest_cell())];
    const auto weight = response * y.rho * power<2>(radius_ratio()) / ground_area();

    const auto gather = []<class Number>(const Number& share, const Number& own, const auto&... values) {
      return Outlook<Number>{share * own, (share * values)...};
    };
    const auto wind = column[local(y.u)];
    const auto static_energy = column[air.static_energy(T)];
    const auto q = column[or_zero(y.water) / y.rho];
    const auto contrast = [](const auto& value) { return value - at_bottom(value); };
    column.store(outlook, column_integral(packwise(gather, weight, dt * at_bottom(response),
                                                   contrast(component<0>(wind)), contrast(component<1>(wind)),
                                                   contrast(static_energy) + dt * or_zero(heating) / y.rho,
                                                   contrast(q))));
  }
};

template <class Real>
struct BulkFormulas {
  Air<Real> air;
  Water<Real> water;
  bool moist;

  MELTEMI_INLINE Exchange<Real> operator()(Real rho, Real T, Real T_virtual, Real vapor, const UV<Real>& wind,
                                           Real coefficient, Real z, Real T_ground, Real z_ground,
                                           const Outlook<Real>& outlook) const {
    const Real lifting = air.g * (z - z_ground);
    const auto ground_density = [&](Real virtual_factor) {
      const Real there = virtual_factor * T_ground;
      return rho * T_virtual / there * exp(2 * lifting / (air.R * (T_virtual + there)));
    };
    const Real wet = moist ? water.saturation(T_ground, ground_density(T_virtual / T), Real(1)) : 0;
    const Real speed = max(sqrt(wind[0] * wind[0] + wind[1] * wind[1]), Real(1));
    const Real mass = coefficient * speed * ground_density(water.virtual_factor(wet, Real(0)));

    // A flux that would close more than a fifth of its gap in the step is taken from the values that the step
    // leads to. It looks beyond the step's end, since the stepper's mixing lags that of backward Euler.
    const Real closed = mass * outlook.response;
    const Real ahead = Real(1.3) * (1 - Real(0.2) / max(closed, Real(0.2)));
    const auto flux = [&](Real gap, Real change) {
      return mass * (gap - ahead * change) / (1 + ahead * closed);
    };

    const Real evaporation = flux(wet - vapor, outlook.humidity);
    const Real sensible = flux(air.cp * (T_ground - T) - lifting, outlook.static_energy) +
                          evaporation * (water.cp_vapor * (T_ground - water.T0) + air.g * z_ground);
    const Real latent = water.vaporization * evaporation;
    return {sensible,
            latent,
            sensible + latent,
            evaporation,
            flux(-wind[0], outlook.eastward_wind),
            flux(-wind[1], outlook.northward_wind)};
  }
};

template <class Real>
struct OutlookWithoutMixing {
  MELTEMI_INLINE Outlook<Real> operator()(Real response, Real warming) const {
    return {response, 0, 0, warming, 0};
  }
};

/// Between the ground and the lowest centre.
template <class Grid>
struct BulkFluxes {
  using Real = typename Grid::Real;
  SurfaceFluxes<Grid> surface;
  Ground<Grid> ground;
  State<Grid> y;
  Thermodynamics<Grid> thermo;
  CenterField<Real, Grid> heating;
  Real dt;

  MELTEMI_INLINE void operator()(const auto& column) const {
    const auto store_with = [&](const auto& outlook) {
      column.store(
          surface.scalars,
          at_bottom(pointwise(BulkFormulas<Real>{thermo.air, thermo.water, thermo.is_moist()}, y.rho,
                              thermo.temperature, thermo.virtual_temperature,
                              humidity(y) - or_zero(thermo.condensate), horizontal(local(y.u)),
                              surface.coefficient, height(), ground.temperature, ground.height, outlook)));
    };
    if (surface.outlook.empty()) {
      store_with(
          pointwise(OutlookWithoutMixing<Real>{}, dt / (y.rho * thickness()), dt * or_zero(heating) / y.rho));
    } else {
      store_with(surface.outlook);
    }
    if (!surface.stresses) return;
    column.store(surface.momentum, east_north(member<&Exchange<Real>::eastward_momentum>(surface.scalars),
                                              member<&Exchange<Real>::northward_momentum>(surface.scalars)));
  }
};

}  // namespace

template <class Grid>
void update_surface_fluxes(const Physics<Grid>& physics, const State<Grid>& y,
                           const Thermodynamics<Grid>& thermo,
                           const FaceField<typename Grid::Real, Grid>& conductance, double dt) {
  using Real = typename Grid::Real;
  const Grid& grid = y.rho.space().grid();
  const auto& heating = physics.radiation.heating;
  if (!conductance.empty()) {
    for_each_column("outlook of the lowest cell", grid,
                    OutlookWithMixing<Grid>{physics.surface.outlook, y, thermo.temperature, heating,
                                            conductance, thermo.air, Real(dt)});
  }
  for_each_column("surface fluxes", grid,
                  BulkFluxes<Grid>{physics.surface, physics.ground, y, thermo, heating, Real(dt)});
}

#define MELTEMI_INSTANTIATE(Grid)                                                                            \
  template void update_surface_fluxes(const Physics<Grid>&, const State<Grid>&, const Thermodynamics<Grid>&, \
                                      const FaceField<Grid::Real, Grid>&, double);
MELTEMI_ATMOSPHERE_GRIDS(MELTEMI_INSTANTIATE)

}  // namespace meltemi::atmosphere::impl
