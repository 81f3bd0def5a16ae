#pragma once

#include <meltemi/models/driver/output/recorder.hpp>
#include <meltemi/models/driver/run/log.hpp>
#include <meltemi/models/driver/run/run_settings.hpp>

namespace meltemi::driver::impl {

/// Finds the checkpoint that the config asks for, if any, and moves the start of the run to its time; or
/// finds that the job has finished. Problems go to the config's findings.
void plan_restart(LayeredConfig& config, RunSettings& settings);

/// All of a run that changes as it goes.
struct RunState {
  Runnable& model;
  Recorder& recorder;
  std::vector<double>& initial_budget;
};

/// Writes the checkpoint of `step`. Only the first rank has a folder.
void save(const RunState& state, const RunSettings& settings, std::int64_t step, OutputFolder* folder);

/// Takes the state from the settings' restart file. Throws InputError if that is damaged or does not fit.
void restore(const RunState& state, const RunSettings& settings, Log& log);

}  // namespace meltemi::driver::impl
