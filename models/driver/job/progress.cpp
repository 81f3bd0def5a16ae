#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include <meltemi/models/driver/job/progress.hpp>

namespace meltemi::driver::impl {
namespace {

std::string clock_time(double seconds) {
  const auto whole = std::llround(std::min(seconds, 1e15));
  return fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

}  // namespace

double years_per_day(Duration simulated, double wall_seconds) {
  return wall_seconds > 0 ? seconds(simulated) / wall_seconds / 365.25 : 0;
}

Progress::Progress(const Timeline& timeline, Log& log, bool enabled)
    : timeline_(timeline), log_(log), next_step_(enabled ? 1 : Timeline::never) {}

void Progress::update(std::int64_t step, double elapsed) {
  if (step < next_step_) return;
  const auto done = static_cast<double>(step);
  const auto total = static_cast<double>(timeline_.last_step());
  const double per_step = std::max(elapsed / done, 1e-9);
  if (elapsed >= next_report_) {
    log_.progress(fmt::format("{:5.1f}%  day {:.2f}  step {}/{}  {:.3g} SYPD  {} remaining",
                              100 * done / total, seconds(timeline_.time_at(step)) / 86400, step,
                              timeline_.last_step(), years_per_day(step * timeline_.dt, elapsed),
                              clock_time((total - done) * per_step)));
    // A log file gets fewer lines as the run goes on.
    next_report_ = elapsed + (log_.is_terminal() ? 1 : std::clamp(elapsed / 4, 5.0, 600.0));
  }
  // At most doubling, since the first steps say little about the speed of the rest.
  next_step_ =
      step + static_cast<std::int64_t>(std::clamp(std::ceil((next_report_ - elapsed) / per_step), 1.0, done));
}

}  // namespace meltemi::driver::impl
