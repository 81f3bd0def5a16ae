#pragma once

#include <vector>

#include <meltemi/models/driver/run/log.hpp>
#include <meltemi/models/driver/run/summary.hpp>

// How a finished run is judged. A failure goes to the summary.
namespace meltemi::driver::impl {

/// The relative change of each of the model's totals.
std::vector<double> drifts_since(const std::vector<double>& initial, Runnable& model);

/// Tests the summary's drifts against the model's limits, which grow with the `steps` since the first run
/// began.
void check_conservation(Summary& summary, const ModelFacts& facts, std::int64_t steps);

/// Those that the model brings.
void run_checks(Summary& summary, const ModelFacts& facts, Log& log);

}  // namespace meltemi::driver::impl
