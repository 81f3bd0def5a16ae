#include <sstream>

#include <meltemi/core/reductions/reduce.hpp>
#include <meltemi/models/atmosphere/atmosphere.hpp>
#include <meltemi/models/atmosphere/config/definition.hpp>
#include <meltemi/models/atmosphere/config/variables.hpp>
#include <meltemi/models/atmosphere/output/diagnostics.hpp>
#include <meltemi/models/atmosphere/output/steady_state.hpp>
#include <meltemi/models/atmosphere/simulation.hpp>
#include <meltemi/models/driver/model.hpp>

namespace meltemi::atmosphere {
namespace impl {
namespace {

template <class Grid>
void add_outputs(driver::Model& model, const State<Grid>& y, const Physics<Grid>& physics,
                 const Settings& settings) {
  const auto values = make_field(y.rho.space(), "diagnostic");
  for (const driver::Variable& variable : variables(settings)) {
    if (compares_with_theory(variable)) continue;
    const Diagnostic diagnostic = diagnostic_named(variable.short_name);
    const auto refresh = [=] { diagnose<Grid>(values, diagnostic, y, physics, settings.parameters); };
    if (diagnostic.extent == Extent::centers) {
      model.output(variable.short_name, values, refresh);
    } else if (diagnostic.extent != Extent::total) {
      model.output(variable.short_name, values.level(0), refresh);
    } else {
      model.output(variable.short_name, [=] {
        refresh();
        return integral(values);
      });
    }
  }
}

/// Relaxation is not accounted for, and a viscosity that varies along a level does not conserve.
bool conserves_energy(const Settings& settings) {
  return settings.radiation != Radiation::held_suarez && !(settings.viscous_sponge && has_terrain(settings));
}

template <class Grid>
driver::Model model_on(const Settings& settings) {
  const auto simulation = std::make_shared<Simulation<Grid>>(make_grid<Grid>(Context(), settings), settings);
  const Physics<Grid>& physics = simulation->equations().physics();
  driver::Model model(simulation->state(), [simulation](double /*t*/, double /*dt*/) { simulation->step(); });
  add_outputs(model, simulation->state(), physics, settings);
  model.budget("mass", [simulation] { return simulation->budget().mass; }, 250);
  model.budget(
      "energy", [simulation] { return simulation->budget().energy; },
      conserves_energy(settings) ? std::optional(100.0) : std::nullopt);
  if (settings.check_steady_state) {
    compare_with_linear_theory(model, simulation->state(), settings,
                               [simulation] { return seconds(simulation->elapsed()); });
  }

  model.hold(physics.radiation.longwave_up);
  model.hold(physics.radiation.longwave_down);
  model.hold(physics.radiation.shortwave_up);
  model.hold(physics.radiation.shortwave_down);
  model.hold(physics.surface.heat);
  model.hold(physics.surface.momentum);
  model.hold(physics.energy_received);
  model.hold(
      "elapsed microseconds", [simulation] { return static_cast<double>(simulation->elapsed().count()); },
      [simulation](double count) { simulation->set_elapsed(driver::Duration(std::llround(count))); });
  return model;
}

template <template <class> class Grid>
driver::Model in_precision(const Settings& settings) {
  return settings.single_precision ? model_on<Grid<float>>(settings) : model_on<Grid<double>>(settings);
}

driver::Estimate estimate(const Settings& settings) {
  const Levels levels = make_levels(settings);
  const double columns = stored_columns(settings);

  // The state, a stage, four explicit tendencies, three implicit rates, the Laplacians and room for a
  // diagnostic.
  const int fields = 5 + 5 + 4 * 5 + 3 * 3 + 4 + 1 + (settings.radiation == Radiation::gray ? 4 : 0) +
                     (has_terrain(settings) ? 4 : 0) + (settings.check_steady_state ? 10 : 0);
  constexpr int surface_fields = 40;
  const double numbers = fields * (levels.cells() + 1.0) + surface_fields;

  constexpr double sound_speed = 347;  // at 300 K
  const double reach = sound_speed * seconds(settings.dt);
  std::ostringstream remark;
  remark.precision(3);
  remark << "Courant number of sound: " << reach / node_spacing(settings) << " horizontal (explicit), "
         << reach / levels.faces()[1] << " vertical (implicit)";
  return {.points = static_cast<std::int64_t>(columns * levels.cells()),
          .bytes = columns * numbers * (settings.single_precision ? 4 : 8),
          .remark = remark.str()};
}

// Of a config that has passed its check, so nothing new is found in the copy.
Settings settings_of(driver::Config config) { return read_settings(config); }

}  // namespace

std::shared_ptr<driver::impl::Runnable> make_model(const Settings& settings) {
  if (settings.geometry == Geometry::column) return in_precision<ColumnGrid>(settings);
  return has_terrain(settings) ? in_precision<TerrainGrid>(settings) : in_precision<ExtrudedGrid>(settings);
}

}  // namespace impl

driver::Definition definition() {
  using namespace impl;
  driver::Definition atmosphere = definition_of_input();
  atmosphere.make_float32 = [](const driver::Config& config) { return make_model(settings_of(config)); };
  atmosphere.make_float64 = atmosphere.make_float32;
  atmosphere.estimate = [](const driver::Config& config) { return estimate(settings_of(config)); };
  return atmosphere;
}

}  // namespace meltemi::atmosphere
