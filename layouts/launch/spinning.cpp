#include <cstdlib>

#include <Kokkos_Core.hpp>
#include <sys/auxv.h>
#include <unistd.h>

#include <meltemi/layouts/launch/spinning.hpp>

namespace meltemi::impl {

void restart_with_short_spins([[maybe_unused]] char** argv) {
#if defined(KOKKOS_ENABLE_OPENMP) && !defined(KOKKOS_ENABLE_CUDA) && !defined(__clang__)
  // A bound thread would hand its one core to the whole new process.
  if (omp_get_max_threads() == 1 || omp_get_num_places() > 0) return;
  if (std::getenv("OMP_WAIT_POLICY") != nullptr || std::getenv("GOMP_SPINCOUNT") != nullptr) return;
  // If this fails, the run only shares its cores less well.
  if (setenv("GOMP_SPINCOUNT", "10000", 0) == 0)
    execv(reinterpret_cast<const char*>(getauxval(AT_EXECFN)), argv);
#endif
}

}  // namespace meltemi::impl
