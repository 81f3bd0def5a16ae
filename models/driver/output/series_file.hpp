#pragma once

#include <filesystem>
#include <memory>
#include <span>
#include <string>

#include <meltemi/models/driver/output/diagnostic.hpp>

namespace meltemi::driver::impl {

/// What every output file says of its run.
struct Provenance {
  std::string job_id;
  std::string config;      ///< The merged config, as YAML.
  std::string parameters;  ///< As TOML.
  std::string model{};
};

/// All that a file needs to know before its first record.
struct SeriesHeader {
  const Diagnostic& diagnostic;
  const Variable& variable;
  const OutputGrid& grid;
  const Provenance& provenance;
  Date start_date;
  bool single_precision;
};

/// The records of one diagnostic.
class SeriesFile {
 public:
  virtual ~SeriesFile() = default;
  /// Takes a piece of the grid's heights. They come before the first record.
  virtual void add_heights(std::size_t /*first*/, std::span<const double> /*values*/) {}
  /// Takes the next piece of the record of an interval, which is empty for a snapshot. The last piece leaves
  /// the file readable. If it throws, or the last piece never comes, the file has the earlier records alone.
  virtual void append(Duration from, Duration to, std::size_t first, std::span<const double> values) = 0;
};

/// In the form that the diagnostic asks for. Throws MachineError.
std::unique_ptr<SeriesFile> create_series_file(const std::filesystem::path& path, const SeriesHeader& header);

}  // namespace meltemi::driver::impl
