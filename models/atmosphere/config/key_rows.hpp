#pragma once

#include <string_view>

#include <meltemi/models/driver/config/key.hpp>

/// The vocabulary of the tables of keys and parameters.
namespace meltemi::atmosphere::impl::key_rows {

using Text = std::string_view;
using driver::Key;
using driver::Rule;
using driver::Support;

inline constexpr Rule anything{};
inline constexpr Rule flag{.type = Rule::Type::flag};
inline constexpr Rule number{.type = Rule::Type::real};
inline constexpr Rule positive{.type = Rule::Type::real, .least = 0, .above_least = true};
inline constexpr Rule non_negative{.type = Rule::Type::real, .least = 0};
inline constexpr Rule fraction{.type = Rule::Type::real, .least = 0, .most = 1};
inline constexpr Rule name{.type = Rule::Type::text};
inline constexpr Rule instant{.type = Rule::Type::duration};
inline constexpr Rule interval{.type = Rule::Type::duration, .above_least = true};
inline constexpr Rule period{.type = Rule::Type::period};
inline constexpr Rule date{.type = Rule::Type::date};
inline constexpr Rule list{.type = Rule::Type::list};

constexpr Rule whole(double least, double most = 1e9) {
  return {.type = Rule::Type::integer, .least = least, .most = most};
}
constexpr Rule choice(Text choices, Text unbuilt = {}, Text aliases = {}) {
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

}  // namespace meltemi::atmosphere::impl::key_rows
