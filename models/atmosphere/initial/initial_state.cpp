#include <meltemi/core/reductions/survey.hpp>
#include <meltemi/models/atmosphere/air.hpp>
#include <meltemi/models/atmosphere/initial/global_profiles.hpp>
#include <meltemi/models/atmosphere/initial/initial_state.hpp>
#include <meltemi/models/atmosphere/initial/local_profiles.hpp>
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
    return {Real(w.temperature), Real(w.pressure), {Real(w.wind[0]), Real(w.wind[1])}, Real(w.warming)};
  }

  [[nodiscard]] MELTEMI_INLINE Weather<double> exact(double x, double y, double z) const {
    switch (kind) {
      case InitialCondition::decaying_profile:
        return decaying_profile(c, perturb, x, z);
      case InitialCondition::dry_baroclinic_wave:
        return baroclinic_wave(c, deep, perturb, x, y, z);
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
State<Grid> initial_state(const Grid& grid, const Settings& settings) {
  using Real = typename Grid::Real;
  const InitialWeather<Real> profile{settings.parameters, settings.initial_condition,
                                     settings.deep_atmosphere, settings.perturb_initstate,
                                     settings.geometry == Geometry::box};
  const auto weather =
      evaluate(grid.centers(), pointwise(profile, site_longitude<Grid>(), site_latitude<Grid>(), height()),
               "initial weather");
  const auto T = weather.member(&Weather<Real>::temperature);
  const auto p = weather.member(&Weather<Real>::pressure);
  const auto wind = weather.member(&Weather<Real>::wind);
  if (settings.discrete_balance) balance(T, p, settings.parameters);
  const auto warmed = T + weather.member(&Weather<Real>::warming);
  const Air<Real> air(settings.parameters);

  const State<Grid> y = make_state(grid);
  assign(y.rho, p / (air.R * warmed));
  assign(y.u, covariant(wind));
  assign(y.energy, y.rho * air.total_energy(warmed, 0.5 * norm_squared(wind)));
  // Copies of a node can differ in the last bit of their coordinates.
  dss(y);
  if (first_not_finite(y.energy)) {
    throw InputError("This initial_condition has no air as high as z_max. Lower z_max.");
  }
  return y;
}

#define MELTEMI_INSTANTIATE(Grid) template State<Grid> initial_state(const Grid&, const Settings&);
MELTEMI_ATMOSPHERE_GRIDS(MELTEMI_INSTANTIATE)

}  // namespace meltemi::atmosphere::impl
