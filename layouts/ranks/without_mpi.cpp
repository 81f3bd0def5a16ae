#include <meltemi/layouts/ranks/communicator.hpp>
#include <meltemi/layouts/ranks/launcher.hpp>

namespace meltemi {

Communicator Communicator::world() {
  impl::refuse_copies(1, "This build has no MPI. Start one process, or build with -DMELTEMI_MPI=ON.");
  return {};
}

int impl::agree_on_exit(int code) { return code; }

void impl::end_ranks(int /*code*/) {}

}  // namespace meltemi
