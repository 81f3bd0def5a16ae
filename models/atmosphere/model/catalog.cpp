#include <map>

#include <meltemi/models/atmosphere/cases/start.hpp>
#include <meltemi/models/atmosphere/config/air.hpp>
#include <meltemi/models/atmosphere/config/climaatmos_keys.hpp>
#include <meltemi/models/atmosphere/config/parameter_reading.hpp>
#include <meltemi/models/atmosphere/diagnostics/variables.hpp>
#include <meltemi/models/atmosphere/domain/reading.hpp>
#include <meltemi/models/atmosphere/model/catalog.hpp>
#include <meltemi/models/atmosphere/stepping/numerics.hpp>
#include <meltemi/models/driver/text/strings.hpp>

namespace meltemi::atmosphere::impl {
namespace {

template <class T>
void append(std::vector<T>& list, const std::vector<T>& more) {
  list.insert(list.end(), more.begin(), more.end());
}

}  // namespace

std::vector<Output> outputs_of(const Process& process) {
  std::vector<Output> all = process.variables;
  for (const Species& species : process.species) all.push_back({species.variable, On::centers});
  return all;
}

Catalog::Catalog(const std::vector<Process>& added_processes, const std::vector<Case>& added_cases)
    : processes(bundled_processes()), cases(bundled_cases()) {
  append(processes, added_processes);
  for (const Case& added : added_cases) {
    if (std::ranges::count(cases, added.name, &Case::name) > 0)
      throw InputError("There is an initial condition " + added.name + " already.");
    cases.push_back(added);
  }
  gather_keys();
  gather_variables();
  gather_parameters();
}

void Catalog::gather_keys() {
  for (const auto& table : {domain_keys(), numerics_keys(), start_keys(), moisture_keys(), parameter_keys()})
    append(keys, table);
  const std::ptrdiff_t of_core = std::ssize(keys);
  const auto add = [&](const driver::Key& key) {
    const auto earlier = std::ranges::find(keys, key.name, &driver::Key::name);
    if (earlier == keys.end()) return keys.push_back(key);
    if (earlier - keys.begin() < of_core || earlier->default_value != key.default_value)
      throw InputError("There is a key " + std::string(key.name) + " already.");
  };
  for (const Case& each : cases) std::ranges::for_each(each.keys, add);
  for (const Process& process : processes) {
    std::ranges::for_each(process.switches, add);
    std::ranges::for_each(process.keys, add);
  }
  // A process may build what ClimaAtmos has and the table refuses.
  for (const driver::Key& key : climaatmos_keys()) {
    if (std::ranges::count(keys, key.name, &driver::Key::name) == 0) keys.push_back(key);
  }
  for (const Case& each : cases) add_choice({"initial_condition", each.name});
  for (const Process& process : processes) {
    if (!process.when.key.empty()) add_choice(process.when);
  }
}

void Catalog::add_choice(const Choice& choice) {
  const auto key = std::ranges::find(keys, choice.key, &driver::Key::name);
  if (key == keys.end() || key->support != driver::impl::Support::built)
    throw InputError("A process depends on the key " + choice.key + ". List it among its switches.");
  auto& rule = key->rule;
  if (rule.type == driver::impl::Rule::Type::flag && choice.value != "true" && choice.value != "false")
    throw InputError("The key " + choice.key + " is true or false, and never " + choice.value + ".");
  if (rule.type != driver::impl::Rule::Type::choice || choice.value.empty() ||
      std::ranges::count(driver::impl::words(rule.choices), choice.value) > 0)
    return;
  rule.choices =
      choices_.emplace_back(std::string(rule.choices) + (rule.choices.empty() ? "" : " ") + choice.value);
}

void Catalog::gather_variables() {
  variables = core_variables();
  const auto of_core = std::ssize(variables);
  for (const Process& process : processes) {
    for (const Output& output : outputs_of(process)) {
      const std::string& name = output.variable.short_name;
      const auto earlier = std::ranges::find_if(
          variables, [&](const Output& each) { return each.variable.short_name == name; });
      if (earlier - variables.begin() < of_core)
        throw InputError("There is a variable " + name + " already.");
      if (earlier == variables.end()) variables.push_back(output);
    }
  }
  add_derived_variables(variables);
}

void Catalog::gather_parameters() {
  auto& entries = parameters.entries;
  for (const Parameter& constant : constants_as_parameters())
    entries.push_back({.parameter = constant, .can_vary = false});
  entries.push_back(
      {{"f_plane_coriolis_frequency", 0, driver::rules::number, "s-1", "Coriolis parameter off the sphere"}});
  entries.push_back(
      {.parameter = {"latitude", 0, driver::rules::between(-90, 90), "degrees_north", ""}, .is_key = true});
  for (const Process& process : processes) {
    for (const Parameter& parameter : process.parameters) {
      const auto earlier = std::ranges::find_if(
          entries, [&](const auto& entry) { return entry.parameter.name == parameter.name; });
      if (earlier == entries.end()) {
        entries.push_back({parameter});
      } else if (earlier->parameter.value != parameter.value) {
        throw InputError("There is a parameter " + parameter.name + " already, with another default.");
      }
    }
  }
}

}  // namespace meltemi::atmosphere::impl
