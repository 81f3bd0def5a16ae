#include <cstring>

#include <meltemi/models/atmosphere/process/scenario.hpp>
#include <meltemi/models/atmosphere/process/setup.hpp>
#include <meltemi/models/atmosphere/state/vertical_slope.hpp>
#include <meltemi/operators/vertical/scan.hpp>

namespace meltemi::atmosphere::impl {
namespace {

/// Scenario::Forcing at one height and time.
template <class Number>
struct Imposed {
  Number upward_wind, heating, moistening, eastward_acceleration, northward_acceleration;
  Number geostrophic_eastward, geostrophic_northward;
  Number temperature, humidity, eastward_wind, northward_wind;
  Number temperature_rate, humidity_rate, eastward_rate, northward_rate;
};

/// Its terms are explicit, so none may do more in a step than bring a cell to its target, or to its
/// neighbour.
template <class Real>
std::vector<Imposed<Real>> imposed_at(const Scenario::Forcing& f, const Levels& levels, double t, double dt) {
  const std::vector<double>& faces = levels.faces();
  std::vector<Imposed<Real>> all;
  for (int k = 0; k < levels.cells(); ++k) {
    const auto at = [&](const Scenario::Section& section, double most = 1e30) {
      return Real(section ? std::clamp(section(t, (faces[k] + faces[k + 1]) / 2), -most, most) : 0);
    };
    all.push_back({at(f.upward_wind, (faces[k + 1] - faces[k]) / dt), at(f.heating), at(f.moistening),
                   at(f.eastward_acceleration), at(f.northward_acceleration), at(f.geostrophic_eastward),
                   at(f.geostrophic_northward), at(f.temperature.target), at(f.humidity.target),
                   at(f.eastward_wind.target), at(f.northward_wind.target), at(f.temperature.rate, 1 / dt),
                   at(f.humidity.rate, 1 / dt), at(f.eastward_wind.rate, 1 / dt),
                   at(f.northward_wind.rate, 1 / dt)});
  }
  return all;
}

/// Upwind, from the slope on faces.
MELTEMI_INLINE auto advection(const auto& upward_wind, const auto& on_faces) {
  return -(max(upward_wind, 0) * face_below(on_faces) + min(upward_wind, 0) * face_above(on_faces));
}

template <class Grid>
struct Forcing {
  using Real = typename Grid::Real;
  Sources<Grid> sources;
  CenterField<UV<Real>, Grid> acceleration;
  CenterField<Imposed<Real>, ColumnGrid<Real>> imposed;
  ParameterValue<Grid> coriolis;
  Real carries_energy;  ///< 1, or 0 in a kinematic case.
  State<Grid> y;
  Thermodynamics<Grid> thermo;

