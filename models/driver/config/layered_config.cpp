#include <algorithm>
#include <map>

#include <fmt/format.h>

#include <meltemi/layouts/errors.hpp>
#include <meltemi/models/driver/config/layered_config.hpp>
#include <meltemi/models/driver/text/strings.hpp>
#include <meltemi/models/driver/text/text_file.hpp>
#include <meltemi/models/driver/time/period.hpp>

namespace meltemi::driver::impl {
namespace {

using Kind = Value::Kind;

void relocate(Value& value, const Origin& origin) {
  value.origin = origin;
  for (Value& item : value.items) relocate(item, origin);
}

void report_duplicate_keys(const Value& value, Findings& findings) {
  std::map<std::string_view, int> first_line;
  for (const Value& item : value.items) {
    report_duplicate_keys(item, findings);
    if (value.kind != Kind::mapping) continue;
    const auto [first, is_new] = first_line.emplace(item.name, item.origin.line);
    if (!is_new) findings.error(item.name, item, fmt::format("already set on line {}", first->second));
  }
}

Value conform_to_key(const Value& value, const Key& key) {
  const bool is_optional = key.default_value == "~";
  return value.kind == Kind::null && is_optional ? value : conform(value, key.rule);
}

}  // namespace

LayeredConfig::LayeredConfig(std::span<const Key> keys) {
  for (const Key& key : keys) {
    try {
      Value fallback = conform_to_key(parse_yaml(key.default_value, "default"), key);
      relocate(fallback, {"default", 0});
      entries_.push_back({key, std::move(fallback), std::nullopt, {}});
    } catch (const InputError& error) {
      throw InputError(
          fmt::format("the model gives {} the default {}: {}", key.name, key.default_value, error.what()));
    }
  }
}

LayeredConfig LayeredConfig::with_keys(std::span<const Key> keys) const {
  LayeredConfig result(keys);
  result.files_ = files_;
  result.findings_ = findings_;
  for (const Value& value : unknown_) result.add(value.name, value);
  return result;
}

void LayeredConfig::add_file(const std::filesystem::path& path) {
  files_.push_back(path);
  try {
    add_text(read_text_file(path), path.string());
  } catch (const InputError& error) {
    findings_.error(error.what());
  }
}

void LayeredConfig::add_text(std::string_view yaml, const std::string& source) {
  try {
    const Value root = parse_yaml(yaml, source);
    if (root.kind == Kind::null) throw InputError(source + ": holds no keys");
    if (root.kind != Kind::mapping) {
      throw InputError(to_string(root.origin) +
                       ": expected lines of the form \"key: value\", with a space after the colon");
    }
    report_duplicate_keys(root, findings_);
    for (const Value& item : root.items) add(item.name, item);
  } catch (const InputError& error) {
    findings_.error(error.what());
  }
}

void LayeredConfig::add_assignment(std::string_view assignment) {
  const std::string source = "--set " + excerpt(assignment);
  try {
    const auto equals = assignment.find('=');
    if (equals == std::string_view::npos) throw InputError(source + ": expected KEY=VALUE");
    Value value = parse_yaml(assignment.substr(equals + 1), source);
    relocate(value, {"--set", 0});
    report_duplicate_keys(value, findings_);
    add(trim(assignment.substr(0, equals)), value);
  } catch (const InputError& error) {
    findings_.error(error.what());
  }
}

void LayeredConfig::add(std::string_view key, const Value& value) {
  const Value* const inner = value.find("value");
  Value given = inner != nullptr ? *inner : value;
  given.name = key;
  const auto found = std::ranges::find(entries_, key, [](const Entry& entry) { return entry.key.name; });
  if (found == entries_.end()) {
    unknown_.push_back(std::move(given));
    return;
  }
  found->refusal.clear();
  try {
    Value conformed = conform_to_key(given, found->key);
    if (found->key.support == Support::not_built && to_yaml(conformed) != to_yaml(found->fallback)) {
      throw InputError(fmt::format("not built yet; only {} is accepted", found->key.default_value));
    }
    given = std::move(conformed);
  } catch (const InputError& error) {
    found->refusal = error.what();
  }
  found->given = std::move(given);
}

void LayeredConfig::check(bool unknown_keys_are_errors) {
  std::vector<std::string> names;
  names.reserve(entries_.size());
  for (const Entry& entry : entries_) names.emplace_back(entry.key.name);
  for (const Value& value : unknown_) findings_.unknown("key", value, names, unknown_keys_are_errors);
  for (const Entry& entry : entries_) {
    if (!entry.refusal.empty()) reject(entry.key.name, entry.refusal);
    if (entry.key.support == Support::no_effect) no_effect(entry.key.name, entry.key.why_no_effect);
  }
}

const LayeredConfig::Entry& LayeredConfig::entry(std::string_view key) const {
  const auto found = std::ranges::find(entries_, key, [](const Entry& entry) { return entry.key.name; });
  if (found == entries_.end()) throw std::logic_error(fmt::format("The table of keys lacks {}.", key));
  return *found;
}

bool LayeredConfig::is_set(std::string_view key) const { return entry(key).given.has_value(); }

bool LayeredConfig::is_valid(std::string_view key) const { return entry(key).refusal.empty(); }

const Value& LayeredConfig::value(std::string_view key) const {
  const Entry& found = entry(key);
  return found.given && found.refusal.empty() ? *found.given : found.fallback;
}

double LayeredConfig::real(std::string_view key) const {
  const auto number = parse_number(text(key));
  if (!number) throw std::logic_error(fmt::format("The key {} holds no number.", key));
  return *number;
}

Duration LayeredConfig::duration(std::string_view key) const { return parse_duration(text(key)); }

void LayeredConfig::reject(std::string_view key, std::string_view why) {
  Entry& found = entry(key);
  found.is_settled = true;
  findings_.error(key, found.given ? *found.given : found.fallback, why);
}

void LayeredConfig::no_effect(std::string_view key, std::string_view why) {
  entry(key).is_settled = true;
  if (is_set(key)) findings_.no_effect(key, why);
}

std::vector<Key> LayeredConfig::keys() const {
  std::vector<Key> table(entries_.size());
  std::ranges::transform(entries_, table.begin(), &Entry::key);
  return table;
}

void LayeredConfig::resolve(std::string_view key, Value value, std::string yaml) {
  Entry& found = entry(key);
  (found.given ? *found.given : found.fallback) = std::move(value);
  found.shown = std::move(yaml);
  found.is_settled = true;
}

std::string LayeredConfig::merged_yaml() const {
  std::string yaml;
  for (const Entry& entry : entries_) {
    const Key& key = entry.key;
    if (!entry.given && (key.support != Support::built || key.retired)) continue;
    const Value& merged = value(key.name);
    if (!entry.shown.empty()) {
      yaml += fmt::format("{}: {}\n", key.name, entry.shown);
    } else if (!merged.items.empty() && merged.items.front().kind == Kind::mapping) {
      yaml += fmt::format("{}:\n", key.name);
      for (const Value& item : merged.items) yaml += fmt::format("  - {}\n", to_yaml(item));
    } else {
      yaml += fmt::format("{}: {}\n", key.name, to_yaml(merged));
    }
  }
  return yaml;
}

}  // namespace meltemi::driver::impl
