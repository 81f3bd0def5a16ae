#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace meltemi::driver::impl {

/// An open NetCDF file. A failure throws InputError when reading, and MachineError when writing.
/// Dimensions and variables are known by NetCDF's own numbers.
class NetcdfFile {
 public:
  enum class Mode : std::uint8_t { read, create };
  /// In place of a variable: the file itself.
  static constexpr int global = -1;
  /// In place of a dimension's size.
  static constexpr std::size_t unlimited = 0;

  NetcdfFile(std::filesystem::path path, Mode mode);
  ~NetcdfFile();
  NetcdfFile(const NetcdfFile&) = delete;
  NetcdfFile& operator=(const NetcdfFile&) = delete;

  int add_dimension(const std::string& name, std::size_t size);
  int add_variable(const std::string& name, const std::vector<int>& dimensions,
                   bool single_precision = false);
  /// Empty text sets nothing.
  void set_attribute(int variable, const char* name, std::string_view text);
  /// Stores the variable in chunks of this shape, which go straight to the file.
  void set_chunks(int variable, const std::vector<std::size_t>& shape);
  /// Writes a whole variable.
  void write(int variable, std::span<const double> values);
  void write(int variable, std::span<const float> values);
  /// Writes all values at one index of the first dimension.
  void write_record(int variable, std::size_t record, std::span<const double> values);
  /// Leaves the file complete, should the process end.
  void flush();
  /// Unlike the destructor, this reports a failure.
  void close();

  /// Indexed by their numbers.
  [[nodiscard]] std::vector<std::string> variable_names() const;
  /// Empty if there is none.
  [[nodiscard]] std::string attribute(int variable, const char* name) const;
  [[nodiscard]] std::vector<std::size_t> shape(int variable) const;
  /// Reads all values at `count` indices of the first dimension.
  [[nodiscard]] std::vector<double> read_records(int variable, std::size_t first, std::size_t count) const;

 private:
  void check(int status) const;
  void check_size(int variable, std::size_t size) const;

  std::filesystem::path path_;
  Mode mode_;
  int id_ = -1;
};

}  // namespace meltemi::driver::impl
