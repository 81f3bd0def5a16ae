#pragma once

#include <meltemi/models/driver/checkpoints/checkpoint_file.hpp>
#include <meltemi/models/driver/job/run_settings.hpp>

namespace meltemi::driver::impl {

/// Finds the checkpoint that the config asks for, if any, and moves the start of the run to its time; or
/// finds that the job has finished. Problems go to the config's findings.
void plan_restart(LayeredConfig& config, RunSettings& settings);

/// Moves the start of the run to that of the checkpoint. Gives a notice if its run had other settings.
std::string move_to_checkpoint(const CheckpointHeader& header, RunSettings& settings);

}  // namespace meltemi::driver::impl
