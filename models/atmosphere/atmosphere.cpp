#include <sstream>

#include <meltemi/models/atmosphere/atmosphere.hpp>
#include <meltemi/models/atmosphere/config/definition.hpp>
#include <meltemi/models/atmosphere/model.hpp>
#include <meltemi/models/atmosphere/output/diagnostics.hpp>
#include <meltemi/models/atmosphere/output/steady_state.hpp>

namespace meltemi::atmosphere {
namespace impl {
namespace {

template <class Grid>
void add_budgets(driver::Model& model, const std::shared_ptr<Simulation<Grid>>& simulation,
                 const Additions& additions) {
  const Settings& settings = simulation->settings();
  // A user's tendency and relaxation are not accounted for, and a viscosity that varies along a level does
  // not conserve.
  const bool closed = additions.tendencies.empty();
  const bool leaks = settings.viscous_sponge && has_terrain(settings);
  const auto within = [](bool conserved, double epsilons) {
    return conserved ? std::optional(epsilons) : std::nullopt;
  };
  const auto mass_limit = within(closed && !(leaks && settings.moisture), 250);
  model.budget("mass", [simulation] { return simulation->mass_budget(); }, mass_limit);
  model.budget(
      "energy", [simulation] { return simulation->energy_budget(); },
      within(closed && !leaks && settings.radiation != Radiation::held_suarez, 100));
  if (settings.moisture)
    model.budget(
        "water", [simulation] { return simulation->water_budget(); }, mass_limit,
        [simulation] { return simulation->water(); });
}

/// All else that a step needs follows from these and the state.
template <class Grid>
void add_held(driver::Model& model, const std::shared_ptr<Simulation<Grid>>& simulation) {
  const Physics<Grid>& physics = simulation->equations().physics();
  model.hold(physics.radiation.longwave_up);
  model.hold(physics.radiation.longwave_down);
  model.hold(physics.radiation.shortwave_up);
  model.hold(physics.radiation.shortwave_down);
  model.hold(physics.accounts.energy);
  model.hold(physics.accounts.water);
  model.hold(physics.accounts.ocean_heat);
  model.hold(
      "elapsed microseconds", [simulation] { return static_cast<double>(simulation->elapsed().count()); },
      [simulation](double count) { simulation->set_elapsed(driver::Duration(std::llround(count))); });
  model.after_restore([simulation] { simulation->resume(); });
}

template <class Grid>
driver::Model model_on(const Settings& settings, const Additions& additions) {
  const auto simulation =
      std::make_shared<Simulation<Grid>>(make_grid<Grid>(Context(), settings), settings, additions);
  driver::Model model(simulation->state(), [simulation](double /*t*/, double /*dt*/) { simulation->step(); });
  add_profile_outputs<Grid>(model, simulation, additions);
  add_surface_outputs<Grid>(model, simulation);
  if (settings.members > 1) {
    for (const Varied& varied : settings.varied)
      model.member_coordinate(
          {varied.name, varied.name, varied.name == "latitude" ? "latitude" : "", varied.units},
          varied.values);
  }
  add_budgets(model, simulation, additions);
  add_held(model, simulation);
  if (settings.check_steady_state) {
    compare_with_linear_theory<Grid>(model, simulation->state(), settings,
                                     [simulation] { return driver::seconds(simulation->elapsed()); });
  }
  return model;
}

template <template <class> class Grid>
driver::Model in_precision(const Settings& settings, const Additions& additions) {
  return settings.single_precision ? model_on<Grid<float>>(settings, additions)
                                   : model_on<Grid<double>>(settings, additions);
}

/// Counts the fields with levels.
double fields_needed(const Settings& s) {
  const double carried = static_cast<double>(s.tracers.size()) + (s.moisture ? 1 : 0);
  // The state, a stage, four explicit tendencies and three implicit rates.
  double fields = (5 + carried) * (s.limiter ? 10 : 6) + 3 * (3 + carried + (s.implicit_mixing ? 2 : 0));
  fields += 4 + 2;  // the Laplacians, the temperature and room for a diagnostic
  if (s.moisture) fields += s.moisture->subgrid_points > 1 ? 8 : 6;
  if (!s.tracers.empty()) fields += 2;
  if (s.implicit_mixing) fields += 2;
  if (s.newton_iterations > 1) fields += 8;
  if (s.radiation == Radiation::gray) fields += 4;
  return fields + (has_terrain(s) ? 8 : 0) + (s.check_steady_state ? 10 : 0);
}

driver::Estimate estimate(const Settings& settings) {
  const Levels levels = make_levels(settings);
  const double columns = stored_columns(settings);
  constexpr int surface_fields = 60;
  const double numbers = fields_needed(settings) * (levels.cells() + 1.0) + surface_fields;

  constexpr double sound_speed = 347;  // at 300 K
  const double reach = sound_speed * driver::seconds(settings.dt);
  std::ostringstream remark;
  remark.precision(3);
  remark << "Courant number of sound: " << reach / node_spacing(settings) << " horizontal (explicit), "
         << reach / levels.faces()[1] << " vertical (implicit)";
  return {.points = static_cast<std::int64_t>(columns * levels.cells()),
          .bytes = columns * numbers * (settings.single_precision ? 4 : 8),
          .remark = remark.str()};
}

// Of a config that has passed its check, so nothing new is found in the copy.
Settings settings_of(driver::Config config) { return read_settings(layers_of(config)); }

}  // namespace

std::shared_ptr<driver::impl::Runnable> make_model(const Settings& settings, const Additions& additions) {
  if (settings.geometry == Geometry::column) return in_precision<ColumnGrid>(settings, additions);
  return has_terrain(settings) ? in_precision<TerrainGrid>(settings, additions)
                               : in_precision<ExtrudedGrid>(settings, additions);
}

}  // namespace impl

driver::Definition definition(const Extensions& extensions) {
  using namespace impl;
  const Additions& additions = additions_of(extensions);
  AddedNames names;
  for (const auto& condition : additions.initial_conditions)
    names.initial_conditions.push_back(condition.first);
  for (const auto& diagnostic : additions.diagnostics) names.variables.push_back(diagnostic.first);

  driver::Definition atmosphere = definition_of_input(names);
  atmosphere.make_float32 = [additions](const driver::Config& config) {
    Additions of_run = additions;
    of_run.config = std::make_shared<const driver::Config>(config);
    return make_model(settings_of(config), of_run);
  };
  atmosphere.make_float64 = atmosphere.make_float32;
  atmosphere.estimate = [](const driver::Config& config) { return estimate(settings_of(config)); };
  return atmosphere;
}

driver::Definition definition() { return definition(Extensions()); }

}  // namespace meltemi::atmosphere
