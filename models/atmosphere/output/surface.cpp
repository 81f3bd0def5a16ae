#include <meltemi/core/reductions/reduce.hpp>
#include <meltemi/models/atmosphere/output/diagnostics.hpp>
#include <meltemi/operators/vertical/scan.hpp>

namespace meltemi::atmosphere::impl {
namespace {

template <class Real>
struct NearGround {
  Real tas, uas, vas, hussfc, ps, mslp;
};

template <class Grid>
struct LowestLevel {
  using Real = typename Grid::Real;
  SurfaceField<NearGround<Real>, Grid> values;
  State<Grid> y;
  Thermodynamics<Grid> thermo;
  SurfaceField<Real, Grid> ground;
  SurfaceField<Real, Grid> lid_pressure;  ///< Empty unless there are pressure levels.

  MELTEMI_INLINE void operator()(const auto& column) const {
    const Air<Real>& air = thermo.air;
    // Hydrostatic, with the lapse rate of the two nearest centres.
    const auto pressure_above = [&](Real rho, Real T_virtual, Real slope, Real rise) {
      return air.pressure(rho, T_virtual) * exp(-air.g * rise / (air.R * (T_virtual + slope * rise / 2)));
    };
    const auto near_ground = [&](Real rho, Real T, Real T_virtual, Real slope, const UV<Real>& wind, Real q,
                                 Real z, Real z_ground) {
      const Real ps = pressure_above(rho, T_virtual, slope, z_ground - z);
      // Under the ground, the standard lapse rate holds.
      const Real T_below = T_virtual + Real(0.0065) * (z - z_ground / 2);
      return NearGround<Real>{T, wind[0], wind[1], q, ps, ps * exp(air.g * z_ground / (air.R * T_below))};
    };
    const auto store_with = [&](const auto& T, const auto& T_virtual) {
      const auto slope = 2 * component<0>(to_centers(vertical(local(grad_z(T_virtual, extrapolate())))));
      column.store(values, at_bottom(pointwise(near_ground, y.rho, T, T_virtual, slope,
                                               horizontal(local(velocity_on_centers(y))),
                                               or_zero(y.water) / y.rho, height(), ground)));
      if (!lid_pressure.empty())
        column.store(lid_pressure,
                     at_top(pointwise(pressure_above, y.rho, T_virtual, slope, 0.5 * thickness())));
    };
    if (thermo.temperature.empty()) return store_with(air.temperature(y), air.temperature(y));
    store_with(thermo.temperature, thermo.virtual_temperature);
  }
};

template <class Number>
struct WaterPaths {
  Number prw, lwp, iwp, clwvi, pr, prra, prsn;
};

template <class Grid>
struct WaterInColumns {
  using Real = typename Grid::Real;
  SurfaceField<WaterPaths<Real>, Grid> values;
  State<Grid> y;
  Thermodynamics<Grid> thermo;
  CenterField<Real, Grid> falling;
  Real freezing;

