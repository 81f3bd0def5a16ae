#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include <meltemi/models/driver/time/duration.hpp>

namespace meltemi::driver::impl {

/// A date as it is written, in whichever calendar. There is a year 0.
struct Stamp {
  int year = 0, month = 1, day = 1;
  Duration time_of_day{};

  auto operator<=>(const Stamp&) const = default;
};

/// One of the calendars of the CF conventions. Its instants count from about the start of the year 0.
class FileCalendar {
 public:
  /// An empty name is the standard calendar.
  static std::optional<FileCalendar> named(const std::string& name);

  /// A month beyond 1 to 12 runs on into other years, and a day beyond the month's last into the next month.
  [[nodiscard]] Duration instant_of(const Stamp& stamp) const;
  [[nodiscard]] Stamp stamp_of(Duration instant) const;

 private:
  enum class Kind : std::uint8_t { standard, gregorian, julian, no_leap, all_leap, thirty_day_months };
  explicit FileCalendar(Kind kind) : kind_(kind) {}

  Kind kind_;
};

}  // namespace meltemi::driver::impl
