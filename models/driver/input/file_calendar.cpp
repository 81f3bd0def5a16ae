#include <array>

#include <meltemi/models/driver/input/file_calendar.hpp>
#include <meltemi/models/driver/netcdf/spelling.hpp>

namespace meltemi::driver::impl {
namespace {

using std::chrono::days;

constexpr Stamp first_gregorian_day{1582, 10, 15};

int floor_divide(int number, int divisor) { return number / divisor - (number % divisor < 0 ? 1 : 0); }

}  // namespace

std::optional<FileCalendar> FileCalendar::named(const std::string& name) {
  const std::string word = plain(name);
  if (is_among(word, {"", "standard", "gregorian"})) return FileCalendar(Kind::standard);
  if (word == "prolepticgregorian") return FileCalendar(Kind::gregorian);
  if (word == "julian") return FileCalendar(Kind::julian);
  if (is_among(word, {"noleap", "365day", "365"})) return FileCalendar(Kind::no_leap);
  if (is_among(word, {"allleap", "366day", "366"})) return FileCalendar(Kind::all_leap);
  if (is_among(word, {"360day", "360"})) return FileCalendar(Kind::thirty_day_months);
  return std::nullopt;
}

Duration FileCalendar::instant_of(const Stamp& stamp) const {
  constexpr std::array days_before = {0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334};
  const int extra_years = floor_divide(stamp.month - 1, 12);
  const int year = stamp.year + extra_years, month = stamp.month - 12 * extra_years;
  Kind kind = kind_;
  if (kind == Kind::standard)
    kind = Stamp{year, month, stamp.day} < first_gregorian_day ? Kind::julian : Kind::gregorian;

  const int last_february = month > 2 ? year : year - 1;
  int day = 365 * year + days_before[month - 1];
  if (kind == Kind::thirty_day_months) day = 360 * year + 30 * (month - 1);
  if (kind == Kind::all_leap) day += last_february;
  // The 2 makes the Gregorian 15 October 1582 follow the Julian 4 October.
  if (kind == Kind::julian) day += floor_divide(last_february, 4) - 2;
  if (kind == Kind::gregorian)
    day +=
        floor_divide(last_february, 4) - floor_divide(last_february, 100) + floor_divide(last_february, 400);
  return days(day + stamp.day - 1) + stamp.time_of_day;
}

Stamp FileCalendar::stamp_of(Duration instant) const {
  if (kind_ == Kind::standard)
    return FileCalendar(instant < instant_of(first_gregorian_day) ? Kind::julian : Kind::gregorian)
        .stamp_of(instant);
  const Duration mean_year = (instant_of({400}) - instant_of({0})) / 400;
  Stamp stamp{static_cast<int>(instant / mean_year) + 1};
  while (instant_of(stamp) > instant) --stamp.year;
  while (instant_of({stamp.year, stamp.month + 1}) <= instant) ++stamp.month;
  const Duration into_month = instant - instant_of(stamp);
  return {stamp.year, stamp.month, 1 + static_cast<int>(into_month / days(1)), into_month % days(1)};
}

}  // namespace meltemi::driver::impl
