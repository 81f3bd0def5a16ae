#include <map>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <meltemi/models/atmosphere/cases/from_checkpoint.hpp>
#include <meltemi/models/atmosphere/config/air.hpp>
#include <meltemi/models/atmosphere/config/climaatmos_keys.hpp>
#include <meltemi/models/atmosphere/config/parameter_reading.hpp>
#include <meltemi/models/atmosphere/diagnostics/variables.hpp>
#include <meltemi/models/atmosphere/domain/reading.hpp>
#include <meltemi/models/atmosphere/model/blueprint.hpp>
#include <meltemi/models/driver/text/strings.hpp>

namespace meltemi::atmosphere::impl {
namespace {

using Processes = std::vector<const Process*>;

Processes processes_of(driver::Config& config, const Catalog& catalog, const Settings& settings) {
  Processes on;
  for (const Process& process : catalog.processes) {
    const auto& [key, value] = process.when;
    if ((key.empty() || config.text(key) == value) && (!process.is_on || process.is_on(config, settings)))
      on.push_back(&process);
  }
  const auto has = [](Role role) {
    return [role](const Process* process) { return std::ranges::count(process->roles, role) > 0; };
  };
  std::stable_partition(std::ranges::find_if(on, has(Role::feels_ground)), on.end(), has(Role::sets_ground));
  return on;
}

/// For each name that only processes which are off declare, the reason why it has no effect.
template <class Declared>
std::map<std::string, std::string> idle_names(const Catalog& catalog, const Processes& on,
                                              std::vector<Declared> Process::* list) {
  std::map<std::string, std::vector<std::string>> owners;
  for (const Process& process : catalog.processes) {
    const auto& [key, value] = process.when;
    const bool is_chosen_by_name = !key.empty() && value != "true" && !process.is_on;
    for (const Declared& declared : process.*list)
      owners[std::string(declared.name)].push_back(
          is_chosen_by_name ? fmt::format("{} ({}: {})", process.name, key, value) : process.name);
  }
  for (const Process* process : on) {
    for (const Declared& declared : process->*list) owners.erase(std::string(declared.name));
  }
  std::map<std::string, std::string> reasons;
  for (const auto& [name, those] : owners) {
    reasons[name] = those.size() == 1 ? those.front() + " is off"
                                      : fmt::format("it needs {}", driver::impl::one_of(those));
  }
  return reasons;
}

void read_all_parameters(LayeredConfig& config, const Catalog& catalog, const Processes& on,
                         Settings& settings) {
  Parameters& parameters = settings.parameters = catalog.parameters;
  if (settings.scenario) {
    for (const auto& [name, value] : settings.scenario->parameters)
      parameters.entry(name).parameter.value = value;
  }
  read_parameters(config, settings.domain.members, parameters);
  for (const auto& [name, why] : idle_names(catalog, on, &Process::parameters)) {
    if (parameters.entry(name).can_vary) parameters.no_effect(name, why);
  }
  settings.constants = read_constants(config, parameters, settings.moisture);
  settings.domain.radius = settings.constants.planet_radius;
  if (settings.domain.is_sphere()) {
    parameters.no_effect({"latitude", "f_plane_coriolis_frequency"}, "the domain is a sphere");
  } else if (!settings.has(Role::feels_ground)) {
    parameters.no_effect("latitude", "there is neither radiation nor a surface flux");
  }
}

void read_species(LayeredConfig& config, const Processes& on, Settings& settings, Start& start) {
  std::vector<std::string> taken;
  for (const Output& output : core_variables()) taken.push_back(output.variable.short_name);
  for (const Process* process : on) {
    for (const Output& output : outputs_of(*process)) {
      const std::string& name = output.variable.short_name;
      if (std::ranges::count(taken, name) > 0)
        config.findings().error(
            fmt::format("There is a variable {} already, and {} has another.", name, process->name));
      taken.push_back(name);
    }
  }
  start.tracers = read_tracers(config, settings.domain, taken);
  for (const TracerPatch& tracer : start.tracers) {
    settings.species.push_back({.variable = {tracer.name, "Mixing ratio of " + tracer.name, "", "1"},
                                .can_be_negative = std::min(tracer.background, tracer.peak) < 0});
    for (const Parameters::Entry& entry : settings.parameters.entries) {
      if (!entry.varied.empty() && entry.parameter.name == tracer.name)
        config.reject("tracers", "a coordinate of the ensemble is called " + tracer.name);
    }
  }
  for (const Process* process : on) std::ranges::copy(process->species, std::back_inserter(settings.species));
}

}  // namespace

Blueprint read_blueprint(driver::Config& config, const std::shared_ptr<const Catalog>& catalog) {
  LayeredConfig& layers = layers_of(config);
  translate_keys_of_2024(layers);
  Settings settings;
  settings.scenario = read_scenario(config, catalog->cases);
  layers.check(config.flag("strict_config"));  // The values that those two have set.
  settings.domain = read_domain(layers);
  settings.moisture = read_moisture(layers);
  settings.t_start = config.duration("t_start");
  if (config.text("dt") != "auto") settings.dt = config.duration("dt");

  const Processes on = processes_of(config, *catalog, settings);
  for (const Process* process : on) std::ranges::copy(process->roles, std::back_inserter(settings.roles));
  for (const auto& [key, why] : idle_names(*catalog, on, &Process::keys)) config.no_effect(key, why);
  read_all_parameters(layers, *catalog, on, settings);
  check_domain(layers, settings.domain);
  Start start = read_start(config, catalog->cases, settings);
  read_species(layers, on, settings, start);
  if (has_checkpoint(config)) check_checkpoint(config, settings);
  const Numerics numerics = read_numerics(layers, settings);
  for (const Process* process : on) {
    if (process->check) process->check(config, settings);
  }
  if (std::ranges::count(settings.roles, Role::mixes_vertically) > 1) {
    for (const Process* process : on) {
      if (std::ranges::count(process->roles, Role::mixes_vertically) > 0 && !process->when.key.empty())
        config.reject(process->when.key, "mixes vertically, and so does another scheme; choose one");
    }
  }
  note_idle_parameters(layers, settings.parameters);
  return {catalog, config, settings, numerics, start, on};
}

std::vector<Output> Blueprint::variables() const {
  std::vector<Output> all = core_variables();
  for (const Species& species : settings.species) all.push_back({species.variable, On::centers});
  for (const Process* process : processes) std::ranges::copy(process->variables, std::back_inserter(all));
  add_derived_variables(all);
  std::erase_if(all, [&](const Output& output) { return output.needs_water && !settings.moisture; });
  return all;
}

bool Blueprint::has_pressure_levels() const {
  return std::ranges::any_of(layers_of(config).value("diagnostics").as_list(), [](const auto& entry) {
    return entry.find("pressure_coordinates") != nullptr || entry.find("pressure_levels") != nullptr;
  });
}

}  // namespace meltemi::atmosphere::impl
