#pragma once

#include <array>
#include <optional>
#include <vector>

#include <meltemi/models/driver/config/config.hpp>
#include <meltemi/models/driver/output/diagnostic.hpp>
#include <meltemi/models/driver/output/folder.hpp>
#include <meltemi/models/driver/output/series_file.hpp>
#include <meltemi/models/driver/time/timeline.hpp>

namespace meltemi::driver {

/// How to run a model, whatever its equations.
struct RunSettings {
  Timeline timeline;
  Provenance provenance;
  FolderChoice folder;
  std::vector<Diagnostic> diagnostics;
  /// If present, run() writes it too, together with the model's own default averages.
  std::optional<DefaultSet> default_set;
  std::optional<std::array<int, 3>> output_points;  ///< Longitudes, latitudes and heights.
  int check_every = 50;  ///< Steps between searches for a blow-up; 0: only at the end.
  bool check_conservation = false;
  bool log_progress = true;
  bool log_to_file = false;
  bool profile = false;
};

/// Reads the keys of time, output and checks, for a model that offers `variables`. It leaves the config and
/// parameters of the provenance to the caller. Problems go to the config's findings.
RunSettings read_run_settings(Config& config, const std::vector<Variable>& variables,
                              const DefaultSet& default_set);

}  // namespace meltemi::driver
