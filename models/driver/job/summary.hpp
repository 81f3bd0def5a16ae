#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

#include <meltemi/models/driver/files/log.hpp>
#include <meltemi/models/driver/interface/runnable.hpp>

namespace meltemi::driver::impl {

/// How a command ended; the values are the program's exit codes.
enum class Outcome : std::uint8_t {
  done = 0,
  check_failed = 1,
  bad_input = 2,
  blew_up = 3,
  machine_failed = 4
};

inline constexpr const char* summary_name = "summary.json";

/// What a run did.
struct Summary {
  Outcome outcome = Outcome::done;
  std::string failure;     ///< Empty if the outcome is `done`.
  std::string stopped_by;  ///< What ended it early with a checkpoint, if anything did.
  std::filesystem::path folder;
  std::filesystem::path restart_file;  ///< Empty if the run started afresh.
  std::int64_t steps = 0;
  Duration simulated{};
  double stepping_seconds = 0;  ///< In Runnable::step and waiting for it.
  double output_seconds = 0;    ///< Diagnostics and checkpoints.
  double wall_seconds = 0;      ///< All of the run loop.
  std::uint64_t state_hash = 0;
  std::vector<double> drifts;  ///< Of the model's totals, relative to the start of the first run.

  [[nodiscard]] double ms_per_step() const;
  /// Simulated years per day of wall time, output included.
  [[nodiscard]] double sypd() const;
};

/// The text of summary.json.
std::string to_json(const Summary& summary, const ModelFacts& facts, const std::string& job_id);

/// The outcome and failure of the run in `folder`; nothing if it was cut off, or has not ended yet. A stopped
/// run has `stopped_by`.
std::optional<Summary> read_summary(const std::filesystem::path& folder);

/// The last lines of the log.
void report(const Summary& summary, const ModelFacts& facts, Log& log);

}  // namespace meltemi::driver::impl
