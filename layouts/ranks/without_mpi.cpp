#include <cstdlib>

#include <meltemi/layouts/errors.hpp>
#include <meltemi/layouts/ranks/communicator.hpp>

namespace meltemi {

Communicator Communicator::world() {
  // Each process would run the whole model, into the same files.
  for (const char* name : {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE"}) {
    if (const char* size = std::getenv(name); size != nullptr && std::atoi(size) > 1)
      throw MachineError("This build has no MPI. Start one process, or build with -DMELTEMI_MPI=ON.");
  }
  return {};
}

}  // namespace meltemi
