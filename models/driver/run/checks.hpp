#pragma once

#include <vector>

#include <meltemi/models/driver/files/log.hpp>
#include <meltemi/models/driver/job/summary.hpp>

// How a finished run is judged. A failure goes to the summary.
namespace meltemi::driver::impl {

/// Tests the summary's drifts against the model's limits, which grow with the `steps` since the first run
/// began.
void check_conservation(Summary& summary, const ModelFacts& facts, std::int64_t steps);

/// Those that the model brings.
void run_checks(Summary& summary, const ModelFacts& facts, Log& log);

}  // namespace meltemi::driver::impl
