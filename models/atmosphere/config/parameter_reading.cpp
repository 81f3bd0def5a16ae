#include <fmt/format.h>

#include <meltemi/models/atmosphere/config/list_entry.hpp>
#include <meltemi/models/atmosphere/config/parameter_reading.hpp>
#include <meltemi/models/driver/config/parameter_files.hpp>

namespace meltemi::atmosphere::impl {
namespace {

using driver::impl::parse_number, driver::impl::Rule, driver::impl::Value;

std::vector<std::string> names_where(const Parameters& parameters, bool (*holds)(const Parameters::Entry&)) {
  std::vector<std::string> names;
  for (const Parameters::Entry& entry : parameters.entries) {
    if (holds(entry)) names.push_back(entry.parameter.name);
  }
  return names;
}

void read_files(LayeredConfig& config, Parameters& parameters) {
  const auto names = names_where(parameters, [](const Parameters::Entry& entry) { return !entry.is_key; });
  for (const Value& given : read_parameter_files(config, "toml")) {
    if (std::ranges::count(names, given.name) == 0) {
      config.findings().unknown("parameter", given, names, config.flag("strict_params"));
      continue;
    }
    Parameters::Entry& entry = parameters.entry(given.name);
    entry.is_given = true;
    if (const auto value = parse_number(config.findings().conformed(given.name, given, entry.parameter.rule)))
      entry.parameter.value = *value;
  }
}

std::vector<double> read_values(const ListEntry& entry, const Rule& rule, int members) {
  std::vector<double> values;
  if (entry.has("values") && !entry.has("from") && !entry.has("to")) {
    for (const Value& value : entry["values"].as_list())
      values.push_back(parse_number(entry.conformed("values", value, rule)).value_or(0));
    if (std::ssize(values) != members)
      entry.reject(fmt::format("has {} values, and ensemble_size is {}", values.size(), members));
  } else if (entry.has("from") && entry.has("to") && !entry.has("values")) {
    values = {entry.number("from", rule, 0), entry.number("to", rule, 0)};
    if (members == 1) entry.reject("from and to need an ensemble_size of 2 or more");
  } else {
    entry.reject("give either values, or from and to");
  }
  return values;
}

void read_ensemble(LayeredConfig& config, int members, Parameters& parameters) {
  const auto names = names_where(parameters, [](const Parameters::Entry& entry) { return entry.can_vary; });
  for (const Value& value : config.value("ensemble").as_list()) {
    const ListEntry entry("ensemble", value, "name values from to", config.findings());
    const std::string name = entry.text("name", driver::rules::text);
    if (name.empty() || !config.is_valid("ensemble_size")) continue;
    if (std::ranges::count(names, name) == 0) {
      entry.reject(
          "members can differ in the latitude and in the parameters of processes, which the command `keys` "
          "lists" +
          driver::impl::suggestion(name, names));
    } else if (parameters.varies(name)) {
      entry.reject(name + " is listed twice");
    } else {
      Parameters::Entry& varied = parameters.entry(name);
      varied.varied = read_values(entry, varied.parameter.rule, members);
      varied.is_given = true;
      if (varied.is_key) config.no_effect(name, "the ensemble gives each member its own");
    }
  }
}

}  // namespace

std::vector<driver::Key> parameter_keys() {
  using namespace driver::impl::key_rows;
  // clang-format off
  return {
    built("toml", "[]", "A", files, "Files that override physical constants"),
    built("strict_params", "true", "A", flag, "Refuse an unknown name in those files"),
    built("ensemble", "[]", "A", list, "What differs between the members of an ensemble"),
  };
  // clang-format on
}

void read_parameters(LayeredConfig& config, int members, Parameters& parameters) {
  read_files(config, parameters);
  for (Parameters::Entry& entry : parameters.entries) {
    if (entry.is_key) entry.parameter.value = config.real(entry.parameter.name);
  }
  if (config.text("config") == "column") {
    read_ensemble(config, members, parameters);
  } else if (!config.value("ensemble").as_list().empty()) {
    config.reject("ensemble", "needs config: column");
  }
}

void note_idle_parameters(LayeredConfig& config, const Parameters& parameters) {
  for (const Parameters::Entry& entry : parameters.entries) {
    if (entry.why_no_effect.empty()) continue;
    if (entry.is_given) {
      config.findings().no_effect(entry.parameter.name, entry.why_no_effect);
    } else if (entry.is_key) {
      config.no_effect(entry.parameter.name, entry.why_no_effect);
    }
  }
}

std::string to_toml(const Parameters& parameters) {
  std::string toml;
  for (const Parameters::Entry& entry : parameters.entries) {
    if (!entry.is_key)
      toml += fmt::format("{}[{}]\nvalue = {}\n", toml.empty() ? "" : "\n", entry.parameter.name,
                          entry.parameter.value);
  }
  return toml;
}

}  // namespace meltemi::atmosphere::impl
