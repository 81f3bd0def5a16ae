#pragma once

#include <meltemi/models/driver/output/recorder.hpp>
#include <meltemi/models/driver/run/log.hpp>

namespace meltemi::driver::impl {

/// A run that was cut off has records past its last checkpoint, which the run that resumes it writes again.
/// This moves them to `<file>.superseded`, so that the job's folders hold each record once. If it is cut off
/// itself, the next call finishes the work. Throws InputError if one of those runs is still going.
void set_aside_superseded(const RunSettings& settings, const std::vector<SeriesStart>& starts, Log& log);

}  // namespace meltemi::driver::impl
