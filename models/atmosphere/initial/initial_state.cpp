#include <meltemi/core/reductions/survey.hpp>
#include <meltemi/models/atmosphere/air.hpp>
#include <meltemi/models/atmosphere/config/sounding.hpp>
#include <meltemi/models/atmosphere/initial/global_profiles.hpp>
#include <meltemi/models/atmosphere/initial/initial_state.hpp>
#include <meltemi/models/atmosphere/initial/local_profiles.hpp>
#include <meltemi/models/atmosphere/water.hpp>
#include <meltemi/operators/dss/dss.hpp>
#include <meltemi/operators/vertical/scan.hpp>

namespace meltemi::atmosphere::impl {
namespace {

template <class Real>
struct InitialWeather {
  Parameters c;
  InitialCondition kind;
  bool deep;
  bool perturb;
  bool box;

  /// On the sphere, x and y are longitude and latitude.
  MELTEMI_INLINE Weather<Real> operator()(double x, double y, double z) const {
    const Weather<double> w = exact(x, y, z);
    return {Real(w.temperature),
            Real(w.pressure),
            {Real(w.wind[0]), Real(w.wind[1])},
            Real(w.warming),
            Real(w.humidity)};
  }

  [[nodiscard]] MELTEMI_OUT_OF_LINE Weather<double> exact(double x, double y, double z) const {
    switch (kind) {
      case InitialCondition::decaying_profile:
        return decaying_profile(c, perturb, x, z);
      case InitialCondition::dry_baroclinic_wave:
        return baroclinic_wave(c, deep, perturb, x, y, z);
      case InitialCondition::moist_baroclinic_wave:
        return moistened(c, baroclinic_wave(c, deep, perturb, x, y, z), y);
      case InitialCondition::jablonowski_williamson:
        return jablonowski_williamson(c, perturb, x, y, z);
      case InitialCondition::constant_buoyancy_frequency:
        return constant_buoyancy_frequency(c, z);
      case InitialCondition::inertia_gravity_wave:
        return inertia_gravity_wave(c, x, z);
      case InitialCondition::straka:
        return straka(c, x, z);
      case InitialCondition::density_current:
        return density_current(c, box, x, y, z);
      case InitialCondition::rising_bubble:
        return rising_bubble(c, box, x, y, z);
      default:
        return isothermal_profile(c, z);
    }
  }
};

/// Fills a field on centres from a function of x, y and z that runs on the host.
template <class Field, class Function>
void fill_on_host(const Field& field, const Function& value_at) {
  using Grid = typename Field::Space::Grid;
  const Grid& grid = field.space().grid();
  const auto x = evaluate(grid.surface(), site_longitude<Grid>()).values();
  const auto y = evaluate(grid.surface(), site_latitude<Grid>()).values();
  const auto z = evaluate(grid.centers(), height()).values();
  const std::size_t levels = grid.levels().cells();
  std::vector<typename Field::Value> values(z.size());
  for (std::size_t k = 0; k < z.size(); ++k) values[k] = value_at(x[k / levels], y[k / levels], z[k]);
  field.set_values(values);
}

template <class Real>
Weather<Real> checked(const InitialAir& air, const Settings& settings) {
  if (!(air.temperature > 0 && air.pressure > 0 && air.humidity >= 0 && air.humidity < 1) ||
      !std::isfinite(air.eastward_wind + air.northward_wind)) {
    throw InputError(
        settings.initial_source +
        " must give a positive temperature and pressure, a finite wind, and a humidity from 0 to 1.");
  }
  if (air.humidity > 0 && !settings.moisture)
    throw InputError(settings.initial_source + " gives moist air. Set microphysics_model: 0M.");
  return {Real(air.temperature),
          Real(air.pressure),
          {Real(air.eastward_wind), Real(air.northward_wind)},
          0,
          Real(air.humidity)};
}

template <class Grid>
auto initial_weather(const Grid& grid, const Settings& settings, const Additions& additions) {
  using Real = typename Grid::Real;
  const auto weather = make_field<Weather<Real>>(grid.centers(), "initial weather");
  if (settings.initial_condition == InitialCondition::sounding) {
    const Sounding sounding(settings.initial_source, settings.parameters);
    fill_on_host(weather, [&](double /*x*/, double /*y*/, double z) {
      const Sounding::Level at = sounding.at(z);
      return checked<Real>({at.temperature, at.pressure, at.eastward_wind, at.northward_wind,
                            settings.moisture ? at.humidity : 0},
                           settings);
    });
  } else if (settings.initial_condition == InitialCondition::users) {
    const auto& air_at = additions.initial_conditions.at(settings.initial_source);
    fill_on_host(weather, [&](double x, double y, double z) {
      return checked<Real>(air_at({x, y, z, *additions.config}), settings);
    });
  } else {
    const InitialWeather<Real> profile{settings.parameters, settings.initial_condition,
                                       settings.deep_atmosphere, settings.perturb_initstate,
                                       settings.geometry == Geometry::box};
    assign(weather, pointwise(profile, site_longitude<Grid>(), site_latitude<Grid>(), height()));
  }
  return weather;
}

/// Keeps the potential temperature, and the lowest pressure, and finds the other pressures at which the
/// model's own vertical force is zero.
template <class Field>
void balance(const Field& T, const Field& p, const Parameters& constants) {
  const Air<typename Field::Real> air(constants);
  const auto exner = evaluate(T.space(), pow(air.inverse_p0 * p, air.kappa));
  const auto theta = evaluate(T.space(), T / exner);
  const auto force = make_field(T.space().grid().faces());
  const auto step = [](const auto& on_faces) { return component<0>(grad_z(on_faces)); };
  // The force is nearly -c_p θ δΠ plus a constant, so each pass gains a digit or more.
  for (int pass = 0; pass < 16; ++pass) {
    assign(force,
           component<0>(air.vertical_force(air.excess_geopotential(log(exner), exner),
                                           air.excess_temperature(theta * exner, exner) / exner, exner)) /
               (air.cp * to_faces(theta, extrapolate())));
    // Each cell takes the corrections of its lower face and of all faces below that.
    assign(force, integral_below((to_centers(force) - step(force) / 2) / thickness()));
    assign(exner, exner + to_centers(force) + step(force) / 2);
  }
  assign(T, theta * exner);
  assign(p, constants.reference_pressure * pow(exner, 1 / air.kappa));
}

}  // namespace

template <class Grid>
WholeState<Grid> initial_state(const Grid& grid, const Settings& settings, const Additions& additions) {
  using Real = typename Grid::Real;
  const Air<Real> air(settings.parameters);
  const Water<Real> water(settings.parameters);
  const auto weather = initial_weather(grid, settings, additions);
  const auto p = weather.member(&Weather<Real>::pressure);
  const auto wind = weather.member(&Weather<Real>::wind);
  const auto q = weather.member(&Weather<Real>::humidity);
  const auto T_virtual = weather.member(&Weather<Real>::temperature);
  assign(T_virtual, T_virtual * water.virtual_factor(q, Real(0)));
  if (settings.discrete_balance) balance(T_virtual, p, settings.parameters);
  const auto warmed = T_virtual + weather.member(&Weather<Real>::warming);
  const auto T = warmed / water.virtual_factor(q, Real(0));

  WholeState<Grid> y;
  y.rho = evaluate(grid.centers(), p / (air.R * warmed), "density");
  y.u = evaluate(grid.centers(), covariant(wind), "horizontal velocity");
  y.energy = evaluate(grid.centers(),
                      y.rho * (air.total_energy(T, 0.5 * norm_squared(wind)) +
                               q * (water.vapor_energy(T) - water.dry_energy(T))),
                      "energy");
  y.w = make_field<Covariant3<Real>>(grid.faces(), "vertical velocity");
  if (settings.moisture) y.water = evaluate(grid.centers(), y.rho * q, "water");
  for (const Tracer& tracer : settings.tracers) {
    const auto& amount = y.tracers.emplace_back(grid.centers(), "tracer " + tracer.name);
    fill_on_host(amount, [&](auto... place) { return Real(initial_ratio(tracer, settings, place...)); });
    assign(amount, y.rho * amount);
  }
  // Copies of a node can differ in the last bit of their coordinates.
  dss(y);
  if (first_not_finite(y.energy)) {
    throw InputError("This initial_condition has no air as high as z_max. Lower z_max.");
  }
  return y;
}

#define MELTEMI_INSTANTIATE(Grid) \
  template WholeState<Grid> initial_state(const Grid&, const Settings&, const Additions&);
MELTEMI_ATMOSPHERE_GRIDS(MELTEMI_INSTANTIATE)

}  // namespace meltemi::atmosphere::impl
