#include <meltemi/core/reductions/reduce.hpp>
#include <meltemi/models/atmosphere/diagnostics/diagnostics.hpp>
#include <meltemi/models/atmosphere/model/atmosphere.hpp>
#include <meltemi/models/atmosphere/model/definition.hpp>

// The atmosphere as the driver sees it.
namespace meltemi::atmosphere::impl {
namespace {

template <class Grid>
double total_of(const Account<Grid>& account) {
  return account.total.empty() ? 0 : integral(account.total) + integral(account.remainder);
}

/// Global totals, less what sources and boundaries have added since the start.
template <class Grid>
void add_budgets(driver::Model& model, const Equations<Grid>& equations) {
  const State<Grid>& y = equations.state();
  const Hooks<Grid>& hooks = equations.physics().hooks();
  const Slots<Grid>& slots = equations.physics().slots();
  const auto within = [](bool is_conserved, double epsilons) {
    return is_conserved ? std::optional(epsilons) : std::nullopt;
  };
  const auto mass_limit = within(hooks.conserved.mass, 250);
  model.budget("mass", [&] { return integral(y.rho) - total_of(slots.water_received); }, mass_limit);
  // The energy's zero is arbitrary, so its total says nothing of its rounding.
  model.budget(
      "energy", [&] { return integral(y.energy) - total_of(slots.energy_received); },
      within(hooks.conserved.energy, 100), [&] { return integral(abs(y.energy)); });
  if (!y.water.empty())
    model.budget(
        "water", [&] { return integral(y.water) - total_of(slots.water_received); }, mass_limit,
        [&] { return integral(y.water); });
  for (const auto& falling : hooks.falling) {
    model.budget(
        equations.settings().species[falling.species].variable.short_name,
        [&] { return integral(y.tracers[falling.species]) + total_of(falling.fallen); },
        within(hooks.conserved.species, 250));
  }
}

/// All else that a step needs follows from these and the state.
template <class Grid>
void add_held(driver::Model& model, Atmosphere<Grid>& atmosphere) {
  for (const auto& held : atmosphere.equations().physics().hooks().held)
    std::visit([&](const auto& field) { model.hold(field, held.if_absent); }, held.field);
  const auto hold_time = [&](const char* name, driver::Duration& time,
                             const std::function<void()>& if_absent) {
    model.hold(
        name, [&time] { return static_cast<double>(time.count()); },
        [&time](double count) { time = driver::Duration(std::llround(count)); }, if_absent);
  };
  hold_time("elapsed microseconds", atmosphere.elapsed, {});
  hold_time("start in microseconds", atmosphere.start, [] {});  // Without it, the config's t_start holds.
  model.after_restore([&atmosphere] { atmosphere.resume(); });
}

void add_member_coordinates(driver::Model& model, const Settings& settings) {
  const int members = settings.domain.members;
  for (const Parameters::Entry& entry : settings.parameters.entries) {
    if (entry.varied.empty() || members == 1) continue;
    std::vector<double> values(members);
    for (int k = 0; k < members; ++k) values[k] = entry.of_member(k, members);
    const std::string& name = entry.parameter.name;
    model.member_coordinate({name, name, name == "latitude" ? "latitude" : "", entry.parameter.units},
                            values);
  }
}

std::string in_words(const Divisions& divisions) {
  if (divisions.steps == 0) return "the flow outran no step";
  return "the flow outran " + std::to_string(divisions.steps) + " of the steps, which were taken in up to " +
         std::to_string(divisions.most_parts) + " parts";
}

template <class Grid>
driver::Model model_on(const Blueprint& blueprint) {
  // The step owns it, and so it outlives the model's other functions.
  const auto atmosphere = std::make_shared<Atmosphere<Grid>>(Context(), blueprint);
  driver::Model model(atmosphere->state(), [atmosphere](double /*t*/, double /*dt*/) { atmosphere->step(); });
  const Equations<Grid>& equations = atmosphere->equations();
  const auto profiles = add_profile_outputs(model, equations, blueprint.has_pressure_levels());
  add_surface_outputs(model, equations, blueprint.has_pressure_levels());
  add_derived_outputs(model, equations, profiles);
  add_member_coordinates(model, blueprint.settings);
  add_budgets(model, equations);
  add_held(model, *atmosphere);
  if (blueprint.numerics.stepper == Stepper::forward_backward)
    model.check("ForwardBackward",
                [atmosphere] { return driver::Verdict{true, in_words(atmosphere->divisions())}; });
  for (const auto& check : equations.physics().hooks().checks)
    model.check(check.first, [&] { return check.second(equations.present()); });
  return model;
}

template <template <class> class Grid>
driver::Model in_precision(const Blueprint& blueprint) {
  return blueprint.settings.domain.single_precision ? model_on<Grid<float>>(blueprint)
                                                    : model_on<Grid<double>>(blueprint);
}

}  // namespace

std::shared_ptr<driver::impl::Runnable> make_model(const Blueprint& blueprint) {
  const Domain& domain = blueprint.settings.domain;
  if (domain.is_column()) return in_precision<ColumnGrid>(blueprint);
  return domain.has_terrain() ? in_precision<TerrainGrid>(blueprint) : in_precision<ExtrudedGrid>(blueprint);
}

}  // namespace meltemi::atmosphere::impl
