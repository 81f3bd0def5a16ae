#include <meltemi/core/reductions/survey.hpp>
#include <meltemi/models/atmosphere/air.hpp>
#include <meltemi/models/atmosphere/config/sounding.hpp>
#include <meltemi/models/atmosphere/initial/balance.hpp>
#include <meltemi/models/atmosphere/initial/global_profiles.hpp>
#include <meltemi/models/atmosphere/initial/initial_state.hpp>
#include <meltemi/models/atmosphere/initial/local_profiles.hpp>
#include <meltemi/models/atmosphere/initial/noise.hpp>
#include <meltemi/models/atmosphere/water.hpp>
#include <meltemi/operators/dss/dss.hpp>

namespace meltemi::atmosphere::impl {
namespace {

template <class Real>
struct InitialWeather {
  Parameters c;
  InitialCondition kind;
  bool deep;
  bool perturb;
  bool box;
  double east;  ///< -1 on a retrograde planet, whose states are mirror images; otherwise 1.

  /// On the sphere, x and y are longitude and latitude.
  MELTEMI_INLINE Weather<Real> operator()(double x, double y, double z) const {
    const Weather<double> w = exact(east * x, y, z);
    return {Real(w.temperature),
            Real(w.pressure),
            {Real(east * w.wind[0]), Real(w.wind[1])},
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

/// Fills a field from a function of x, y and z that runs on the host.
template <class Field, class Heights, class Function>
void fill_on_host(const Field& field, const Heights& heights, const Function& value_at) {
  using Grid = typename Field::Space::Grid;
  const Grid& grid = field.space().grid();
  const auto x = evaluate(grid.surface(), site_longitude<Grid>()).values();
  const auto y = evaluate(grid.surface(), site_latitude<Grid>()).values();
  const auto z = heights.values();
  const std::size_t levels = field.space().extents().levels;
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

/// Its temperature is the virtual one.
template <class Real, class Grid>
auto weather_at(const CenterField<Real, Grid>& heights, const Settings& settings,
                const Additions& additions) {
  const auto weather = make_field<Weather<Real>>(heights.space(), "initial weather");
  if (settings.initial_condition == InitialCondition::sounding) {
    const Sounding sounding(settings.initial_source, settings.parameters);
    fill_on_host(weather, heights, [&](double /*x*/, double /*y*/, double z) {
      const Sounding::Level at = sounding.at(z);
      return checked<Real>({at.temperature, at.pressure, at.eastward_wind, at.northward_wind,
                            settings.moisture ? at.humidity : 0},
                           settings);
    });
  } else if (settings.initial_condition == InitialCondition::users) {
    const auto& air_at = additions.initial_conditions.at(settings.initial_source);
    fill_on_host(weather, heights, [&](double x, double y, double z) {
      return checked<Real>(air_at({x, y, z, *additions.config}), settings);
    });
  } else {
    const bool mirrored = settings.geometry == Geometry::sphere && settings.parameters.rotation_rate < 0;
    const InitialWeather<Real> profile{
        settings.parameters,        settings.initial_condition,         settings.deep_atmosphere,
        settings.perturb_initstate, settings.geometry == Geometry::box, mirrored ? -1.0 : 1.0};
    assign(weather, pointwise(profile, site_longitude<Grid>(), site_latitude<Grid>(), heights));
  }
  const auto T = weather.member(&Weather<Real>::temperature);
  assign(
      T,
      T * Water<Real>(settings.parameters).virtual_factor(weather.member(&Weather<Real>::humidity), Real(0)));
  return weather;
}

/// The virtual temperature midway between each centre and the one below it.
template <class Grid>
auto temperature_between(const Grid& grid, const Settings& settings, const Additions& additions) {
  using Real = typename Grid::Real;
  const auto midway = to_faces(at_centers(height()), extrapolate());
  const auto heights = evaluate(grid.centers(), to_centers(midway) - across_cell(midway) / 2);
  return weather_at(heights, settings, additions).member(&Weather<Real>::temperature);
}

/// A hundredth of a kelvin near the ground.
template <class Real, class Grid>
void add_noise(const CenterField<Real, Grid>& warming, const Noise& noise, double flat_ground) {
  const Grid& grid = warming.space().grid();
  const auto pattern = make_field(grid.surface(), "noise");
  const auto x = evaluate(grid.surface(), site_longitude<Grid>()).values();
  const auto y = evaluate(grid.surface(), site_latitude<Grid>()).values();
  std::vector<Real> values(x.size());
  for (std::size_t k = 0; k < x.size(); ++k) values[k] = static_cast<Real>(noise.at(x[k], y[k]));
  pattern.set_values(values);
  assign(warming, warming + 0.01 * pattern * exp((flat_ground - height()) / 3000));
}

}  // namespace

template <class Grid>
WholeState<Grid> initial_state(const Grid& grid, const Settings& settings, const Additions& additions) {
  using Real = typename Grid::Real;
  const Air<Real> air(settings.parameters);
  const Water<Real> water(settings.parameters);
  const auto heights = evaluate(grid.centers(), height());
  const auto weather = weather_at(heights, settings, additions);
  const auto p = weather.member(&Weather<Real>::pressure);
  const auto wind = weather.member(&Weather<Real>::wind);
  const auto q = weather.member(&Weather<Real>::humidity);
  const auto T_virtual = weather.member(&Weather<Real>::temperature);
  const auto warming = weather.member(&Weather<Real>::warming);
  if (settings.balance != Balance::nothing) {
    // These states are defined by their potential temperature, some to a thousandth of a kelvin.
    const bool keeps_theta = settings.initial_condition >= InitialCondition::inertia_gravity_wave;
    balance(T_virtual, p,
            settings.balance == Balance::all ? CenterField<Real, Grid>()
                                             : temperature_between(grid, settings, additions),
            {air, Real(keeps_theta ? 1 : 0)});
  }
  if (settings.perturbation_seed)
    add_noise(warming, Noise(*settings.perturbation_seed, settings), settings.flat_ground);
  const auto warmed = T_virtual + warming;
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
  std::vector<std::string> names;
  for (const Tracer& tracer : settings.tracers) names.push_back("tracer " + tracer.name);
  y.tracers = {grid.centers(), names, "tracers"};
  for (int k = 0; k < y.tracers.size(); ++k) {
    fill_on_host(y.tracers[k], heights, [&](double east, double north, double z) {
      return Real(initial_ratio(settings.tracers[k], settings, east, north, z - settings.flat_ground));
    });
  }
  assign(y.tracers, y.rho * y.tracers);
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