  MELTEMI_INLINE void operator()(const auto& column) const {
    const auto parts = [this]<class Number>(const Number& T, const Number& water, const Number& cloud,
                                            const Number& fall) {
      const Number liquid = thermo.water.liquid_fraction(T) * cloud;
      const Number snow = where(T < freezing, fall, Number(0));
      return WaterPaths<Number>{water - cloud, liquid, cloud - liquid, cloud, fall, fall - snow, snow};
    };
    // A deep atmosphere's column widens with height.
    const auto area = power<2>(radius_ratio());
    column.store(values, column_integral(packwise(parts, thermo.temperature, area * max(y.water, 0),
                                                  area * y.rho * thermo.condensate, area * falling)));
  }
};

/// Runs `work` at most once for each state.
template <class Grid>
std::function<void()> once_a_step(const std::shared_ptr<const Simulation<Grid>>& simulation,
                                  const std::function<void()>& work) {
  return [=, done = std::make_shared<std::int64_t>(-1)] {
    if (std::exchange(*done, simulation->revision()) != simulation->revision()) work();
  };
}

template <class Field>
void output_members(driver::Model& model, const Field& field, std::initializer_list<const char*> names,
                    const std::function<void()>& refresh = {}) {
  int index = 0;
  for (const char* name : names) model.output(name, field.component(index++), refresh);
}

/// Global totals; in an ensemble, each member has its own.
template <class Grid>
void add_totals(driver::Model& model, const Simulation<Grid>& simulation) {
  using Real = typename Grid::Real;
  const Settings& settings = simulation.settings();
  const State<Grid>& y = simulation.state();
  const Physics<Grid>& physics = simulation.equations().physics();
  const auto per_area = make_field(y.rho.space().grid().surface(), "total");
  const auto of_air = [&](const char* name, const CenterField<Real, Grid>& amount) {
    if constexpr (!Grid::GridShape::has_nodes) {
      if (settings.members > 1)
        return model.output(name, per_area, [=] { assign(per_area, column_integral(amount)); });
    }
    model.output(name, [=] { return integral(amount); });
  };
  const auto of_ocean = [&](const char* name, double factor, const SurfaceField<Real, Grid>& amount) {
    if (settings.members > 1) return model.output(name, per_area, [=] { assign(per_area, factor * amount); });
    model.output(name, [=] { return factor * integral(amount); });
  };
  of_air("massa", y.rho);
  of_air("energya", y.energy);
  if (settings.moisture) of_air("watera", y.water);
  if (settings.slab_ocean) of_ocean("energyo", ocean_heat_capacity, physics.ground.temperature);
  if (settings.slab_ocean && settings.moisture) of_ocean("watero", -1, physics.accounts.water.total);
}

}  // namespace

template <class Grid>
void add_surface_outputs(driver::Model& model, const std::shared_ptr<const Simulation<Grid>>& simulation) {
  using Real = typename Grid::Real;
  const State<Grid>& y = simulation->state();
  const Grid& grid = y.rho.space().grid();
  const Thermodynamics<Grid>& thermo = simulation->equations().thermodynamics();
  const Physics<Grid>& physics = simulation->equations().physics();

  model.output("orog", physics.ground.height);
  model.output("ts", physics.ground.temperature);
  output_members(model, physics.surface.scalars, {"hfss", "hfls", "hfes", "evspsbl"});
  output_members(model, physics.surface.momentum, {"tauu", "tauv"});
  LowestLevel<Grid> lowest{
      make_field<NearGround<Real>>(grid.surface(), "near the ground"), y, thermo, physics.ground.height, {}};
  if (simulation->settings().pressure_output)
    lowest.lid_pressure = make_field(grid.surface(), "pressure at the lid");
  const auto find_lowest = once_a_step(simulation, [=] { for_each_column("lowest level", grid, lowest); });
  output_members(model, lowest.values, {"tas", "uas", "vas", "hussfc", "ps", "mslp"}, find_lowest);
  if (!lowest.lid_pressure.empty())
    model.pressure_at_ends(lowest.values.member(&NearGround<Real>::ps), lowest.lid_pressure, find_lowest);
  model.vector("uas", "vas");
  model.vector("tauu", "tauv");
  if (thermo.is_moist()) {
    const WaterInColumns<Grid> paths{make_field<WaterPaths<Real>>(grid.surface(), "water paths"), y, thermo,
                                     physics.precipitation.water,
                                     Real(simulation->settings().parameters.freezing_temperature)};
    const auto refresh = once_a_step(simulation, [=] { for_each_column("water paths", grid, paths); });
    output_members(model, paths.values, {"prw", "lwp", "iwp", "clwvi", "pr", "prra", "prsn"}, refresh);
    model.output("clivi", paths.values.member(&WaterPaths<Real>::iwp), refresh);
  }
  if (const auto& fluxes = physics.radiation; !fluxes.longwave_up.empty()) {
    const int top = grid.levels().cells();
    model.output("rsdt", fluxes.shortwave_down.level(top));
    model.output("rsut", fluxes.shortwave_up.level(top));
    model.output("rlut", fluxes.longwave_up.level(top));
    model.output("rsds", fluxes.shortwave_down.level(0));
    model.output("rsus", fluxes.shortwave_up.level(0));
    model.output("rlds", fluxes.longwave_down.level(0));
    model.output("rlus", fluxes.longwave_up.level(0));
  }
  add_totals(model, *simulation);
}

#define MELTEMI_INSTANTIATE(Grid) \
  template void add_surface_outputs(driver::Model&, const std::shared_ptr<const Simulation<Grid>>&);
MELTEMI_ATMOSPHERE_GRIDS(MELTEMI_INSTANTIATE)

}  // namespace meltemi::atmosphere::impl
