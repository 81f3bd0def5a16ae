#pragma once

#include <string_view>

#include <meltemi/models/driver/config/key.hpp>

/// Rows for a table that has to account for each of ClimaAtmos's keys.
namespace meltemi::driver::impl::key_rows {

using namespace rules;
using Text = std::string_view;

inline constexpr Rule anything{};
inline constexpr Rule fraction = between(0, 1);
inline constexpr Rule period = period_rule;
inline constexpr Rule list = list_rule;
inline constexpr Rule files = files_rule;

constexpr Rule partly_built(Text choices, Text unbuilt, Text aliases = {}) {
  return {.type = Rule::Type::choice, .choices = choices, .unbuilt = unbuilt, .aliases = aliases};
}

constexpr Key built(Text key, Text fallback, Text key_class, Rule rule, Text meaning) {
  return {key, fallback, key_class, Support::built, rule, meaning};
}
constexpr Key inert(Text key, Text fallback, Text key_class, Rule rule, Text meaning, Text why) {
  return {key, fallback, key_class, Support::no_effect, rule, meaning, why};
}
constexpr Key unbuilt(Text key, Text fallback, Text key_class, Rule rule, Text meaning) {
  return {key, fallback, key_class, Support::not_built, rule, meaning};
}
/// A key of class C.
constexpr Key package(Text key, Text fallback, Rule rule, Text meaning) {
  return unbuilt(key, fallback, "C", rule, meaning);
}
/// A key that only the format of 2024 has.
constexpr Key of_2024(Key key) {
  key.retired = true;
  return key;
}

}  // namespace meltemi::driver::impl::key_rows
