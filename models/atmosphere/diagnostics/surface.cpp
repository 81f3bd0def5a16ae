#include <meltemi/core/reductions/reduce.hpp>
#include <meltemi/models/atmosphere/diagnostics/diagnostics.hpp>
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
    const DryAir<Real>& air = thermo.air;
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
    const bool is_stored = !thermo.temperature.empty();
    const auto T = is_stored ? column[thermo.temperature] : column[air.temperature(y)];
    const auto T_virtual = is_stored ? column[thermo.virtual_temperature] : T;
    const auto slope = 2 * component<0>(to_centers(vertical(local(grad_z(T_virtual, extrapolate())))));
    column.store(values, at_bottom(pointwise(near_ground, y.rho, T, T_virtual, slope,
                                             horizontal(local(velocity_on_centers(y))),
                                             or_zero(y.water) / y.rho, height(), ground)));
    if (!lid_pressure.empty())
      column.store(lid_pressure,
                   at_top(pointwise(pressure_above, y.rho, T_virtual, slope, 0.5 * thickness())));
  }
};

template <class Number>
struct WaterPaths {
  Number prw, lwp, iwp, clwvi;
};

template <class Grid>
struct WaterInColumns {
  using Real = typename Grid::Real;
  SurfaceField<WaterPaths<Real>, Grid> values;
  State<Grid> y;
  Thermodynamics<Grid> thermo;
  CenterField<Cloud<Real>, Grid> cloud;  ///< If empty, it follows from the condensate.

  MELTEMI_INLINE void operator()(const auto& column) const {
    const auto parts = [this]<class Number>(const Number& mass, const Number& T, const Number& q,
                                            const Number& condensate, const Cloud<Number>& given) {
      const Number liquid = cloud.empty() ? thermo.water.liquid_fraction(T) * condensate : given.liquid;
      const Number ice = cloud.empty() ? condensate - liquid : given.ice;
      return WaterPaths<Number>{mass * (q - condensate), mass * liquid, mass * ice, mass * (liquid + ice)};
    };
    // A deep atmosphere's column widens with height.
    column.store(values, column_integral(packwise(parts, power<2>(radius_ratio()) * y.rho, thermo.temperature,
                                                  humidity(y), thermo.condensate, or_zero(cloud))));
  }
};

/// Runs `work` at most once for each state.
template <class Grid>
std::function<void()> once_a_step(const Equations<Grid>& equations, const std::function<void()>& work) {
  return [=, &equations, done = std::make_shared<std::int64_t>(-1)] {
    if (std::exchange(*done, equations.revision()) != equations.revision()) work();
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
void add_totals(driver::Model& model, const State<Grid>& y, [[maybe_unused]] int members,
                [[maybe_unused]] const SurfaceField<typename Grid::Real, Grid>& values) {
  const auto add = [&](const char* name, const CenterField<typename Grid::Real, Grid>& amount) {
    if constexpr (!Grid::GridShape::has_nodes) {
      if (members > 1) return model.output(name, values, [=] { assign(values, column_integral(amount)); });
    }
    model.output(name, [=] { return integral(amount); });
  };
  add("massa", y.rho);
  add("energya", y.energy);
  if (!y.water.empty()) add("watera", y.water);
}

}  // namespace

template <class Grid>
void add_surface_outputs(driver::Model& model, const Equations<Grid>& equations, bool with_pressure_levels) {
  using Real = typename Grid::Real;
  const State<Grid>& y = equations.state();
  const Grid& grid = y.rho.space().grid();
  const Thermodynamics<Grid>& thermo = equations.thermodynamics();
  const Physics<Grid>& physics = equations.physics();
  const Slots<Grid>& slots = physics.slots();

  model.output("orog", slots.ground.height);
  model.output("ts", slots.ground.temperature);
  output_members(model, slots.surface_fluxes, {"hfss", "hfls", "hfes", "evspsbl"});
  const auto stress = physics.exerts_stress() ? slots.surface_fluxes
                                              : make_field<Exchange<Real>>(grid.surface(), "no stress");
  model.output("tauu", stress.member(&Exchange<Real>::eastward_momentum));
  model.output("tauv", stress.member(&Exchange<Real>::northward_momentum));
  LowestLevel<Grid> lowest{
      make_field<NearGround<Real>>(grid.surface(), "near the ground"), y, thermo, slots.ground.height, {}};
  if (with_pressure_levels) lowest.lid_pressure = make_field(grid.surface(), "pressure at the lid");
  const auto find_lowest = once_a_step(equations, [=] { for_each_column("lowest level", grid, lowest); });
  output_members(model, lowest.values, {"tas", "uas", "vas", "hussfc", "ps", "mslp"}, find_lowest);
  if (with_pressure_levels)
    model.pressure_at_ends(lowest.values.member(&NearGround<Real>::ps), lowest.lid_pressure, find_lowest);
  model.vector("uas", "vas");
  model.vector("tauu", "tauv");
  if (thermo.is_moist()) {
    const WaterInColumns<Grid> paths{make_field<WaterPaths<Real>>(grid.surface(), "water paths"), y, thermo,
                                     slots.cloud};
    const auto refresh = once_a_step(equations, [=] { for_each_column("water paths", grid, paths); });
    output_members(model, paths.values, {"prw", "lwp", "iwp", "clwvi"}, refresh);
    model.output("clivi", paths.values.member(&WaterPaths<Real>::iwp), refresh);
  }

  const auto values = make_field(grid.surface(), "diagnostic");
  add_totals(model, y, equations.settings().domain.members, values);
  for (const auto& output : physics.hooks().surfaces) {
    if (output.fill) {
      model.output(output.short_name, values, [=, &equations] { output.fill(values, equations.present()); });
    } else {
      model.output(output.short_name, output.field);
    }
  }
  for (const auto& [name, total] : physics.hooks().totals) model.output(name, total);
}

#define MELTEMI_INSTANTIATE(Grid) \
  template void add_surface_outputs(driver::Model&, const Equations<Grid>&, bool);
MELTEMI_ATMOSPHERE_GRIDS(MELTEMI_INSTANTIATE)

}  // namespace meltemi::atmosphere::impl
