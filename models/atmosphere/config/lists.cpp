// The keys whose values are lists of mappings: tracers and ensemble.
#include <cmath>

#include <fmt/format.h>

#include <meltemi/models/atmosphere/config/ensemble.hpp>
#include <meltemi/models/atmosphere/config/parameter_table.hpp>
#include <meltemi/models/atmosphere/config/reading.hpp>
#include <meltemi/models/atmosphere/config/variables.hpp>
#include <meltemi/models/driver/text/strings.hpp>

namespace meltemi::atmosphere::impl {
namespace {

using namespace driver::impl;
namespace rules = driver::rules;

/// One mapping of such a list. What is wrong with it goes to the findings.
class Entry {
 public:
  Entry(std::string_view key, const Value& entry, std::string_view fields, Findings& findings)
      : key_(key), entry_(entry), findings_(findings) {
    const auto known = words(fields);
    if (entry.kind != Value::Kind::mapping) {
      reject("each entry is a mapping of " + one_of(known));
      return;
    }
    findings.check_fields(fmt::format("an entry of {}", key), entry, known);
    if (!has("name")) reject("name is missing");
  }

  [[nodiscard]] bool has(std::string_view field) const { return entry_.find(field) != nullptr; }
  [[nodiscard]] const Value& operator[](std::string_view field) const { return *entry_.find(field); }
  void reject(std::string_view why) const { findings_.error(key_, entry_, why); }

  /// Empty if it is absent or refused.
  [[nodiscard]] std::string text(std::string_view field, const Rule& rule) const {
    return has(field) ? conformed(field, (*this)[field], rule) : "";
  }
  [[nodiscard]] double number(std::string_view field, const Rule& rule, double fallback) const {
    return parse_number(text(field, rule)).value_or(fallback);
  }
  [[nodiscard]] std::string conformed(std::string_view field, const Value& value, const Rule& rule) const {
    return findings_.conformed(field, value, rule);
  }

 private:
  std::string_view key_;
  const Value& entry_;
  Findings& findings_;
};

bool is_short_name(const std::string& name) {
  const auto is_letter = [](char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); };
  return !name.empty() && name.size() <= 64 && is_letter(name[0]) && std::ranges::all_of(name, [&](char c) {
    return is_letter(c) || (c >= '0' && c <= '9') || c == '_';
  });
}

Tracer read_tracer(const Entry& entry, const Settings& settings) {
  Tracer tracer{entry.text("name", rules::text), entry.number("background", rules::number, 0)};
  tracer.peak = entry.number("peak", rules::number, tracer.background);
  tracer.sharp = entry.text("shape", rules::choice("bell cylinder")) == "cylinder";
  tracer.x = entry.number("x", rules::number, 0);
  tracer.y =
      entry.number("y", settings.geometry == Geometry::sphere ? rules::between(-90, 90) : rules::number, 0);
  tracer.z = entry.number("z", rules::number, 0);
  tracer.radius = entry.number("radius", rules::positive, tracer.radius);
  tracer.depth = entry.number("depth", rules::positive, tracer.depth);

  const bool bounded = entry.has("radius") || entry.has("depth");
  if (entry.has("peak") != bounded || (entry.has("shape") && !bounded))
    entry.reject("a patch needs a peak, and a radius or a depth");
  if ((entry.has("x") || entry.has("y")) && !entry.has("radius")) entry.reject("x and y need a radius");
  if (entry.has("z") && !entry.has("depth")) entry.reject("z needs a depth");
  if (entry.has("radius") && settings.geometry == Geometry::column)
    entry.reject("a column's patch has a depth only");
  return tracer;
}

std::vector<double> read_values(const Entry& entry, const Rule& rule, int members) {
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

}  // namespace

void read_tracers(LayeredConfig& config, Settings& settings) {
  std::vector<std::string> taken =
      words("time date lon lat x y z member node nv latitude longitude pressure_level");
  for (const auto& variable : all_variables()) taken.push_back(variable.short_name);
  for (const Value& value : config.value("tracers").as_list()) {
    const Entry entry("tracers", value, "name background peak shape x y z radius depth", config.findings());
    const Tracer tracer = read_tracer(entry, settings);
    if (tracer.name.empty()) continue;
    if (!is_short_name(tracer.name)) {
      entry.reject("a name has up to 64 letters, digits and underscores, and starts with a letter");
    } else if (std::ranges::find(taken, tracer.name) != taken.end()) {
      entry.reject("another variable is called " + tracer.name);
    }
    taken.push_back(tracer.name);
    settings.tracers.push_back(tracer);
  }
}

Settings with_ranges_filled(Settings settings) {
  for (Varied& varied : settings.varied) {
    if (std::ssize(varied.values) == settings.members) continue;
    const double from = varied.values.front(), to = varied.values.back();
    varied.values.resize(settings.members);
    for (int k = 0; k < settings.members; ++k)
      varied.values[k] = std::lerp(from, to, k / (settings.members - 1.0));
  }
  return settings;
}

void read_ensemble(LayeredConfig& config, Settings& settings) {
  const std::vector<Value> entries = config.value("ensemble").as_list();
  if (settings.geometry != Geometry::column) {
    if (config.integer("ensemble_size") > 1) config.reject("ensemble_size", "needs config: column");
    if (!entries.empty()) config.reject("ensemble", "needs config: column");
    return;
  }
  settings.members = config.integer("ensemble_size");
  if (settings.members > 1 && settings.newton_tolerance > 0)
    config.reject("use_newton_rtol", "would make the members of an ensemble depend on each other");
  const auto choices = variable_parameters(settings);
  std::vector<std::string> names;
  for (const VariableParameter& choice : choices) names.emplace_back(choice.name);
  for (const Value& value : entries) {
    const Entry entry("ensemble", value, "name values from to", config.findings());
    const std::string name = entry.text("name", rules::text);
    const auto choice = std::ranges::find(choices, name, &VariableParameter::name);
    if (name.empty() || !config.is_valid("ensemble_size")) continue;
    if (choice == choices.end()) {
      entry.reject("members can differ in " + one_of(names) + suggestion(name, names));
    } else if (std::ranges::find(settings.varied, name, &Varied::name) != settings.varied.end()) {
      entry.reject(name + " is listed twice");
    } else {
      settings.varied.push_back({name, std::string(choice->units), choice->member,
                                 read_values(entry, choice->rule, settings.members)});
      if (!choice->why_no_effect.empty()) config.findings().no_effect(name, choice->why_no_effect);
      if (name == "latitude") config.no_effect("latitude", "the ensemble gives each member its own");
    }
  }
}

}  // namespace meltemi::atmosphere::impl
