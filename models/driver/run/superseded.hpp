#pragma once

#include <meltemi/models/driver/files/log.hpp>
#include <meltemi/models/driver/run/recorder.hpp>

namespace meltemi::driver::impl {

/// A run that did not reach its end may have records past its last checkpoint, which the run that resumes it
/// writes again. Such a file is renamed, whole, to `<file>.superseded`, and a copy of its earlier records
/// takes its place, so that the job's series hold each record once. If this is cut off itself, the next call
/// finishes the work. Throws InputError if one of the runs is still going.
void set_aside_superseded(const std::vector<std::filesystem::path>& unfinished_runs,
                          const std::vector<SeriesStart>& starts, Log& log);

}  // namespace meltemi::driver::impl
