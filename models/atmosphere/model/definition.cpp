#include <cmath>

#include <meltemi/models/atmosphere/config/parameter_reading.hpp>
#include <meltemi/models/atmosphere/model/definition.hpp>
#include <meltemi/models/atmosphere/model/estimate.hpp>
#include <meltemi/models/atmosphere/model/reference_page.hpp>
#include <meltemi/models/atmosphere/stepping/step_limit.hpp>
#include <meltemi/models/driver/checkpoints/stored_grid.hpp>

namespace meltemi::atmosphere::impl {
namespace {

std::vector<driver::Variable> variables_in(const std::vector<Output>& outputs) {
  std::vector<driver::Variable> variables(outputs.size());
  std::ranges::transform(outputs, variables.begin(), &Output::variable);
  return variables;
}

driver::DefaultSet default_set(const Catalog& catalog) {
  driver::DefaultSet set{.extremes = {"ts"}, .snapshots = {"orog"}};
  for (const Output& output : catalog.variables) {
    if (output.written != Written::on_request) set.averages.push_back(output.variable.short_name);
    if (output.written == Written::averaged_often) set.sampled_hourly.push_back(output.variable.short_name);
  }
  return set;
}

Blueprint check_input(const std::shared_ptr<const Catalog>& catalog, driver::Config& config,
                      driver::Plan& plan) {
  Blueprint blueprint = read_blueprint(config, catalog);
  plan.variables = variables_in(blueprint.variables());
  plan.parameters = to_toml(blueprint.settings.parameters);
  plan.has_pressure = true;
  if (!blueprint.settings.domain.has_terrain()) plan.only_on_request = {"orog"};
  return blueprint;
}

StepConditions step_conditions(const Blueprint& blueprint) {
  StepConditions conditions;
  for (const Process* process : blueprint.processes) {
    if (process->damping)
      std::ranges::copy(process->damping(blueprint.config, blueprint.settings),
                        std::back_inserter(conditions.damping));
  }
  if (blueprint.start.chosen->is_analytic || blueprint.start.read) return conditions;
  const Profile profile = blueprint.start.chosen->make(blueprint.config, blueprint.settings);
  const std::vector<double> heights = blueprint.settings.domain.levels().centers();
  // Whether the values are sound is found when the state is made.
  if (const double T = profile(0, 0, heights.front()).temperature; T > 0) conditions.temperature = T;
  for (const double z : heights) {
    const InitialAir air = profile(0, 0, z);
    conditions.wind = std::max(conditions.wind, std::hypot(air.eastward_wind, air.northward_wind));
  }
  return conditions;
}

/// The files that gave the ground may be read differently by now, so a continued run takes it from its
/// checkpoint.
Blueprint with_stored_ground(Blueprint blueprint) {
  const std::filesystem::path checkpoint = restart_file_of(blueprint.config);
  Domain& domain = blueprint.settings.domain;
  domain.terrain.checkpoint = checkpoint.string();
  if (!checkpoint.empty() && blueprint.start.chosen->sets_ground) {
    const auto faces = driver::impl::stored_faces(checkpoint, Communicator::world(), domain.z_elem + 1);
    if (faces) domain.flat_ground = faces->front();
  }
  return blueprint;
}

}  // namespace

driver::Definition definition_of_input(const std::shared_ptr<const Catalog>& catalog) {
  return {
      .name = "atmosphere",
      .keys = catalog->keys,
      .variables = variables_in(catalog->variables),
      .default_set = default_set(*catalog),
      .check = [catalog](driver::Config& config, driver::Plan& plan) { check_input(catalog, config, plan); },
      .notes = describe(*catalog)};
}

driver::Definition definition_of(const std::shared_ptr<const Catalog>& catalog) {
  driver::Definition atmosphere = definition_of_input(catalog);
  atmosphere.keys.push_back(driver::key("dt", "auto", driver::rules::step, "Length of a step"));
  atmosphere.check = [catalog](driver::Config& config, driver::Plan& plan) {
    const Blueprint blueprint = check_input(catalog, config, plan);
    if (layers_of(config).findings().has_errors()) return;
    plan_steps(config, plan, blueprint.settings, blueprint.numerics, step_conditions(blueprint));
  };
  // The config has passed its check by then, so nothing new is found in these copies.
  atmosphere.estimate = [catalog](driver::Config config) {
    return estimate(read_blueprint(config, catalog));
  };
  atmosphere.make_float32 = [catalog](driver::Config config) {
    return make_model(with_stored_ground(read_blueprint(config, catalog)));
  };
  atmosphere.make_float64 = atmosphere.make_float32;
  return atmosphere;
}

}  // namespace meltemi::atmosphere::impl
