#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include <meltemi/models/driver/interface/definition.hpp>
#include <meltemi/models/driver/job/run_settings.hpp>

namespace meltemi::driver::impl {

/// The options of `run` and `check`.
struct JobOptions {
  std::vector<std::string> files{};
  std::vector<std::string> assignments{};
  std::optional<std::string> job_id{};
  std::optional<std::string> output_dir{};
  bool profile = false;
  Communicator ranks{};
};

/// A model, and a valid config for it.
struct Job {
  const Definition* definition;
  Config config;
  RunSettings run;
  Estimate estimate;
  std::vector<std::string> notices;
  std::optional<StepLimit> step_limit;

  /// The model's, and those that its diagnostics are known to take.
  [[nodiscard]] double least_bytes() const;
  /// As if every variable had a value at each point.
  [[nodiscard]] double most_bytes_of_diagnostics() const;
  /// Needs a running back end.
  [[nodiscard]] std::shared_ptr<Runnable> make_model() const;
};

/// Reads the layers of a config for the model that they name. Throws an InputError that lists every problem.
Job read_job(std::span<const Definition> models, const JobOptions& options);

/// The same, from layers that have been read.
Job read_job(std::span<const Definition> models, const LayeredConfig& layers, const JobOptions& options = {});

}  // namespace meltemi::driver::impl
