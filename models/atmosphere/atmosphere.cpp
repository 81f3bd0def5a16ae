#include <numbers>
#include <sstream>

#include <meltemi/core/reductions/reduce.hpp>
#include <meltemi/models/atmosphere/atmosphere.hpp>
#include <meltemi/models/atmosphere/config/definition.hpp>
#include <meltemi/models/atmosphere/config/variables.hpp>
#include <meltemi/models/atmosphere/output/diagnostics.hpp>
#include <meltemi/models/atmosphere/simulation.hpp>
#include <meltemi/models/driver/model.hpp>

namespace meltemi::atmosphere {
namespace impl {
namespace {

template <class Grid>
void add_outputs(driver::Model& model, const State<Grid>& y, const Physics<Grid>& physics,
                 const Settings& settings) {
  const auto values = make_field(y.rho.space(), "diagnostic");
  for (const driver::Variable& variable : variables(settings.radiation)) {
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

template <class Grid>
driver::Model model_on(const Settings& settings) {
  const auto simulation = std::make_shared<Simulation<Grid>>(make_grid<Grid>(Context(), settings), settings);
  const Physics<Grid>& physics = simulation->equations().physics();
  driver::Model model(simulation->state(), [simulation](double /*t*/, double /*dt*/) { simulation->step(); });
  add_outputs(model, simulation->state(), physics, settings);
  model.budget("mass", [simulation] { return simulation->budget().mass; }, 250);
  model.budget("energy", [simulation] { return simulation->budget().energy; }, 100);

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
  const bool sphere = settings.geometry == Geometry::sphere;
  const GllRule rule(settings.nh_poly + 1);
  const double columns = sphere ? 6.0 * power<2>(1.0 * settings.h_elem * rule.points) : 1;

  // The state, a stage, four explicit tendencies, three implicit rates, the Laplacians and room for a
  // diagnostic.
  const int fields = 5 + 5 + 4 * 5 + 3 * 3 + 4 + 1 + (settings.radiation == Radiation::none ? 0 : 4);
  constexpr int surface_fields = 40;
  const double numbers = fields * (levels.cells() + 1.0) + surface_fields;

  constexpr double sound_speed = 347;  // at 300 K
  const double reach = sound_speed * seconds(settings.dt);
  const double element =
      settings.parameters.planet_radius * std::sqrt(4 * std::numbers::pi / 6) / settings.h_elem;
  std::ostringstream remark;
  remark.precision(3);
  remark << "Courant number of sound: " << (sphere ? reach * settings.nh_poly / element : 0)
         << " horizontal (explicit), " << reach / levels.faces()[1] << " vertical (implicit)";
  return {.points = static_cast<std::int64_t>(columns * levels.cells()),
          .bytes = columns * numbers * (settings.single_precision ? 4 : 8),
          .remark = remark.str()};
}

// Of a config that has passed its check, so nothing new is found in the copy.
Settings settings_of(driver::Config config) { return read_settings(config); }

}  // namespace

std::shared_ptr<driver::impl::Runnable> make_model(const Settings& settings) {
  return settings.geometry == Geometry::sphere ? in_precision<ExtrudedGrid>(settings)
                                               : in_precision<ColumnGrid>(settings);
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
