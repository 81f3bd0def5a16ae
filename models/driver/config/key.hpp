#pragma once

#include <string_view>

#include <meltemi/models/driver/config/key_rule.hpp>

// A key refers to its texts, so write them as literals.
namespace meltemi::driver {

/// One row of a table of keys. Make it with key(); its members are the driver's.
using impl::Key;

/// The values that a key can take.
namespace rules {

/// `true` or `false`.
inline constexpr impl::Rule flag{.type = impl::Rule::Type::flag};
/// Any finite number.
inline constexpr impl::Rule number{.type = impl::Rule::Type::real};
/// A number above zero.
inline constexpr impl::Rule positive{.type = impl::Rule::Type::real, .least = 0, .above_least = true};
/// A number of at least zero.
inline constexpr impl::Rule non_negative{.type = impl::Rule::Type::real, .least = 0};
/// Any text that is not empty.
inline constexpr impl::Rule text{.type = impl::Rule::Type::text};
/// An input file. Config::text() gives its absolute path, and a run's saved config keeps a small file's
/// contents.
inline constexpr impl::Rule file{.type = impl::Rule::Type::file};
/// A length of time, such as 10days.
inline constexpr impl::Rule duration{.type = impl::Rule::Type::duration};
/// A length of time above zero.
inline constexpr impl::Rule positive_duration{.type = impl::Rule::Type::duration, .above_least = true};
/// The same, or `auto`; for `dt`.
inline constexpr impl::Rule step{.type = impl::Rule::Type::duration, .above_least = true, .choices = "auto"};

/// A number in that range, with both ends.
constexpr impl::Rule between(double least, double most) {
  return {.type = impl::Rule::Type::real, .least = least, .most = most};
}
/// A whole number in that range, with both ends.
constexpr impl::Rule whole(double least, double most = 1e9) {
  return {.type = impl::Rule::Type::integer, .least = least, .most = most};
}
/// One of the words of `choices`.
constexpr impl::Rule choice(std::string_view choices) {
  return {.type = impl::Rule::Type::choice, .choices = choices};
}

}  // namespace rules

/// A key of a model. The default is YAML; with "~" the key may be left without a value.
constexpr Key key(std::string_view name, std::string_view default_value, const impl::Rule& rule,
                  std::string_view meaning) {
  return {name, default_value, {}, impl::Support::built, rule, meaning};
}

}  // namespace meltemi::driver
