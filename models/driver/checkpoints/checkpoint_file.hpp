#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include <meltemi/models/driver/interface/runnable.hpp>
#include <meltemi/models/driver/netcdf/netcdf_file.hpp>

// docs/checkpoints.md describes the format. Any change to it needs a new number.
namespace meltemi::driver::impl {

/// Which run a checkpoint is of, and how far that had come.
struct CheckpointHeader {
  std::string model;
  std::string grid;
  std::string float_type;
  std::string start_date;
  Duration time{};
  Duration elapsed{};      ///< Since the first run of the chain began.
  std::int64_t steps = 0;  ///< Likewise.
  std::string config;
  std::string parameters;
};

/// The file gets its name only once it is whole and on the disk. Every rank must call it, and only the first
/// needs the path. Throws MachineError.
void write_checkpoint(const Communicator& ranks, const std::filesystem::path& path,
                      const CheckpointHeader& header, const std::vector<Saved>& items);

/// A checkpoint, open for reading on every rank. All that is wrong with it throws InputError.
class Checkpoint {
 public:
  explicit Checkpoint(const std::filesystem::path& path, const Communicator& ranks = {});

  [[nodiscard]] const CheckpointHeader& header() const { return header_; }
  [[nodiscard]] const std::vector<std::string>& labels() const { return labels_; }
  [[nodiscard]] bool holds(const std::string& label) const;
  /// The count of its numbers; 0 if it is not held.
  [[nodiscard]] std::size_t size_of(const std::string& label) const;
  /// All of them. It refuses a label that it lacks.
  [[nodiscard]] std::vector<double> values(const std::string& label) const;
  /// Refuses an item that it lacks, or holds in another shape.
  void check_fit(const Saved& item) const;
  /// Sets the item to the numbers of its label.
  void restore(const Saved& item) const;
  [[noreturn]] void refuse(const std::string& why) const;

 private:
  [[nodiscard]] int id_of(const std::string& label) const;
  [[nodiscard]] bool matches_checksum(int id, std::size_t size) const;

  Communicator ranks_;
  std::filesystem::path path_;
  NetcdfFile file_;
  CheckpointHeader header_;
  std::vector<std::string> labels_;  // By the number of the variable.
};

}  // namespace meltemi::driver::impl
