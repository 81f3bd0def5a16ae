#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <meltemi/models/driver/checkpoints/saved_config.hpp>
#include <meltemi/models/driver/files/folder.hpp>
#include <meltemi/models/driver/job/summary.hpp>

namespace meltemi::driver::impl {

/// What a run leaves in its folder.
struct EarlierRun {
  std::filesystem::path folder;
  std::optional<SavedConfig> config;
  std::optional<Summary> summary;
  std::map<Duration, std::filesystem::path> checkpoints;
  bool has_damage = false;  ///< A checkpoint could not be read.
};

/// What is left to do for a job that is submitted again.
struct Resumption {
  /// If there is nothing, how the job ended, and how its settings differed from the present ones.
  std::optional<Summary> finished;
  std::vector<std::string> changes;
  /// Without one, the run starts afresh.
  std::optional<std::filesystem::path> checkpoint;
  /// Folders with records that the run may write again: of runs that did not reach their end, and that did.
  std::vector<std::filesystem::path> unfinished_runs;
  std::vector<std::filesystem::path> overlapped_runs;
};

/// The runs in a job's folders. It reads their small files, opens no checkpoint, and changes nothing.
class JobHistory {
 public:
  explicit JobHistory(const FolderChoice& choice);

  /// Throws InputError if it is not clear which run the config is meant to continue.
  [[nodiscard]] Resumption resumption(const SavedConfig& config) const;
  /// Leaves out a checkpoint that cannot be read.
  void forget(const std::filesystem::path& checkpoint);

 private:
  std::vector<EarlierRun> runs_;  // The oldest first.
};

}  // namespace meltemi::driver::impl
