#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <string_view>

#include <meltemi/models/driver/config/value.hpp>

namespace meltemi::driver::impl {

/// The values that a key takes.
struct Rule {
  enum class Type : std::uint8_t {
    flag,
    integer,
    real,
    text,
    choice,
    duration,
    period,
    date,
    list,
    file,
    files,
    any
  };
  Type type = Type::any;
  double least = std::numeric_limits<double>::lowest();
  double most = std::numeric_limits<double>::max();
  bool above_least = false;    ///< `least` itself is not allowed.
  std::string_view choices{};  ///< Between spaces; "~" is null.
  std::string_view unbuilt{};  ///< Known choices that are refused; "*" stands for all others.
  std::string_view aliases{};  ///< Other spellings, each as "old=new".
};

// Rules whose values only the driver can read.
inline constexpr Rule period_rule{.type = Rule::Type::period};
inline constexpr Rule date_rule{.type = Rule::Type::date};
inline constexpr Rule list_rule{.type = Rule::Type::list};
inline constexpr Rule files_rule{.type = Rule::Type::files};

/// What setting a key does.
enum class Support : std::uint8_t {
  built,
  no_effect,  ///< It is accepted with a notice.
  not_built   ///< Only the default is accepted.
};

/// One row of a table of keys.
struct Key {
  std::string_view name;
  std::string_view default_value;  ///< As YAML.
  std::string_view key_class;      ///< ClimaAtmos's keys have one.
  Support support = Support::built;
  Rule rule;
  std::string_view meaning;
  std::string_view why_no_effect{};
  bool retired = false;  ///< Of an older format; left out of the merged config unless it is set.
};

/// The value in its standard spelling. Throws an InputError that says what is allowed.
Value conform(const Value& value, const Rule& rule);

/// In words, what a rule allows.
std::string describe(const Rule& rule);

}  // namespace meltemi::driver::impl
