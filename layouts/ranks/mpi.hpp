#pragma once

#include <mpi.h>

#include <meltemi/layouts/ranks/communicator.hpp>

namespace meltemi {

/// The ranks of your own communicator, all of which must call this. Meltemi's messages use a duplicate of it.
/// A build without MPI lacks this function.
Communicator communicator_from(MPI_Comm ranks);

}  // namespace meltemi
