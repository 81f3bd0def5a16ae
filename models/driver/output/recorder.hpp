#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include <meltemi/models/driver/run/run_settings.hpp>

namespace meltemi::driver::impl {

class Checkpoint;

/// Samples a model's diagnostics and writes their records, each on its schedule.
class Recorder {
 public:
  /// Creates the probes, but no files yet. The settings must outlive it.
  Recorder(Runnable& model, const std::vector<Diagnostic>& diagnostics, const RunSettings& settings);

  /// The next step at which record() has work.
  [[nodiscard]] std::int64_t next_step() const;
  /// Does what is due once the model has reached `step`.
  void record(std::int64_t step, OutputFolder& folder);

  /// The unfinished periods of the reductions.
  std::vector<Saved> saved();
  /// Takes up those periods. Gives the files of the reductions that the checkpoint lacks.
  std::vector<std::string> restore(const Checkpoint& checkpoint);

 private:
  struct Stream {
    Diagnostic diagnostic;
    Variable variable;
    std::unique_ptr<Probe> probe;
    std::unique_ptr<SeriesFile> file{};  // Created with its first record, so that no file is empty.
    std::int64_t next_sample = 0;
    std::int64_t next_record = 0;
    Duration since{};  // The start of the present period.
    std::int64_t samples = 0;

    [[nodiscard]] bool is_snapshot() const { return diagnostic.reduction == Reduction::snapshot; }
    Saved saved_period();
    Saved saved_values();
  };
  void write(Stream& stream, std::int64_t step, OutputFolder& folder);
  [[nodiscard]] bool is_wasted(std::int64_t next_record) const;

  Runnable& model_;
  const RunSettings& settings_;
  bool single_precision_;
  std::vector<Stream> streams_;
};

}  // namespace meltemi::driver::impl
