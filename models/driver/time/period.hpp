#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include <meltemi/models/driver/time/duration.hpp>

namespace meltemi::driver::impl {

/// How often something happens.
struct Period {
  enum class Kind : std::uint8_t {
    fixed,    ///< Every `length`, from the start.
    months,   ///< Every `count` calendar months, from the start.
    steps,    ///< Every `count` steps.
    daily,    ///< At midnight.
    weekly,   ///< As Monday begins.
    monthly,  ///< As the first of the month begins.
    never
  };
  Kind kind = Kind::never;
  Duration length{};
  std::int64_t count = 0;

  static Period every(Duration length) { return {.kind = Kind::fixed, .length = length}; }
  static Period every_steps(std::int64_t count) { return {.kind = Kind::steps, .count = count}; }
  static Period every_months(std::int64_t count) { return {.kind = Kind::months, .count = count}; }
  bool operator==(const Period&) const = default;
};

/// Reads "600secs", "1day" or "10 mins". Throws an InputError that names the cause.
Duration parse_duration(std::string_view text);

/// Reads a positive duration, "3months", "10steps", "daily", "weekly", "monthly" or "Inf".
Period parse_period(std::string_view text);

/// In the largest unit that divides it: "15mins". parse_duration reads it back.
std::string to_string(Duration duration);

/// A spelling that parse_period reads back.
std::string to_string(const Period& period);

/// As in the name of an output file: "15m", "7d", "1M", "10it".
std::string file_label(const Period& period);

}  // namespace meltemi::driver::impl
