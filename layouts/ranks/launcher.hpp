#pragma once

#include <string_view>

// How a launcher such as mpirun or srun starts the ranks, and learns how they ended.
namespace meltemi::impl {

/// Whether a launcher waits for this process to start MPI.
bool was_launched();

/// Throws MachineError if the launcher started more processes than there are `ranks`, since each group would
/// run the whole model into the same files.
void refuse_copies(int ranks, std::string_view remedy);

/// For all ranks to call as they are about to exit, so that MPI can end in order whatever the `code`. Gives
/// the code for all of them to exit with.
int agree_on_exit(int code);

/// Ends MPI if Meltemi started it. An ordinary exit calls this by itself.
void end_ranks(int code);

}  // namespace meltemi::impl
