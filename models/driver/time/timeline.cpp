#include <meltemi/models/driver/time/timeline.hpp>

namespace meltemi::driver::impl {
namespace {

// Counts from `origin` each time, so that a start on the 31st is not pulled forward by February.
Date next_multiple_of_months(Date origin, std::int64_t months, Date now) {
  constexpr std::chrono::days longest_month(31);
  std::int64_t events = (now - origin) / (months * longest_month);
  while (add_months(origin, events * months) <= now) ++events;
  return add_months(origin, events * months);
}

}  // namespace

std::int64_t Timeline::next_event(const Period& period, std::int64_t step) const {
  using Kind = Period::Kind;
  const Date origin = start_date + start - earlier_time;
  const Date now = start_date + time_at(step);
  const auto reaching = [&](Date date) { return step_reaching(date - start_date); };
  switch (period.kind) {
    case Kind::fixed:
      return reaching(origin + ((now - origin) / period.length + 1) * period.length);
    case Kind::months:
      return reaching(next_multiple_of_months(origin, period.count, now));
    case Kind::steps:
      return ((earlier_steps + step) / period.count + 1) * period.count - earlier_steps;
    case Kind::daily:
      return reaching(std::chrono::floor<std::chrono::days>(now) + std::chrono::days(1));
    case Kind::weekly:
      return reaching(start_of_week(now) + std::chrono::weeks(1));
    case Kind::monthly:
      return reaching(add_months(start_of_month(now), 1));
    case Kind::never:
      break;
  }
  return never;
}

}  // namespace meltemi::driver::impl
