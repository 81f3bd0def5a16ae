#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>

#include <meltemi/models/driver/time/duration.hpp>

namespace meltemi::driver::impl {

/// An instant in the proleptic Gregorian calendar.
using Date = std::chrono::sys_time<Duration>;

/// Reads yyyymmdd, yyyymmdd-HHMM or ISO 8601. Throws InputError.
Date parse_date(std::string_view text);

/// As in 2010-01-01T00:00:00.
std::string to_string(Date date);

/// The same day and time `count` months later, or the last day of that month if it is shorter.
Date add_months(Date date, std::int64_t count);

/// Midnight on the first of the month.
Date start_of_month(Date date);

/// Midnight as the last Monday began.
Date start_of_week(Date date);

}  // namespace meltemi::driver::impl
