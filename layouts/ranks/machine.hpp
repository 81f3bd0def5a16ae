#pragma once

#include <bitset>
#include <filesystem>
#include <span>

// What the operating system lets this process use of its machine.
namespace meltemi::impl {

struct HostMemory {
  double total = 0;  ///< In bytes.
  double free = 0;
  bool is_limited = false;  ///< Whether `total` is a control group's, as under Slurm and Docker.
};

/// The machine's, or less if this process's control group or a parent of it has a limit. /proc and /sys are
/// looked for under `root`.
HostMemory host_memory(const std::filesystem::path& root = "/");

using Cores = std::bitset<1024>;

/// The threads for a rank that may run on `own` cores, when each core is divided among the ranks that may run
/// on it. `all` has the cores of each rank on the machine, this one included.
int share_of_cores(const Cores& own, std::span<const Cores> all);

}  // namespace meltemi::impl
