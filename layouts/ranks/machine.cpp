#include <algorithm>
#include <fstream>
#include <iterator>
#include <optional>
#include <sstream>
#include <string>
#include <vector>

#include <unistd.h>

#include <meltemi/layouts/ranks/machine.hpp>

namespace meltemi::impl {
namespace {

using std::filesystem::path;

/// What one version of control groups calls things.
struct Version {
  const char *file_system, *controller, *limit, *usage, *active_cache, *inactive_cache;
};
constexpr Version version_1{"cgroup",
                            "memory",
                            "memory.limit_in_bytes",
                            "memory.usage_in_bytes",
                            "total_active_file",
                            "total_inactive_file"};
constexpr Version version_2{"cgroup2", "", "memory.max", "memory.current", "active_file", "inactive_file"};

/// The number after `label`, or the first if that is empty.
std::optional<double> number_in(const path& file, const std::string& label = "") {
  std::ifstream text(file);
  for (std::string word; word != label && text >> word;) {
  }
  double number = 0;
  return text >> number ? std::optional(number) : std::nullopt;
}

bool lists(const std::string& with_commas, const std::string& word) {
  return ("," + with_commas + ",").find("," + word + ",") != std::string::npos;
}

/// From lines of the form "number:controllers:group".
std::optional<path> own_group(const path& root, const Version& version) {
  std::ifstream lines(root / "proc/self/cgroup");
  for (std::string number, controllers, group; std::getline(lines, number, ':') &&
                                               std::getline(lines, controllers, ':') &&
                                               std::getline(lines, group);) {
    if (lists(controllers, version.controller)) return group;
  }
  return std::nullopt;
}

/// Of this process's group and of those above it. A container sees only its own part of the hierarchy.
std::vector<path> group_folders(const path& root, const Version& version) {
  const auto group = own_group(root, version);
  std::vector<path> folders;
  std::ifstream mounts(root / "proc/self/mountinfo");
  for (std::string line; group && std::getline(mounts, line);) {
    // The fourth and fifth fields are what is mounted and where; the last three its type, source and options.
    std::istringstream text(line);
    const std::vector<std::string> fields(std::istream_iterator<std::string>(text), {});
    if (fields.size() < 10 || fields[fields.size() - 3] != version.file_system) continue;
    if (*version.controller != 0 && !lists(fields.back(), version.controller)) continue;
    const path below = group->lexically_relative(fields[3]);
    if (below.empty() || *below.begin() == "..") continue;
    folders.push_back(root / path(fields[4]).relative_path());
    for (const path& part : below) folders.push_back(folders.back() / part);
  }
  return folders;
}

}  // namespace

HostMemory host_memory(const path& root) {
  const double pages =
      static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  const double total = 1024 * number_in(root / "proc/meminfo", "MemTotal:").value_or(pages / 1024);
  HostMemory memory{total, 1024 * number_in(root / "proc/meminfo", "MemAvailable:").value_or(total / 1024)};
  for (const Version& version : {version_1, version_2}) {
    for (const path& folder : group_folders(root, version)) {
      const path statistics = folder / "memory.stat";
      // Version 1 also tells the limits of parents that are out of sight.
      const double limit = std::min(number_in(folder / version.limit).value_or(total),
                                    number_in(statistics, "hierarchical_memory_limit").value_or(total));
      if (limit >= total) continue;
      // Cached files count as used, but give way.
      const double used = number_in(folder / version.usage).value_or(0) -
                          number_in(statistics, version.active_cache).value_or(0) -
                          number_in(statistics, version.inactive_cache).value_or(0);
      memory = {std::min(memory.total, limit), std::min(memory.free, std::clamp(limit - used, 0.0, limit)),
                true};
    }
  }
  return memory;
}

int share_of_cores(const Cores& own, std::span<const Cores> all) {
  double share = 1e-6;  // Against rounding in the sum.
  for (std::size_t core = 0; core < own.size(); ++core) {
    if (own[core])
      share += 1.0 /
               static_cast<double>(std::ranges::count_if(all, [&](const Cores& each) { return each[core]; }));
  }
  return std::max(1, static_cast<int>(share));
}

}  // namespace meltemi::impl
