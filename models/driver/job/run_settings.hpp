#pragma once

#include <array>
#include <functional>
#include <optional>
#include <vector>

#include <meltemi/models/driver/files/folder.hpp>
#include <meltemi/models/driver/files/log.hpp>
#include <meltemi/models/driver/interface/definition.hpp>
#include <meltemi/models/driver/job/summary.hpp>
#include <meltemi/models/driver/output/diagnostic.hpp>
#include <meltemi/models/driver/output/series_file.hpp>
#include <meltemi/models/driver/time/timeline.hpp>

namespace meltemi::driver::impl {

/// How to run a model, whatever its equations.
struct RunSettings {
  Communicator ranks;
  Timeline timeline;
  Provenance provenance;
  FolderChoice folder;
  std::vector<Variable> variables;
  std::vector<Diagnostic> diagnostics;
  /// If present, run() writes it too.
  std::optional<DefaultSet> default_set;
  /// The length of run that the default set's period suits, if not this job's own.
  std::optional<Duration> default_set_span;
  std::optional<std::array<int, 3>> output_points;  ///< East, north and up.
  bool at_model_levels = true;
  bool overlap_output = true;
  int compression = 0;
  Period checkpoints;
  std::optional<std::filesystem::path> restart_file;
  /// The merged config with another path as its restart_file. Empty unless the config names a checkpoint.
  std::function<std::string(const std::string&)> config_restarting_from;
  /// Folders of the job's unfinished runs, whose later records this run writes again.
  std::vector<std::filesystem::path> unfinished_runs;
  /// How the job ended, if it has reached its end already. There is then nothing to run.
  std::optional<Summary> finished;
  std::optional<std::chrono::steady_clock::time_point> deadline;
  int check_every = 50;  ///< Steps between searches for a blow-up; 0: only at the ends and at checkpoints.
  bool check_conservation = false;
  bool log_progress = true;
  bool log_to_file = false;
  bool profile = false;

  /// With the default set.
  [[nodiscard]] std::vector<Diagnostic> all_diagnostics() const;
  /// The step of its first record; Timeline::never if this run has no use for the diagnostic.
  [[nodiscard]] std::int64_t first_record(const Diagnostic& diagnostic) const;
};

/// Reads the keys that every model has. `output_dir` is the option --output-dir. Problems go to the config's
/// findings.
RunSettings read_run_settings(LayeredConfig& config, const Plan& plan, const DefaultSet& default_set,
                              const std::optional<std::string>& output_dir, const Communicator& ranks);

/// Notes the settings that have no effect, as only the model's grid and totals can tell.
void note_idle_settings(const RunSettings& settings, const ModelFacts& facts, Log& log);

}  // namespace meltemi::driver::impl
