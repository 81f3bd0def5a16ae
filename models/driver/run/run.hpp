#pragma once

#include <meltemi/models/driver/files/log.hpp>
#include <meltemi/models/driver/interface/runnable.hpp>
#include <meltemi/models/driver/job/run_settings.hpp>
#include <meltemi/models/driver/job/summary.hpp>

namespace meltemi::driver::impl {

/// Steps a model to its end, a blow-up or a request to stop, and writes its output folder. Throws InputError
/// or MachineError.
Summary run(Runnable& model, const RunSettings& settings, Log& log);

/// Stands in for run(), for a job that has reached its end already. It needs no model.
Summary report_finished(const RunSettings& settings, Log& log);

}  // namespace meltemi::driver::impl
