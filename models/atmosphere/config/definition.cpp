#include <algorithm>

#include <meltemi/layouts/errors.hpp>
#include <meltemi/models/atmosphere/config/definition.hpp>
#include <meltemi/models/atmosphere/config/keys.hpp>
#include <meltemi/models/atmosphere/config/parameter_table.hpp>
#include <meltemi/models/atmosphere/config/variables.hpp>
#include <meltemi/models/driver/text/strings.hpp>

namespace meltemi::atmosphere::impl {
namespace {

constexpr const char* classes = R"(### Classes

The class of a key is A for the dynamical core, grid, time and output; B for simple physics; C for large
physics packages; N for what is specific to ClimaAtmos's Julia code; and N* for its other linear solvers.
)";

constexpr const char* availability = R"(
The variables of shortwave and longwave fluxes need `rad: gray`, those of water `microphysics_model: 0M`, and those of
the ocean `prognostic_surface: SlabOceanSST`. Linear theory needs `check_steady_state`.
Each tracer is a variable too.
)";

bool lists(const std::vector<driver::Variable>& variables, const std::string& name) {
  return std::ranges::find(variables, name, &driver::Variable::short_name) != variables.end();
}

/// Gives the text that the key then refers to.
std::shared_ptr<const std::string> add_choices(driver::Key& key, const std::vector<std::string>& names) {
  const auto known = driver::impl::words(key.rule.choices);
  const auto choices = std::make_shared<std::string>(key.rule.choices);
  for (const std::string& name : names) {
    if (std::ranges::find(known, name) != known.end())
      throw InputError("There is an initial condition " + name + " already.");
    *choices += " " + name;
  }
  if (!names.empty()) key.rule.choices = *choices;
  return choices;
}

}  // namespace

driver::Definition definition_of_input(const AddedNames& added) {
  driver::Definition definition{
      .name = "atmosphere",
      .keys = {keys().begin(), keys().end()},
      .variables = all_variables(),
      .default_set = default_set(),
      .notes = classes + ("\n### Parameters\n\n" + describe_parameters()) + availability};
  for (const driver::Variable& variable : added.variables) {
    if (lists(definition.variables, variable.short_name))
      throw InputError("There is a variable " + variable.short_name + " already.");
    definition.variables.push_back(variable);
  }
  const auto choices = add_choices(
      *std::ranges::find(definition.keys, "initial_condition", &driver::Key::name), added.initial_conditions);
  definition.check = [added, kept_alive = choices](driver::Config& config, driver::Plan& plan) {
    const Settings settings = read_settings(layers_of(config));
    plan.variables = variables(settings);
    plan.parameters = to_toml(settings.parameters);
    plan.has_pressure = true;
    if (!has_terrain(settings)) plan.only_on_request = {"orog"};
    for (const Varied& varied : settings.varied) {
      if (std::ranges::count(settings.tracers, varied.name, &Tracer::name) > 0)
        config.reject("tracers", "a coordinate of the ensemble is called " + varied.name);
    }
    for (const driver::Variable& variable : added.variables) {
      if (lists(plan.variables, variable.short_name))
        config.reject("tracers", "another variable is called " + variable.short_name);
      plan.variables.push_back(variable);
    }
  };
  return definition;
}

}  // namespace meltemi::atmosphere::impl
