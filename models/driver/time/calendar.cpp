#include <algorithm>
#include <array>

#include <fmt/format.h>

#include <meltemi/layouts/errors.hpp>
#include <meltemi/models/driver/text/strings.hpp>
#include <meltemi/models/driver/time/calendar.hpp>

namespace meltemi::driver::impl {
namespace {

namespace chrono = std::chrono;

chrono::sys_days day_of(Date date) { return chrono::floor<chrono::days>(date); }

}  // namespace

Date parse_date(std::string_view text) {
  constexpr std::array<std::string_view, 7> forms = {
      "00000000",         "00000000-0000",       "0000-00-00",         "0000-00-00T00:00",
      "0000-00-00 00:00", "0000-00-00T00:00:00", "0000-00-00 00:00:00"};
  text = trim(text);
  if (text.ends_with('Z')) text.remove_suffix(1);
  std::string form;
  std::string digits;
  for (const char letter : text) {
    const bool is_digit = letter >= '0' && letter <= '9';
    form += is_digit ? '0' : letter;
    if (is_digit) digits += letter;
  }
  if (std::ranges::find(forms, form) == forms.end()) {
    throw InputError("expected a date as yyyymmdd, yyyymmdd-HHMM, yyyy-mm-dd or yyyy-mm-ddTHH:MM:SS");
  }
  digits.resize(14, '0');
  const auto field = [&](std::size_t at, std::size_t size) { return std::stoi(digits.substr(at, size)); };
  const auto day = chrono::year(field(0, 4)) / field(4, 2) / field(6, 2);
  if (!day.ok() || field(0, 4) == 0 || field(8, 2) > 23 || field(10, 2) > 59 || field(12, 2) > 59) {
    throw InputError("the calendar has no such date or time; the order is year, month, day");
  }
  return chrono::sys_days(day) + chrono::hours(field(8, 2)) + chrono::minutes(field(10, 2)) +
         chrono::seconds(field(12, 2));
}

std::string to_string(Date date) {
  const chrono::year_month_day day(day_of(date));
  const chrono::hh_mm_ss time(date - day_of(date));
  return fmt::format("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}", static_cast<int>(day.year()),
                     static_cast<unsigned>(day.month()), static_cast<unsigned>(day.day()),
                     time.hours().count(), time.minutes().count(), time.seconds().count());
}

Date add_months(Date date, std::int64_t count) {
  auto day = chrono::year_month_day(day_of(date)) + chrono::months(count);
  if (!day.ok()) day = day.year() / day.month() / chrono::last;
  return chrono::sys_days(day) + (date - day_of(date));
}

Date start_of_month(Date date) {
  const chrono::year_month_day day(day_of(date));
  return chrono::sys_days(day.year() / day.month() / 1);
}

Date start_of_week(Date date) { return day_of(date) - (chrono::weekday(day_of(date)) - chrono::Monday); }

}  // namespace meltemi::driver::impl
