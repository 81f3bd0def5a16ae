#pragma once

#include <meltemi/models/driver/checkpoints/checkpoint_file.hpp>

namespace meltemi::driver::impl {

/// What a checkpoint keeps of a model: its state, what it holds, its grid and its first totals. The items
/// refer to both arguments.
std::vector<Saved> items_of_checkpoint(Runnable& model, std::vector<double>& first_totals);

/// Gives the labels of what the model has no use for. Throws InputError if the checkpoint does not fit.
std::vector<std::string> restore_state(const Checkpoint& checkpoint, Runnable& model,
                                       std::vector<double>& first_totals);

}  // namespace meltemi::driver::impl