  MELTEMI_INLINE void operator()(const auto& column) const {
    const Water<Real>& water = thermo.water;
    const auto& T = thermo.temperature;
    const auto f = members(column[imposed]);
    const auto wind = column[local(y.u)];
    // The core has the Coriolis force, so this is the pressure gradient that balances it in the geostrophic
    // wind.
    column.store(acceleration, east_north(f.eastward_acceleration - coriolis * f.geostrophic_northward +
                                              f.eastward_rate * (f.eastward_wind - component<0>(wind)),
                                          f.northward_acceleration + coriolis * f.geostrophic_eastward +
                                              f.northward_rate * (f.northward_wind - component<1>(wind))));

    const auto q = column[humidity(y)];
    const auto static_energy = column[thermo.enthalpy(y) + thermo.air.geopotential()];
    const auto capacity = water.heat_capacity_at_pressure(q, Real(0), Real(0));
    const auto without_condensate =
        water.T0 + (static_energy - thermo.air.geopotential() - water.vaporization * q) / capacity;
    const auto warming =
        f.heating + f.temperature_rate * (f.temperature - T - carries_energy * (without_condensate - T));
    const Real is_moist = thermo.is_moist() ? 1 : 0;
    const auto moistening = column[is_moist * (f.moistening + f.humidity_rate * (f.humidity - q))];
    const auto lifted_water = column[advection(f.upward_wind, vertical_slope(q))];
    const auto of_vapor = water.vapor_enthalpy(T) - thermo.air.enthalpy(T);
    const auto heating =
        capacity * warming + of_vapor * (moistening + (1 - carries_energy) * lifted_water) +
        carries_energy * advection(f.upward_wind, extend_interior(vertical_slope(static_energy)));

    // Water comes with its own mass, which dilutes the air.
    const auto added = column[y.rho * (moistening + lifted_water) / (1 - q)];
    column.store(sources.energy,
                 y.rho * (heating + dot(horizontal(wind), acceleration)) + static_energy * added);
    column.store(sources.energy_from_above, column_integral(sources.energy));
    if (!thermo.is_moist()) return;
    column.store(sources.water, added);
    column.store(sources.water_from_above, column_integral(added));
  }
};

template <class Grid>
void set_up(Setup<Grid>& setup) {
  using Real = typename Grid::Real;
  const Grid& grid = setup.grid;
  const Settings& settings = setup.settings;
  Scenario::Forcing forcing = *settings.scenario->forcing;
  if (forcing.held_temperature) forcing.temperature = forcing.held_temperature(settings);
  Sources<Grid> sources{.energy = setup.field(grid.centers(), "imposed heating"),
                        .energy_from_above = setup.field(grid.surface(), "imposed energy")};
  if (settings.moisture) {
    sources.water = setup.field(grid.centers(), "imposed moistening");
    sources.water_from_above = setup.field(grid.surface(), "imposed water");
  }
  setup.slots.sources.push_back(sources);
  const auto acceleration = setup.template field<UV<Real>>(grid.centers(), "imposed acceleration");
  const auto imposed = make_field<Imposed<Real>>(grid.column().centers(), "large-scale forcing");

  setup.update([=, levels = grid.levels(), dt = driver::seconds(settings.dt),
                coriolis = parameter_on(grid, settings, "f_plane_coriolis_frequency"),
                present = std::make_shared<std::vector<Imposed<Real>>>()](const Air<Grid>& air) {
    // Most cases are steady, and a copy to a GPU would wait for it.
    if (const auto next = imposed_at<Real>(forcing, levels, air.time + dt / 2, dt);
        present->empty() || std::memcmp(next.data(), present->data(), next.size() * sizeof(next[0])) != 0)
      imposed.set_values(*present = next);
    for_each_column("large-scale forcing", air.y.rho.space().grid(),
                    Forcing<Grid>{sources, acceleration, imposed, coriolis,
                                  Real(forcing.held_temperature ? 0 : 1), air.y, air.thermo});
  });
  const bool lifts = static_cast<bool>(forcing.upward_wind);
  setup.tendency(
      [=, upward_wind = imposed.member(&Imposed<Real>::upward_wind)](const State<Grid>& dy,
                                                                     const Air<Grid>& air) {
        assign(dy.u, dy.u + horizontal(covariant(acceleration)));
        if (lifts)
          assign(dy.tracers,
                 dy.tracers + air.y.rho * advection(upward_wind, vertical_slope(air.y.tracers / air.y.rho)));
      },
      {.mass = true, .energy = true, .species = !lifts});
}

}  // namespace

Process large_scale_forcing() {
  return {
      .name = "large-scale forcing",
      .fields = {derived("imposed heating", On::centers), derived("imposed moistening", On::centers),
                 derived("imposed acceleration", On::centers, 2), derived("imposed energy", On::surface),
                 derived("imposed water", On::surface)},
      .is_on = [](const driver::Config& /*config*/,
                  const Settings& settings) { return settings.scenario && settings.scenario->forcing; },
      .set_up = SetUp::of<ExtrudedGrid<float>, ExtrudedGrid<double>, ColumnGrid<float>, ColumnGrid<double>>(
          [](auto& setup) { set_up(setup); })};
}

}  // namespace meltemi::atmosphere::impl
