#include <meltemi/core/reductions/reduce.hpp>
#include <meltemi/core/reductions/survey.hpp>
#include <meltemi/layouts/launch/host_loop.hpp>
#include <meltemi/models/atmosphere/cases/balance.hpp>
#include <meltemi/models/atmosphere/cases/initial_state.hpp>
#include <meltemi/models/atmosphere/cases/noise.hpp>
#include <meltemi/models/atmosphere/thermodynamics/water.hpp>
#include <meltemi/models/driver/input/shared_variable.hpp>

namespace meltemi::atmosphere::impl {
namespace {

/// InitialAir, in a field.
template <class Real>
struct SampledAir {
  Real temperature, pressure;
  UV<Real> wind;
  Real humidity, warming;
};

/// The two coordinates of each of this rank's columns.
template <class Real>
struct Sites {
  std::vector<Real> x, y;

  /// A function of x, y and z, at these heights of each column.
  template <class Function>
  [[nodiscard]] auto sample(const std::vector<Real>& z, bool in_parallel, const Function& value_at) const {
    std::vector<std::invoke_result_t<Function, double, double, double>> values(z.size());
    const auto fill = [&](std::size_t column) {
      const std::size_t levels = z.size() / x.size();
      for (std::size_t k = column * levels; k < (column + 1) * levels; ++k)
        values[k] = value_at(x[column], y[column], z[k]);
    };
    if (in_parallel) {
      meltemi::impl::for_each_on_host(x.size(), fill);
    } else {
      for (std::size_t column = 0; column < x.size(); ++column) fill(column);
    }
    return values;
  }
};

void check(const InitialAir& air, const std::string& source, bool is_moist) {
  if (!(air.temperature > 0 && air.pressure > 0 && air.humidity >= 0 && air.humidity < 1) ||
      !std::isfinite(air.eastward_wind + air.northward_wind + air.warming)) {
    throw InputError(
        source +
        " must give a positive temperature and pressure, a finite wind, and a humidity from 0 to 1.");
  }
  if (air.humidity > 0 && !is_moist)
    throw InputError(source + " gives moist air. Set microphysics_model: 0M or 1M.");
}

/// Its temperature is the virtual one.
template <class Real>
SampledAir<Real> in_field(const InitialAir& air, const Water<Real>& water, double east = 1) {
  return {Real(air.temperature) * water.virtual_factor(Real(air.humidity), Real(0)),
          Real(air.pressure),
          {Real(east * air.eastward_wind), Real(air.northward_wind)},
          Real(air.humidity),
          Real(air.warming)};
}

template <class Real>
std::vector<SampledAir<Real>> sample_air(const Sites<Real>& sites, const std::vector<Real>& z,
                                         const Profile& profile, const Case& chosen,
                                         const Settings& settings) {
  const bool is_mirrored =
      chosen.is_analytic && settings.domain.is_sphere() && settings.constants.rotation_rate < 0;
  const double east = is_mirrored ? -1 : 1;
  const Water<Real> water(settings.constants);
  return sites.sample(z, chosen.is_analytic, [&](double x, double y, double height) {
    const InitialAir air = profile(east * x, y, height);
    if (!chosen.is_analytic) check(air, chosen.name, settings.moisture.has_value());
    return in_field(air, water, east);
  });
}

/// A hundredth of a kelvin near the ground.
template <class Real>
void add_noise(std::vector<SampledAir<Real>>& air, const Sites<Real>& sites, const std::vector<Real>& z,
               int seed, const Domain& domain) {
  const Noise noise(seed, domain);
  meltemi::impl::for_each_on_host(sites.x.size(), [&](std::size_t column) {
    const double pattern = noise.at(sites.x[column], sites.y[column]);
    for (std::size_t k = column * domain.z_elem; k < (column + 1) * domain.z_elem; ++k)
      air[k].warming += Real(0.01 * pattern * std::exp((domain.flat_ground - z[k]) / 3000));
  });
}

/// Scales the water, and then all of the air, at constant temperature.
template <class Grid>
void keep_totals(const State<Grid>& y, const GivenState::Totals& totals, const Constants& constants,
                 const auto& T) {
  const double factor = totals.mass / integral(y.rho);
  const double present = y.water.empty() ? 0 : integral(y.water);
  if (present > 0) {
    const Water<typename Grid::Real> water(constants);
    const double more = totals.water / (factor * present) - 1;
    assign(y.energy, y.energy + more * y.water * (water.vapor_energy(T) - water.dry_energy(T)));
    assign(y.water, factor * (1 + more) * y.water);
  }
  assign(y.rho, factor * y.rho);
  assign(y.energy, factor * y.energy);
  assign(y.tracers, factor * y.tracers);
}

}  // namespace

template <class Grid>
State<Grid> initial_state(const Grid& grid, const driver::Config& config, const Settings& settings,
                          const Start& start) {
  using Real = typename Grid::Real;
  using Sampled = SampledAir<Real>;
  const DryAir<Real> air(settings.constants);
  const Water<Real> water(settings.constants);
  const Case& chosen = *start.chosen;
  const Profile profile = start.read ? nullptr : chosen.make(config, settings);
  const Sites<Real> sites{evaluate(grid.surface(), site_longitude<Grid>()).values(),
                          evaluate(grid.surface(), site_latitude<Grid>()).values()};
  const std::vector<Real> z = evaluate(grid.centers(), height()).values();

  const auto sampled = make_field<Sampled>(grid.centers(), "initial air");
  GivenState given;
  {
    std::vector<Sampled> values;
    if (start.read) {
      const ColumnPoints points{driver::impl::places_of(driver::impl::layout_of(grid)), {z.begin(), z.end()}};
      driver::impl::on_all_ranks(grid.context().communicator(),
                                 [&] { given = start.read(config, settings, points); });
      for (const InitialAir& each : std::exchange(given.air, {})) values.push_back(in_field(each, water));
    } else {
      values = sample_air(sites, z, profile, chosen, settings);
    }
    if (start.noise_seed) add_noise(values, sites, z, *start.noise_seed, settings.domain);
    sampled.set_values(values);
  }
  const auto T_virtual = sampled.member(&Sampled::temperature);
  const auto p = sampled.member(&Sampled::pressure);
  const auto wind = sampled.member(&Sampled::wind);
  const auto q = sampled.member(&Sampled::humidity);
  if (start.balance != Balance::nothing &&
      !(given.is_balanced && config.text("discrete_hydrostatic_balance") == "auto")) {
    CenterField<Real, Grid> T_between;
    if (start.balance == Balance::error_of_grid && profile) {
      const auto midway = evaluate(grid.centers(), face_below(to_faces(at_centers(height()), extrapolate())));
      const auto between = make_field<Sampled>(grid.centers(), "initial air between the centres");
      between.set_values(sample_air(sites, midway.values(), profile, chosen, settings));
      T_between = between.member(&Sampled::temperature);
    }
    balance(T_virtual, p, T_between, {air, Real(chosen.keeps_theta ? 1 : 0)});
  }
  const auto warmed = T_virtual + sampled.member(&Sampled::warming);
  const auto T = warmed / water.virtual_factor(q, Real(0));

  State<Grid> y;
  y.rho = evaluate(grid.centers(), p / (air.R * warmed), "density");
  y.u = evaluate(grid.centers(), covariant(wind), "horizontal velocity");
  y.energy = evaluate(grid.centers(),
                      y.rho * (air.total_energy(T, 0.5 * norm_squared(wind)) +
                               q * (water.vapor_energy(T) - water.dry_energy(T))),
                      "energy");
  y.w = make_field<Covariant3<Real>>(grid.faces(), "vertical velocity");
  if (settings.moisture) y.water = evaluate(grid.centers(), y.rho * q, "water");
  std::vector<std::string> names;
  for (const Species& species : settings.species) names.push_back("tracer " + species.variable.short_name);
  y.tracers = {grid.centers(), names, "tracers"};
  for (int k = 0; k < std::ssize(start.tracers); ++k) {
    y.tracers[k].set_values(sites.sample(z, true, [&](double east, double north, double height) {
      return Real(start.tracers[k].at(settings.domain, east, north, height - settings.domain.flat_ground));
    }));
  }
  for (int k = 0; settings.scenario && k < y.tracers.size(); ++k) {
    const auto of_case = settings.scenario->species.find(settings.species[k].variable.short_name);
    if (of_case == settings.scenario->species.end()) continue;
    y.tracers[k].set_values(sites.sample(z, true, [&](double /*east*/, double /*north*/, double height) {
      return Real(of_case->second(height));
    }));
  }
  for (int k = 0; k < y.tracers.size(); ++k) {
    const std::vector<double>& ratios = given.species[settings.species[k].variable.short_name];
    if (!ratios.empty()) y.tracers[k].set_values(std::vector<Real>(ratios.begin(), ratios.end()));
  }
  assign(y.tracers, y.rho * y.tracers);
  if (given.totals) keep_totals(y, *given.totals, settings.constants, T);
  // Copies of a node can differ in the last bit of their coordinates.
  make_continuous(y);
  if (first_not_finite(y.energy)) {
    throw InputError("This initial_condition has no air as high as z_max. Lower z_max.");
  }
  return y;
}

#define MELTEMI_INSTANTIATE(Grid) \
  template State<Grid> initial_state(const Grid&, const driver::Config&, const Settings&, const Start&);
MELTEMI_ATMOSPHERE_GRIDS(MELTEMI_INSTANTIATE)

}  // namespace meltemi::atmosphere::impl
