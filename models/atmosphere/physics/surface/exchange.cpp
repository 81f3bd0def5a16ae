#include <meltemi/models/atmosphere/physics/surface/exchange.hpp>
#include <meltemi/operators/matrix/solve.hpp>
#include <meltemi/operators/vertical/scan.hpp>

namespace meltemi::atmosphere::impl {
namespace {

/// How the lowest cell would change in a step.
template <class Number>
struct Outlook {
  Number response;                                                ///< To a unit of flux from the ground.
  Number eastward_wind, northward_wind, static_energy, humidity;  ///< Without such a flux.
};

/// Of the lowest cell, after a backward Euler step of mixing.
template <class Grid>
struct OutlookWithMixing {
  using Real = typename Grid::Real;
  SurfaceField<Outlook<Real>, Grid> outlook;
  State<Grid> y;
  CenterField<Real, Grid> T, heating;
  FaceField<Real, Grid> conductance;
  DryAir<Real> air;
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
  DryAir<Real> air;
  Water<Real> water;

  MELTEMI_INLINE Exchange<Real> operator()(const SurfaceLayer<Real>& layer, Real T, Real vapor,
                                           const UV<Real>& wind, Real z, Real T_ground, Real z_ground,
                                           const Outlook<Real>& outlook) const {
    // A flux that would close more than a fifth of its gap in the step is taken from the values that the step
    // leads to. It looks beyond the step's end, since the stepper's mixing lags that of backward Euler.
    const auto flux = [&](Real speed, Real gap, Real change) {
      const Real mass = layer.density * speed;
      const Real closed = mass * outlook.response;
      const Real ahead = Real(1.3) * (1 - Real(0.2) / max(closed, Real(0.2)));
      return mass * (gap - ahead * change) / (1 + ahead * closed);
    };

    const Real evaporation =
        layer.given_water + flux(layer.water_speed, layer.humidity - vapor, outlook.humidity);
    const Real sensible =
        layer.given_heat +
        flux(layer.heat_speed, air.cp * (T_ground - T) - air.g * (z - z_ground), outlook.static_energy) +
        evaporation * (water.cp_vapor * (T_ground - water.T0) + air.g * z_ground);
    const Real latent = water.vaporization * evaporation;
    return {sensible,
            latent,
            sensible + latent,
            evaporation,
            flux(layer.wind_speed, -wind[0], outlook.eastward_wind),
            flux(layer.wind_speed, -wind[1], outlook.northward_wind)};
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
  SurfaceField<Exchange<Real>, Grid> fluxes;
  SurfaceField<Outlook<Real>, Grid> outlook;
  bool mixes;  ///< The outlook is then known.
  SurfaceField<SurfaceLayer<Real>, Grid> layer;
  Ground<Grid> ground;
  State<Grid> y;
  Thermodynamics<Grid> thermo;
  CenterField<Real, Grid> heating;
  Real dt;

  MELTEMI_INLINE void operator()(const auto& column) const {
    if (!mixes) {
      column.store(outlook, at_bottom(pointwise(OutlookWithoutMixing<Real>{}, dt / (y.rho * thickness()),
                                                dt * or_zero(heating) / y.rho)));
    }
    column.store(fluxes,
                 at_bottom(pointwise(BulkFormulas<Real>{thermo.air, thermo.water}, layer, thermo.temperature,
                                     humidity(y) - or_zero(thermo.condensate), horizontal(local(y.u)),
                                     height(), ground.temperature, ground.height, outlook)));
  }
};

}  // namespace

Storage exchange_field() { return derived("outlook of the lowest cell", On::surface, 5); }

template <class Grid>
void set_up_exchange(Setup<Grid>& setup) {
  using Real = typename Grid::Real;
  setup.exchange([outlook = setup.template field<Outlook<Real>>(setup.grid.surface(), exchange_field().name),
                  dt = Real(driver::seconds(setup.settings.dt))](const Air<Grid>& air) {
    const Grid& grid = air.y.rho.space().grid();
    const Slots<Grid>& slots = air.slots;
    const bool mixes = !slots.mixing.conductance.empty();
    if (mixes) {
      for_each_column(
          "outlook of the lowest cell", grid,
          OutlookWithMixing<Grid>{outlook, air.y, air.thermo.diffused_temperature, slots.radiative_heating,
                                  slots.mixing.conductance, air.thermo.air, dt});
    }
    for_each_column("surface fluxes", grid,
                    BulkFluxes<Grid>{slots.surface_fluxes, outlook, mixes, slots.surface_layer, slots.ground,
                                     air.y, air.thermo, slots.radiative_heating, dt});
  });
}

#define MELTEMI_INSTANTIATE(Grid) template void set_up_exchange(Setup<Grid>&);
MELTEMI_ATMOSPHERE_GRIDS(MELTEMI_INSTANTIATE)

}  // namespace meltemi::atmosphere::impl
