#pragma once

#include <optional>
#include <string>

#include <meltemi/models/driver/input/file_calendar.hpp>

namespace meltemi::driver::impl {

/// Units such as "hours since 1900-01-01 00:00:00 +01:00".
class TimeUnits {
 public:
  /// Nothing if the text has another form, or the calendar has no such date.
  static std::optional<TimeUnits> parse(const std::string& text, FileCalendar calendar);

  /// In the calendar's count and in UTC, to the millisecond. Nothing beyond 20 000 years from the origin.
  [[nodiscard]] std::optional<Duration> instant_at(double value) const;

 private:
  explicit TimeUnits(FileCalendar calendar) : calendar_(calendar) {}
  [[nodiscard]] Duration after_months(int count) const;

  FileCalendar calendar_;
  Stamp origin_;
  Duration zone_{};
  std::optional<Duration> step_;  // Nothing for months, whose lengths differ.
};

}  // namespace meltemi::driver::impl
