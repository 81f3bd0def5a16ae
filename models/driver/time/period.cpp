#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/format.h>

#include <meltemi/layouts/errors.hpp>
#include <meltemi/models/driver/text/strings.hpp>
#include <meltemi/models/driver/time/period.hpp>

namespace meltemi::driver::impl {
namespace {

using Kind = Period::Kind;

// Sums of a few such times still fit both a Duration and the calendar.
constexpr int most_years = 10000;

struct Unit {
  std::string_view name;
  std::string_view other_names;
  Duration length;
};

constexpr std::array<Unit, 4> units = {{{"days", "d day", std::chrono::days(1)},
                                        {"hours", "h hr hrs hour", std::chrono::hours(1)},
                                        {"mins", "m min minute minutes", std::chrono::minutes(1)},
                                        {"secs", "s sec second seconds", std::chrono::seconds(1)}}};

struct Quantity {
  double number = 0;
  std::string unit;
};

Quantity split(std::string_view text) {
  text = trim(text);
  if (text.find(',') != std::string_view::npos) {
    throw InputError(
        "a comma is ambiguous; write a decimal point and no thousands separator, as in 1.5hours");
  }
  const std::size_t unit_start = text.find_last_of("0123456789.") + 1;
  const auto number = parse_number(text.substr(0, unit_start));
  const std::string_view unit = trim(text.substr(unit_start));
  if (!number) throw InputError("expected one number and a unit, such as 600secs, 30mins, 6hours or 10days");
  if (unit.empty())
    throw InputError(
        fmt::format("the unit is missing; write {0}secs, {0}mins, {0}hours or {0}days", *number));
  if (*number < 0) throw InputError("a time cannot be negative");
  if (unit == "M") throw InputError("M is ambiguous; write mins or months");
  return {*number, lower_case(unit)};
}

Duration unit_length(const std::string& name) {
  for (const Unit& unit : units) {
    if (name == unit.name || is_word_of(name, unit.other_names)) return unit.length;
  }
  if (is_word_of(name, "week weeks")) return std::chrono::weeks(1);
  if (is_word_of(name, "month months year years step steps")) {
    throw InputError("a fixed length of time is needed here, in secs, mins, hours, days or weeks");
  }
  throw InputError("unknown unit " + excerpt(name) + "; use secs, mins, hours, days or weeks");
}

Duration to_duration(const Quantity& quantity) {
  const double ticks = quantity.number * static_cast<double>(unit_length(quantity.unit).count());
  if (ticks > static_cast<double>(Duration(std::chrono::years(most_years)).count())) {
    throw InputError(fmt::format("a time cannot exceed {} years", most_years));
  }
  if (std::abs(ticks - std::round(ticks)) > 1e-15 * ticks) {
    throw InputError("a time must be a whole number of microseconds");
  }
  return Duration(std::llround(ticks));
}

std::int64_t whole_count(const Quantity& quantity, std::int64_t most) {
  if (quantity.number < 1 || quantity.number > static_cast<double>(most) ||
      quantity.number != std::floor(quantity.number)) {
    throw InputError(fmt::format("{} are counted in whole numbers from 1 to {}", quantity.unit, most));
  }
  return static_cast<std::int64_t>(quantity.number);
}

std::string in_largest_unit(Duration duration, std::size_t letters) {
  for (const Unit& unit : units) {
    if (duration >= unit.length && duration % unit.length == Duration::zero()) {
      return fmt::format("{}{}", duration / unit.length, unit.name.substr(0, letters));
    }
  }
  return fmt::format("{}{}", seconds(duration), units.back().name.substr(0, letters));
}

}  // namespace

Duration parse_duration(std::string_view text) { return to_duration(split(text)); }

Period parse_period(std::string_view text) {
  const std::string word = lower_case(trim(text));
  if (word == "inf" || word == ".inf") return {};
  if (word == "daily") return {.kind = Kind::daily};
  if (word == "weekly") return {.kind = Kind::weekly};
  if (word == "monthly") return {.kind = Kind::monthly};
  const Quantity quantity = split(text);
  if (is_word_of(quantity.unit, "step steps"))
    return Period::every_steps(whole_count(quantity, 1'000'000'000'000));
  if (is_word_of(quantity.unit, "month months")) {
    return Period::every_months(whole_count(quantity, std::int64_t{12} * most_years));
  }
  if (is_word_of(quantity.unit, "year years"))
    return Period::every_months(12 * whole_count(quantity, most_years));
  const Duration length = to_duration(quantity);
  if (length == Duration::zero()) throw InputError("a period must be longer than zero");
  return Period::every(length);
}

std::string to_string(Duration duration) { return in_largest_unit(duration, std::string_view::npos); }

std::string to_string(const Period& period) {
  switch (period.kind) {
    case Kind::fixed:
      return to_string(period.length);
    case Kind::months:
      return fmt::format("{}months", period.count);
    case Kind::steps:
      return fmt::format("{}steps", period.count);
    case Kind::daily:
      return "daily";
    case Kind::weekly:
      return "weekly";
    case Kind::monthly:
      return "monthly";
    case Kind::never:
      break;
  }
  return "Inf";
}

std::string file_label(const Period& period) {
  switch (period.kind) {
    case Kind::fixed:
      return in_largest_unit(period.length, 1);
    case Kind::months:
      return fmt::format("{}M", period.count);
    case Kind::steps:
      return fmt::format("{}it", period.count);
    case Kind::daily:
      return "1d";
    case Kind::weekly:
      return "7d";
    case Kind::monthly:
      return "1M";
    case Kind::never:
      break;
  }
  return "Inf";
}

}  // namespace meltemi::driver::impl
