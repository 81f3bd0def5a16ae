#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include <meltemi/models/driver/job/run_settings.hpp>
#include <meltemi/models/driver/output/write_queue.hpp>

namespace meltemi::driver::impl {

class Checkpoint;

/// A file that a run will write, and the earliest time that a record in it can have.
struct SeriesStart {
  std::string file_name;
  Duration time;
};

/// Samples a model's diagnostics and writes their records, each on its schedule.
class Recorder {
 public:
  /// Creates the probes, but no files yet. The model and the settings must outlive it.
  Recorder(Runnable& model, const std::vector<Diagnostic>& diagnostics, const RunSettings& settings);

  /// The variables that are asked for on pressure levels, and have no levels.
  [[nodiscard]] std::vector<std::string> without_levels() const;
  /// As they are before the first record().
  [[nodiscard]] std::vector<SeriesStart> starts() const;

  /// The next step at which record() has work.
  [[nodiscard]] std::int64_t next_step() const;
  /// Does what is due once the model has reached `step`. Its records may be written after it returns. Only
  /// the first rank has a folder.
  void record(std::int64_t step, OutputFolder* folder);
  /// Throws if a record could not be written.
  void check_writes() { queue_.wait_for(0); }
  /// Returns when all records are on the disk. NetCDF is then free until the next record().
  void flush();
  /// After the last record.
  void compress_files(int level);

  /// The unfinished periods of the reductions.
  std::vector<Saved> saved();
  /// Takes up those periods. Gives the files of the reductions that the checkpoint lacks.
  std::vector<std::string> restore(const Checkpoint& checkpoint);

 private:
  struct Stream {
    Diagnostic diagnostic;
    Variable variable;
    std::unique_ptr<Probe> probe;
    std::unique_ptr<SeriesFile> file{};  // The queue's thread creates it with its first record.
    std::filesystem::path path{};
    bool is_written = true;  // If not, it only gives the other component to the mean of a vector.
    std::int64_t next_sample = 0;
    std::int64_t next_record = 0;
    Duration since{};    // The start of the present period.
    Duration covered{};  // From then to the last sample. Each stands for the time since the one before.
    bool has_begun = false;
    std::int64_t last_task = 0;  // Until it has finished, the probe's buffer is in use.

    [[nodiscard]] bool is_snapshot() const { return diagnostic.reduction == Reduction::snapshot; }
    Saved saved_span();
    std::vector<Saved> saved_values();
  };
  [[nodiscard]] std::unique_ptr<Probe> make_probe(const Diagnostic& diagnostic) const;
  void add_stream(const Diagnostic& diagnostic, bool is_written);
  void join_partners();
  // Each of these says whether the checkpoint has the stream's period.
  static bool restore(Stream& stream, const Checkpoint& checkpoint);
  bool restore_format_1(Stream& stream, const Checkpoint& checkpoint);
  void create_file(Stream& stream, OutputFolder* folder);
  void write(Stream& stream, Duration now, OutputFolder* folder);
  void deliver(Stream& stream, const Portion& portion, const PendingRecord& values, const PieceTaker& take);

  Runnable& model_;
  const RunSettings& settings_;
  bool single_precision_;
  std::vector<Stream> streams_;
  std::int64_t flushed_tasks_ = 0;
  std::vector<double> record_;  // The queue's alone.
  WriteQueue queue_;            // Last, so that it finishes while the streams still exist.
};

}  // namespace meltemi::driver::impl
