#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include <meltemi/models/driver/output/folder.hpp>
#include <meltemi/models/driver/output/series_file.hpp>

namespace meltemi::driver::impl {

/// Samples a model's diagnostics and writes their records, each on its schedule.
class Recorder {
 public:
  /// Creates the probes, but no files yet. `points` is the size of the regular grid.
  Recorder(Model& model, const std::vector<Diagnostic>& diagnostics,
           const std::optional<std::array<int, 3>>& points, const Timeline& timeline, Provenance provenance);

  /// The next step at which record() has work.
  [[nodiscard]] std::int64_t next_step() const;
  /// Does what is due once the model has reached `step`.
  void record(std::int64_t step, OutputFolder& folder);

 private:
  struct Stream {
    Diagnostic diagnostic;
    Variable variable;
    std::unique_ptr<Probe> probe;
    std::unique_ptr<SeriesFile> file{};  // Created with its first record, so that no file is empty.
    std::int64_t next_sample = 0;
    std::int64_t next_record = 0;
    std::int64_t last_record = 0;
    bool has_samples = false;
  };
  void write(Stream& stream, std::int64_t step, OutputFolder& folder);

  Timeline timeline_;
  Provenance provenance_;
  bool single_precision_ = false;
  std::vector<Stream> streams_;
};

}  // namespace meltemi::driver::impl
