#include <meltemi/models/atmosphere/atmosphere.hpp>
#include <meltemi/models/atmosphere/config/definition.hpp>
#include <meltemi/models/atmosphere/config/ensemble.hpp>
#include <meltemi/models/atmosphere/config/estimate.hpp>
#include <meltemi/models/atmosphere/config/sounding.hpp>
#include <meltemi/models/atmosphere/config/stepping.hpp>
#include <meltemi/models/atmosphere/model.hpp>
#include <meltemi/models/atmosphere/output/diagnostics.hpp>
#include <meltemi/models/atmosphere/output/steady_state.hpp>
#include <meltemi/models/driver/checkpoints/stored_grid.hpp>

namespace meltemi::atmosphere {
namespace impl {
namespace {

template <class Grid>
void add_budgets(driver::Model& model, const std::shared_ptr<Simulation<Grid>>& simulation,
                 const Additions& additions) {
  const Settings& settings = simulation->settings();
  // A user's tendency and relaxation are not accounted for.
  const bool closed = additions.tendencies.empty();
  const auto within = [](bool conserved, double epsilons) {
    return conserved ? std::optional(epsilons) : std::nullopt;
  };
  const auto mass_limit = within(closed, 250);
  model.budget("mass", [simulation] { return simulation->mass_budget(); }, mass_limit);
  model.budget(
      "energy", [simulation] { return simulation->energy_budget(); },
      within(closed && settings.radiation != Radiation::held_suarez, 100),
      [simulation] { return simulation->energy_magnitude(); });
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
  // Checkpoints of format 1 lack the heating and the remainders.
  model.hold(physics.radiation.heating, [fluxes = physics.radiation] { set_heating_from_fluxes(fluxes); });
  const std::array accounts{physics.accounts.energy, physics.accounts.water, physics.accounts.ocean_heat};
  for (const Account<Grid>& account : accounts) {
    model.hold(account.total);
    model.hold(account.remainder, [] {});
  }
  model.hold(
      "elapsed microseconds", [simulation] { return static_cast<double>(simulation->elapsed().count()); },
      [simulation](double count) { simulation->set_elapsed(driver::Duration(std::llround(count))); });
  model.after_restore([simulation] { simulation->resume(); });
}

std::string in_words(const Divisions& divisions) {
  if (divisions.steps == 0) return "the flow outran no step";
  return "the flow outran " + std::to_string(divisions.steps) + " of the steps, which were taken in up to " +
         std::to_string(divisions.most_parts) + " parts";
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
  if (settings.stepper == Stepper::forward_backward)
    model.check("ForwardBackward",
                [simulation] { return driver::Verdict{true, in_words(simulation->divisions())}; });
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

// Of a config that has passed its check, so nothing new is found in the copy.
Settings settings_of(driver::Config config) { return read_settings(layers_of(config)); }

/// The files that gave the ground may be read differently by now, so a continued run takes it from its
/// checkpoint.
Settings with_stored_ground(Settings settings, const std::filesystem::path& checkpoint) {
  settings.terrain.checkpoint = checkpoint.string();
  if (!checkpoint.empty() && settings.initial_condition == InitialCondition::sounding) {
    const auto faces = driver::impl::stored_faces(checkpoint, Communicator::world(), settings.z_elem + 1);
    if (faces) settings.flat_ground = faces->front();
  }
  return settings;
}

TypicalAir typical_air(const Settings& settings, const Levels& levels, const Additions& additions,
                       const driver::Config& config) {
  TypicalAir typical;
  const auto sample = [&](const auto& air_at) {
    const std::vector<double> heights = levels.centers();
    // Whether the values are sound is found when the state is made.
    if (const double T = air_at(heights.front()).temperature; T > 0) typical.temperature = T;
    for (const double z : heights) {
      const auto air = air_at(z);
      typical.wind = std::max(typical.wind, std::hypot(air.eastward_wind, air.northward_wind));
    }
  };
  if (settings.initial_condition == InitialCondition::sounding) {
    const Sounding sounding(settings.initial_source, settings.parameters);
    sample([&](double z) { return sounding.at(z); });
  } else if (settings.initial_condition == InitialCondition::users) {
    sample([&](double z) {
      return additions.initial_conditions.at(settings.initial_source)({0, 0, z, config});
    });
  }
  return typical;
}

}  // namespace

std::shared_ptr<driver::impl::Runnable> make_model(const Settings& settings, const Additions& additions) {
  const Settings filled = with_ranges_filled(settings);
  if (filled.geometry == Geometry::column) return in_precision<ColumnGrid>(filled, additions);
  return has_terrain(filled) ? in_precision<TerrainGrid>(filled, additions)
                             : in_precision<ExtrudedGrid>(filled, additions);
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
  atmosphere.keys.push_back(driver::key("dt", "auto", driver::rules::step, "Length of a step"));
  atmosphere.check = [additions, check_input = atmosphere.check](driver::Config& config, driver::Plan& plan) {
    check_input(config, plan);
    if (layers_of(config).findings().has_errors()) return;
    const Settings settings = settings_of(config);
    const Levels levels = make_levels(settings);
    plan_steps(
        config, plan, settings,
        {levels.faces(), typical_air(settings, levels, additions, config), !additions.tendencies.empty()});
  };
  atmosphere.make_float32 = [additions](driver::Config config) {
    Additions of_run = additions;
    of_run.config = std::make_shared<const driver::Config>(config);
    return make_model(with_stored_ground(settings_of(config), restart_file_of(config)), of_run);
  };
  atmosphere.make_float64 = atmosphere.make_float32;
  atmosphere.estimate = [added = names.variables](const driver::Config& config) {
    const Settings settings = settings_of(config);
    driver::Estimate needs = estimate(settings, make_levels(settings).faces()[1] - settings.flat_ground);
    for (const driver::Variable& variable : added) needs.at_all_points.push_back(variable.short_name);
    return needs;
  };
  return atmosphere;
}

driver::Definition definition() { return definition(Extensions()); }

}  // namespace meltemi::atmosphere
