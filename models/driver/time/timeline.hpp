#pragma once

#include <cstdint>
#include <limits>

#include <meltemi/models/driver/time/calendar.hpp>
#include <meltemi/models/driver/time/period.hpp>

namespace meltemi::driver::impl {

/// The steps of a run. Times count from `start_date`; step 0 is the state that it starts from.
struct Timeline {
  /// The step of an event that does not happen.
  static constexpr std::int64_t never = std::numeric_limits<std::int64_t>::max();

  Date start_date;
  Duration start{};
  Duration end{};
  Duration dt{1};
  /// What the runs before a restart have done. Periods count from the start of the first.
  Duration earlier_time{};
  std::int64_t earlier_steps = 0;

  [[nodiscard]] Duration time_at(std::int64_t step) const { return start + step * dt; }
  /// The first step that ends at or after `time`.
  [[nodiscard]] std::int64_t step_reaching(Duration time) const {
    return (time - start + dt - Duration(1)) / dt;
  }
  [[nodiscard]] std::int64_t last_step() const { return step_reaching(end); }
  /// The first step after `step` that reaches an event of `period`. It needs no memory of earlier events.
  [[nodiscard]] std::int64_t next_event(const Period& period, std::int64_t step) const;
};

}  // namespace meltemi::driver::impl
