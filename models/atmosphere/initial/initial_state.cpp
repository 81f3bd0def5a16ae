#include <meltemi/models/atmosphere/air.hpp>
#include <meltemi/models/atmosphere/initial/initial_state.hpp>
#include <meltemi/models/atmosphere/initial/profiles.hpp>
#include <meltemi/operators/dss/dss.hpp>

namespace meltemi::atmosphere::impl {
namespace {

template <class Real>
struct InitialWeather {
  Parameters constants;
  InitialCondition kind;
  bool deep;
  bool perturb;

  MELTEMI_INLINE Weather<Real> operator()(double lon, double lat, double z) const {
    const Weather<double> weather =
        kind == InitialCondition::dry_baroclinic_wave ? baroclinic_wave(constants, deep, perturb, lon, lat, z)
        : kind == InitialCondition::decaying_profile  ? decaying_profile(constants, perturb, lon, z)
                                                      : isothermal_profile(constants, z);
    return {
        Real(weather.temperature), Real(weather.pressure), {Real(weather.wind[0]), Real(weather.wind[1])}};
  }
};

}  // namespace

template <class Grid>
State<Grid> initial_state(const Grid& grid, const Settings& settings) {
  using Real = typename Grid::Real;
  const InitialWeather<Real> profile{settings.parameters, settings.initial_condition,
                                     settings.deep_atmosphere, settings.perturb_initstate};
  const auto weather =
      evaluate(grid.centers(), pointwise(profile, site_longitude<Grid>(), site_latitude<Grid>(), height()),
               "initial weather");
  const auto T = weather.member(&Weather<Real>::temperature);
  const auto wind = weather.member(&Weather<Real>::wind);
  const Air<Real> air(settings.parameters);

  const State<Grid> y = make_state(grid);
  assign(y.rho, weather.member(&Weather<Real>::pressure) / (air.R * T));
  assign(y.u, covariant(wind));
  assign(y.energy, y.rho * air.total_energy(T, 0.5 * norm_squared(wind)));
  // Copies of a node can differ in the last bit of their coordinates.
  dss(y);
  return y;
}

#define MELTEMI_INSTANTIATE(Grid) template State<Grid> initial_state(const Grid&, const Settings&);
MELTEMI_ATMOSPHERE_GRIDS(MELTEMI_INSTANTIATE)

}  // namespace meltemi::atmosphere::impl
