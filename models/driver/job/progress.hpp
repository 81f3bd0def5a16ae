#pragma once

#include <cstdint>

#include <meltemi/models/driver/files/log.hpp>
#include <meltemi/models/driver/time/timeline.hpp>

namespace meltemi::driver::impl {

/// Simulated years per day of wall time.
double years_per_day(Duration simulated, double wall_seconds);

/// Reports progress. It predicts the step of its next report, so the run need not read a clock each step.
class Progress {
 public:
  Progress(const Timeline& timeline, Log& log, bool enabled);

  [[nodiscard]] std::int64_t next_step() const { return next_step_; }
  /// Reports if it is time to. `elapsed` is in seconds since the first step began.
  void update(std::int64_t step, double elapsed);

 private:
  Timeline timeline_;
  Log& log_;
  std::int64_t next_step_;
  double next_report_ = 1;
};

}  // namespace meltemi::driver::impl
