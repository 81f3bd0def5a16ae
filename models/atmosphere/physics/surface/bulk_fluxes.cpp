#include <meltemi/models/atmosphere/config/climaatmos_keys.hpp>
#include <meltemi/models/atmosphere/process/setup.hpp>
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
  bool moist;

  MELTEMI_INLINE Exchange<Real> operator()(Real rho, Real T, Real T_virtual, Real vapor, const UV<Real>& wind,
                                           Real coefficient, Real least_speed, Real z, Real T_ground,
                                           Real z_ground, const Outlook<Real>& outlook) const {
    const Real lifting = air.g * (z - z_ground);
    const auto ground_density = [&](Real virtual_factor) {
      const Real there = virtual_factor * T_ground;
      return rho * T_virtual / there * exp(2 * lifting / (air.R * (T_virtual + there)));
    };
    const Real wet = moist ? water.saturation(T_ground, ground_density(T_virtual / T), Real(1)) : 0;
    const Real speed = max(sqrt(wind[0] * wind[0] + wind[1] * wind[1]), least_speed);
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
  SurfaceField<Exchange<Real>, Grid> fluxes;
  SurfaceField<Outlook<Real>, Grid> with_mixing;  ///< Empty if nothing mixes.
  ParameterValue<Grid> coefficient, least_speed;
  Ground<Grid> ground;
  State<Grid> y;
  Thermodynamics<Grid> thermo;
  CenterField<Real, Grid> heating;
  Real dt;

  MELTEMI_INLINE void operator()(const auto& column) const {
    const auto store_with = [&](const auto& outlook) {
      column.store(fluxes, at_bottom(pointwise(
                               BulkFormulas<Real>{thermo.air, thermo.water, thermo.is_moist()}, y.rho,
                               thermo.temperature, thermo.virtual_temperature,
                               humidity(y) - or_zero(thermo.condensate), horizontal(local(y.u)), coefficient,
                               least_speed, height(), ground.temperature, ground.height, outlook)));
    };
    if (with_mixing.empty()) {
      store_with(
          pointwise(OutlookWithoutMixing<Real>{}, dt / (y.rho * thickness()), dt * or_zero(heating) / y.rho));
    } else {
      store_with(with_mixing);
    }
  }
};

/// The fluxes are their means over the next step.
template <class Grid>
void set_up(Setup<Grid>& setup) {
  using Real = typename Grid::Real;
  setup.exchange([outlook =
                      setup.template field<Outlook<Real>>(setup.grid.surface(), "outlook of the lowest cell"),
                  coefficient = setup.parameter("C_H"), least_speed = setup.parameter("surface_wind_minimum"),
                  dt = Real(driver::seconds(setup.settings.dt))](const Air<Grid>& air) {
    const Grid& grid = air.y.rho.space().grid();
    const Slots<Grid>& slots = air.slots;
    const bool mixes = !slots.mixing.conductance.empty();
    if (mixes) {
      for_each_column("outlook of the lowest cell", grid,
                      OutlookWithMixing<Grid>{outlook, air.y, air.thermo.temperature, slots.radiative_heating,
                                              slots.mixing.conductance, air.thermo.air, dt});
    }
    for_each_column(
        "surface fluxes", grid,
        BulkFluxes<Grid>{slots.surface_fluxes, mixes ? outlook : SurfaceField<Outlook<Real>, Grid>(),
                         coefficient, least_speed, slots.ground, air.y, air.thermo, slots.radiative_heating,
                         dt});
  });
}

bool is_on(driver::Config& config) {
  // The published case has its own drag, and no other exchange with the ground.
  if (config.text("rad") == "held_suarez" && config.text("microphysics_model") == "dry" &&
      config.text("prognostic_surface") == "PrescribedSST" &&
      !config.is_set("disable_surface_flux_tendency") && !config.is_set("surface_setup"))
    layers_of(config).add_assignment("disable_surface_flux_tendency=true");
  if (config.flag("disable_surface_flux_tendency")) return false;
  if (keys_of_2024_in(layers_of(config)).empty() || !config.text("vert_diff").empty()) return true;
  layers_of(config).findings().notice(
      "Surface fluxes are off: as in 2024, such a config gets them only together with vert_diff.");
  return false;
}

}  // namespace

Process bulk_surface_fluxes() {
  using namespace driver::impl::key_rows;
  return {
      .name = "the bulk surface flux",
      .when = {"surface_setup", "DefaultExchangeCoefficients"},
      .switches =
          {
              // clang-format off
        built("surface_setup", "DefaultExchangeCoefficients", "B",
              partly_built("DefaultExchangeCoefficients PrescribedSurface", "DefaultMoninObukhov *"),
              "Bulk surface fluxes, or with `PrescribedSurface` none"),
        built("disable_surface_flux_tendency", "false", "B", flag, "Turn the surface fluxes off. Dry Held-Suarez runs have none unless this, `surface_setup` or an ocean asks for them"),
              // clang-format on
          },
      .parameters = {{"C_H", 0.0044, non_negative, "1", "Exchange coefficient of heat, water and momentum"},
                     {"surface_wind_minimum", 1, non_negative, "m s-1",
                      "Least wind speed in the bulk formulas"}},
      .fields = {derived("outlook of the lowest cell", On::surface, 5)},
      .roles = {Role::feels_ground},
      .is_on = is_on,
      .set_up = [](auto& setup) { set_up(setup); }};
}

}  // namespace meltemi::atmosphere::impl
