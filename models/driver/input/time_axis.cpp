#include <algorithm>
#include <cmath>
#include <numeric>

#include <fmt/format.h>

#include <meltemi/layouts/errors.hpp>
#include <meltemi/models/driver/input/time_axis.hpp>
#include <meltemi/models/driver/input/time_units.hpp>
#include <meltemi/models/driver/netcdf/spelling.hpp>

namespace meltemi::driver::impl {
namespace {

namespace chrono = std::chrono;
using std::size_t;
using Bracket = LonLatVariable::Bracket;
using Entry = TimeAxis::Entry;
using Schedule = TimeAxis::Schedule;

constexpr int a_common_year = 2001, a_leap_year = 2000;
constexpr double longest_time = 6e11;  // In seconds; std::chrono's years end at 32767.

Duration to_duration(double seconds) { return chrono::round<Duration>(chrono::duration<double>(seconds)); }

/// A day that the model's month lacks becomes its last day.
Duration since_epoch(const Stamp& stamp) {
  const auto month = chrono::year(stamp.year) / stamp.month;
  const auto day = month / stamp.day;
  return (day.ok() ? chrono::sys_days(day) : chrono::sys_days(month / chrono::last)).time_since_epoch() +
         stamp.time_of_day;
}

/// Leaves out a record whose day the model lacks, if the day before has records that late already.
Schedule by_date(const std::vector<Stamp>& stamps, std::optional<int> in_year = {}) {
  std::vector<size_t> order(stamps.size());
  std::iota(order.begin(), order.end(), 0);
  const auto stamp_of = [&](size_t record) {
    Stamp stamp = stamps[record];
    stamp.year = in_year.value_or(stamp.year);
    return stamp;
  };
  std::ranges::sort(order, {}, stamp_of);
  const Duration origin = in_year ? since_epoch({*in_year}) : Duration{};
  Schedule schedule;
  for (const size_t record : order) {
    const Duration time = since_epoch(stamp_of(record)) - origin;
    if (schedule.empty() || time > schedule.back().time) schedule.push_back({time, record});
  }
  return schedule;
}

Bracket between(const Entry& earlier, const Entry& later, Duration time) {
  return {earlier.record, later.record, seconds(time - earlier.time) / seconds(later.time - earlier.time)};
}

/// The schedule has two entries or more, and the time lies within it.
Bracket within(const Schedule& schedule, Duration time) {
  const auto later =
      std::ranges::upper_bound(schedule.begin() + 1, schedule.end() - 1, time, {}, &Entry::time);
  return between(*(later - 1), *later, time);
}

/// Empty unless the axis numbers the months of no year in particular.
std::vector<double> bare_months(const NetcdfFile& file, const FileAxis& axis) {
  const std::string units = plain(axis.units);
  const bool says_months = is_among(units.empty() ? plain(axis.name) : units, {"month", "months"});
  std::vector<double> all(12);
  std::iota(all.begin(), all.end(), 1);
  if (!says_months && !units.empty()) return {};
  if (says_months && !axis.coordinate && axis.length == all.size()) return all;
  const std::vector<double> values = read_axis(file, axis);
  const bool are_months =
      says_months ? std::ranges::is_sorted(values) && std::ranges::includes(all, values) : values == all;
  return are_months ? values : std::vector<double>{};
}

FileCalendar calendar_of(const NetcdfFile& file, const FileAxis& axis) {
  const std::string name = axis.coordinate ? file.attribute(*axis.coordinate, "calendar") : "";
  if (const auto calendar = FileCalendar::named(name)) return *calendar;
  file.refuse("has the calendar \"" + name +
              "\". Convert it to standard, proleptic_gregorian, julian, noleap, all_leap or 360_day.");
}

std::vector<Duration> read_instants(const NetcdfFile& file, const FileAxis& axis, FileCalendar calendar) {
  const std::vector<double> values = read_axis(file, axis);
  const auto units = TimeUnits::parse(axis.units, calendar);
  if (!units) {
    file.refuse(
        fmt::format("gives {} the units \"{}\". Times need seconds, minutes, hours, days or months since a "
                    "date of the file's "
                    "calendar, as in \"days since 2000-01-31 12:00:00\". Set them with ncatted.",
                    axis.name, axis.units));
  }
  std::vector<Duration> instants;
  for (const double value : values) {
    const auto instant = units->instant_at(value);
    if (!instant)
      file.refuse(
          fmt::format("has the time {} {}, which is too far off. Check the units.", value, axis.units));
    if (!instants.empty() && *instant <= instants.back()) {
      file.refuse(
          fmt::format("has times that repeat or are out of order, first in record {}. Sort the records.",
                      instants.size() + 1));
    }
    instants.push_back(*instant);
  }
  return instants;
}

/// Drops a last record that only begins the next cycle, at `end`.
void fit_to_cycle(const NetcdfFile& file, std::vector<Duration>& instants, Duration end,
                  const std::string& cycle) {
  const Duration span = instants.back() - instants.front(), gap = end - instants.back();
  const double span_in_days = seconds(span) / seconds(chrono::days(1));
  if (gap < Duration{}) {
    file.refuse(
        fmt::format("spans {:g} days, which is more than its cycle of {}. Keep one cycle of records, or do "
                    "not repeat them.",
                    span_in_days, cycle));
  }
  Duration widest_step{};
  for (size_t i = 1; i < instants.size(); ++i)
    widest_step = std::max(widest_step, instants[i] - instants[i - 1]);
  if (gap > span && gap > 4 * widest_step) {
    file.refuse(fmt::format(
        "spans only {:g} days of its cycle of {}. Give records for the whole cycle, or do not repeat them.",
        span_in_days, cycle));
  }
  if (gap == Duration{}) instants.pop_back();
}

}  // namespace

std::optional<Date> first_date(const NetcdfFile& file, const Axes& axes) {
  int coordinate = axes.time ? axes.time->coordinate.value_or(-1) : -1;
  for (int variable = 0; !axes.time && variable < file.variable_count(); ++variable) {
    if (is_among(plain(file.name(variable)), {"time", "validtime"}) && file.size(variable) == 1)
      coordinate = variable;
  }
  if (coordinate < 0) return std::nullopt;
  const auto calendar = FileCalendar::named(file.attribute(coordinate, "calendar"));
  if (!calendar) return std::nullopt;
  const auto units = TimeUnits::parse(file.attribute(coordinate, "units"), *calendar);
  const auto instant = units ? units->instant_at(file.read_records(coordinate, 0, 1).front()) : std::nullopt;
  if (!instant) return std::nullopt;
  return Date(since_epoch(calendar->stamp_of(*instant)));
}

TimeAxis::TimeAxis(const NetcdfFile& file, const std::optional<FileAxis>& axis, const InputSource& source)
    : file_(file) {
  if (source.cycle_seconds != 0 && !(source.cycle_seconds >= 1e-3 && source.cycle_seconds < longest_time))
    file.refuse(fmt::format("cannot repeat every {} s. Give cycle_seconds a positive period, or 0.",
                            source.cycle_seconds));
  period_ = to_duration(source.cycle_seconds);
  const bool has_period = period_ > Duration{}, is_yearly = source.cyclic && !has_period;
  try {
    if (!source.start_date.empty()) start_ = parse_date(source.start_date);
  } catch (const InputError& error) {
    file.refuse(
        fmt::format("cannot be read from the start_date \"{}\": {}.", source.start_date, error.what()));
  }
  if (!axis) {
    if (has_period || is_yearly)
      file.refuse(fmt::format("has only one record, so {} has no effect. Leave it out.",
                              has_period ? "cycle_seconds" : "cyclic"));
    return;
  }
  if (source.start_date.empty())
    file.refuse(fmt::format("has {} records. Give start_date, the date of model time 0, to place them.",
                            axis->length));
  const std::vector<double> months = bare_months(file, *axis);
  if (months.empty()) {
    schedule_dates(*axis, is_yearly);
  } else if (is_yearly) {
    schedule_months(months);
  } else {
    file.refuse("numbers the months of no particular year in " + axis->name +
                ". Set cyclic, without cycle_seconds.");
  }
}

void TimeAxis::schedule_dates(const FileAxis& axis, bool is_yearly) {
  const FileCalendar calendar = calendar_of(file_, axis);
  std::vector<Duration> instants = read_instants(file_, axis, calendar);
  const Stamp first = calendar.stamp_of(instants.front());
  if (period_ > Duration{}) {
    fit_to_cycle(file_, instants, instants.front() + period_, fmt::format("{} s", seconds(period_)));
    for (size_t record = 0; record < instants.size(); ++record)
      dated_.push_back({since_epoch(first) + instants[record] - instants.front(), record});
    dated_.push_back({since_epoch(first) + period_, 0});
    return;
  }
  if (is_yearly) {
    fit_to_cycle(file_, instants,
                 calendar.instant_of({first.year + 1, first.month, first.day, first.time_of_day}), "a year");
  }
  std::vector<Stamp> stamps;
  for (const Duration instant : instants) stamps.push_back(calendar.stamp_of(instant));
  if (is_yearly) {
    common_year_ = by_date(stamps, a_common_year);
    leap_year_ = by_date(stamps, a_leap_year);
  } else {
    dated_ = by_date(stamps);
    if (dated_.size() < 2)
      file_.refuse("has its records on days that the model's calendar lacks. Give them other dates.");
  }
}

void TimeAxis::schedule_months(const std::vector<double>& months) {
  const auto middles_in = [&](int year) {
    Schedule schedule;
    for (const double month : months) {
      const Date start(since_epoch({year, static_cast<int>(month)}));
      const Date middle = start + (add_months(start, 1) - start) / 2;
      schedule.push_back({middle.time_since_epoch() - since_epoch({year}), schedule.size()});
    }
    return schedule;
  };
  common_year_ = middles_in(a_common_year);
  leap_year_ = middles_in(a_leap_year);
  std::vector<Duration> instants;
  for (const Entry& entry : common_year_) instants.push_back(entry.time);
  fit_to_cycle(file_, instants, instants.front() + chrono::days(365), "a year");
}

Bracket TimeAxis::bracket_in_year(Date date) const {
  const int year = static_cast<int>(chrono::year_month_day(chrono::floor<chrono::days>(date)).year());
  const auto schedule_of = [&](int some_year) -> const Schedule& {
    return chrono::year(some_year).is_leap() ? leap_year_ : common_year_;
  };
  const auto moved = [&](const Entry& entry, int its_year) {
    return Entry{entry.time + since_epoch({its_year}) - since_epoch({year}), entry.record};
  };
  const Schedule& schedule = schedule_of(year);
  const Duration time = date.time_since_epoch() - since_epoch({year});
  if (time < schedule.front().time)
    return between(moved(schedule_of(year - 1).back(), year - 1), schedule.front(), time);
  if (time >= schedule.back().time)
    return between(schedule.back(), moved(schedule_of(year + 1).front(), year + 1), time);
  return within(schedule, time);
}

Bracket TimeAxis::bracket(double seconds) const {
  if (dated_.empty() && common_year_.empty()) return {0, 0, 0};
  if (!(std::abs(seconds) < longest_time))
    file_.refuse(fmt::format("cannot be read at a model time of {} s.", seconds));
  const Date date = start_ + to_duration(seconds);
  if (dated_.empty()) return bracket_in_year(date);
  const Date first(dated_.front().time), last(dated_.back().time);
  if (period_ > Duration{})
    return within(dated_, dated_.front().time + ((date - first) % period_ + period_) % period_);
  if (date < first || date > last) {
    file_.refuse(
        fmt::format("runs from {} to {}, but the model needs {}. Change start_date or the length of the run, "
                    "or set cyclic if "
                    "the records repeat.",
                    to_string(first), to_string(last), to_string(date)));
  }
  return within(dated_, date.time_since_epoch());
}

}  // namespace meltemi::driver::impl
