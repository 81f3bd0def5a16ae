#include <algorithm>
#include <cmath>

#include <meltemi/models/driver/input/time_units.hpp>
#include <meltemi/models/driver/netcdf/spelling.hpp>
#include <meltemi/models/driver/text/strings.hpp>

namespace meltemi::driver::impl {
namespace {

namespace chrono = std::chrono;

Duration to_milliseconds(double seconds) {
  return chrono::round<chrono::milliseconds>(chrono::duration<double>(seconds));
}

/// Takes items from the front of a text, and remembers whether each was there.
struct Scanner {
  std::string_view rest;
  bool is_sound = true;

  bool take(std::string_view word) {
    rest = trim(rest);
    if (!rest.starts_with(word)) return false;
    rest.remove_prefix(word.size());
    return true;
  }
  [[nodiscard]] bool is_at_digit() const { return trim(rest).find_first_of("0123456789") == 0; }
  double number(std::string_view letters, double limit) {
    rest = trim(rest);
    const std::string_view digits = rest.substr(0, rest.find_first_not_of(letters));
    rest.remove_prefix(digits.size());
    const auto found = parse_number(digits);
    if (found && *found < limit) return *found;
    is_sound = false;
    return 0;
  }
  int integer(int limit) { return static_cast<int>(number("0123456789", limit)); }
};

Duration scan_time_of_day(Scanner& scanner) {
  if (!scanner.take("t") && !scanner.is_at_digit()) return {};
  Duration time = chrono::hours(scanner.integer(24));
  if (scanner.take(":")) time += chrono::minutes(scanner.integer(60));
  if (scanner.take(":")) time += to_milliseconds(scanner.number("0123456789.", 60));
  return time;
}

Duration scan_zone(Scanner& scanner) {
  for (const char* name : {"z", "utc", "gmt"}) scanner.take(name);
  const bool is_west = scanner.take("-");
  if (!is_west && !scanner.take("+") && !scanner.is_at_digit()) return {};
  const std::size_t letters = trim(scanner.rest).size();
  int hhmm = scanner.integer(2400);
  if (letters - scanner.rest.size() <= 2) hhmm = 100 * hhmm + (scanner.take(":") ? scanner.integer(60) : 0);
  if (hhmm > 1400 || hhmm % 100 > 59) scanner.is_sound = false;
  return chrono::minutes(hhmm / 100 * 60 + hhmm % 100) * (is_west ? -1 : 1);
}

std::optional<Duration> step_named(const std::string& unit) {
  if (is_among(unit, {"seconds", "second", "secs", "sec", "s"})) return chrono::seconds(1);
  if (is_among(unit, {"minutes", "minute", "mins", "min"})) return chrono::minutes(1);
  if (is_among(unit, {"hours", "hour", "hrs", "hr", "h"})) return chrono::hours(1);
  if (is_among(unit, {"days", "day", "d"})) return chrono::days(1);
  return std::nullopt;
}

}  // namespace

std::optional<TimeUnits> TimeUnits::parse(const std::string& text, FileCalendar calendar) {
  constexpr std::string_view since = " since ";
  const std::string lower = lower_case(trim(text));
  const std::size_t at = lower.find(since);
  if (at == std::string::npos) return std::nullopt;
  TimeUnits units(calendar);
  const std::string unit = plain(lower.substr(0, at));
  units.step_ = step_named(unit);
  if (!units.step_ && !is_among(unit, {"months", "month"})) return std::nullopt;

  Scanner scanner{std::string_view(lower).substr(at + since.size())};
  Stamp& origin = units.origin_;
  origin.year = scanner.integer(10000);
  if (!scanner.take("-")) return std::nullopt;
  origin.month = scanner.integer(13);
  if (scanner.take("-")) origin.day = scanner.integer(32);
  origin.time_of_day = scan_time_of_day(scanner);
  units.zone_ = scan_zone(scanner);
  const bool exists = calendar.stamp_of(calendar.instant_of(origin)) == origin;
  if (!scanner.is_sound || !scanner.rest.empty() || !exists) return std::nullopt;
  return units;
}

Duration TimeUnits::after_months(int count) const {
  Stamp stamp = origin_;
  stamp.month += count;
  const Duration last_day = calendar_.instant_of({stamp.year, stamp.month + 1}) - chrono::days(1);
  return std::min(calendar_.instant_of(stamp), last_day + stamp.time_of_day) - zone_;
}

std::optional<Duration> TimeUnits::instant_at(double value) const {
  const double elapsed = value * seconds(step_.value_or(chrono::months(1)));
  if (!(std::abs(elapsed) < seconds(chrono::years(20000)))) return std::nullopt;
  if (step_) return after_months(0) + to_milliseconds(elapsed);
  const int whole = static_cast<int>(std::floor(value));
  const Duration start = after_months(whole);
  return start + to_milliseconds((value - whole) * seconds(after_months(whole + 1) - start));
}

}  // namespace meltemi::driver::impl
