#include <algorithm>
#include <cstdlib>
#include <string>

#include <meltemi/layouts/errors.hpp>
#include <meltemi/layouts/ranks/launcher.hpp>

namespace meltemi::impl {
namespace {

bool is_set(const char* name) { return std::getenv(name) != nullptr; }

long number_in(const char* name) { return is_set(name) ? std::strtol(std::getenv(name), nullptr, 10) : 0; }

struct Evidence {
  const char* variable = nullptr;
  long processes = 0;  ///< At least.
};

Evidence from_mpi_launcher() {
  for (const char* size : {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "MV2_COMM_WORLD_SIZE"}) {
    if (is_set(size)) return {size, number_in(size)};
  }
  // Other launchers tell only a process's number, or the count on its machine.
  Evidence most;
  for (const auto& [variable, more] : {Evidence{"MPI_LOCALNRANKS", 0},
                                       {"PALS_LOCAL_SIZE", 0},
                                       {"PMI_ID", 1},
                                       {"PMI_RANK", 1},
                                       {"PMIX_RANK", 1},
                                       {"PALS_RANKID", 1}}) {
    if (is_set(variable) && number_in(variable) + more > most.processes)
      most = {variable, number_in(variable) + more};
  }
  return most;
}

// SLURM_NTASKS would not do: the one process of a batch script has it too.
Evidence from_slurm(bool is_under_mpi_launcher) {
  const Evidence step{"SLURM_STEP_NUM_TASKS", number_in("SLURM_STEP_NUM_TASKS")};
  const bool is_interactive_shell = is_set("SLURM_PTY_PORT") && number_in("SLURM_PROCID") == 0;
  // mpirun starts its own helpers through srun, one on each node.
  const bool are_helpers = is_under_mpi_launcher && step.processes == number_in("SLURM_STEP_NUM_NODES");
  return is_interactive_shell || are_helpers ? Evidence{} : step;
}

}  // namespace

bool was_launched() {
  const auto names = {"OMPI_COMM_WORLD_SIZE", "MV2_COMM_WORLD_SIZE", "PMI_RANK", "PMI_PORT", "PMIX_RANK",
                      "PALS_RANKID"};
  return std::ranges::any_of(names, is_set);
}

void refuse_copies(int ranks, std::string_view remedy) {
  const bool is_under_mpirun = is_set("OMPI_COMM_WORLD_SIZE") || is_set("MPI_LOCALNRANKS");
  for (const auto& [variable, processes] : {from_mpi_launcher(), from_slurm(is_under_mpirun)}) {
    if (processes <= ranks) continue;
    throw MachineError(std::string("The launcher has started more processes (") + variable + " is " +
                       std::getenv(variable) + ") than the " + std::to_string(ranks) +
                       " in this run, so it would run several times into the same files. " +
                       std::string(remedy) +
                       " If the processes are meant as separate runs, unset that variable.");
  }
}

}  // namespace meltemi::impl
