#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace meltemi::driver::impl {

/// An open NetCDF file. A failure throws InputError when reading, and MachineError when writing.
/// Dimensions and variables are known by NetCDF's own numbers. The library is not thread-safe, so calls to it
/// take turns: threads may use different files at once.
class NetcdfFile {
 public:
  enum class Mode : std::uint8_t {
    read,
    create,
    /// In the classic format, where a record counts only once it is written and nothing earlier changes, so a
    /// kill cannot damage the file. Call end_definitions() before writing.
    create_classic
  };
  /// In place of a variable: the file itself.
  static constexpr int global = -1;
  /// In place of a dimension's size.
  static constexpr std::size_t unlimited = 0;

  /// Call it before another thread uses a file: HDF5 prints its inner errors on all threads but the first.
  static void start_library();

  /// `record_bytes` is a hint for the size of its buffer.
  NetcdfFile(std::filesystem::path path, Mode mode, std::size_t record_bytes = 0);
  /// Opens a user's file for reading, and refuses one that is absent or cut short. `title` is what messages
  /// call it, such as "The elevation file ground.nc".
  NetcdfFile(std::filesystem::path path, std::string title);
  ~NetcdfFile();
  NetcdfFile(const NetcdfFile&) = delete;
  NetcdfFile& operator=(const NetcdfFile&) = delete;

  int add_dimension(const std::string& name, std::size_t size);
  int add_variable(const std::string& name, const std::vector<int>& dimensions,
                   bool single_precision = false);
  /// Empty text sets nothing.
  void set_attribute(int variable, const char* name, std::string_view text);
  /// Gives the variable a `_FillValue`, rounded to its precision.
  void set_fill_value(int variable, double value);
  /// Of a variable of another file, or of that file itself.
  void copy_attributes(int variable, const NetcdfFile& from, int its_variable);
  /// In chunks of this shape, with their bytes shuffled.
  void deflate(int variable, int level, const std::vector<std::size_t>& chunk);
  void end_definitions();
  /// Writes a whole variable.
  void write(int variable, std::span<const double> values);
  /// Writes from the value `first` on, counting through the dimensions with the last fastest.
  void write_from(int variable, std::size_t first, std::span<const double> values);
  /// Writes all values at one index of the first dimension.
  void write_record(int variable, std::size_t record, std::span<const double> values);
  /// Leaves the file complete, should the process end.
  void flush();
  /// Unlike the destructor, this reports a failure.
  void close();
  /// Closes it after a failure.
  void abandon();
  /// The file stays open.
  void rename(std::filesystem::path path);

  /// Throws an InputError that reads as a sentence about the file, if `problem` is like "has no levels."
  [[noreturn]] void refuse(const std::string& problem) const;

  [[nodiscard]] int variable_count() const;
  [[nodiscard]] std::string name(int variable) const;
  /// Indexed by their numbers.
  [[nodiscard]] std::vector<std::string> variable_names() const;
  /// Empty if there is none.
  [[nodiscard]] std::string attribute(int variable, const char* name) const;
  /// Empty if there is no such attribute.
  [[nodiscard]] std::vector<double> numbers(int variable, const char* attribute) const;
  [[nodiscard]] double number(int variable, const char* attribute, double fallback) const;
  [[nodiscard]] std::optional<double> fill_value(int variable) const;
  /// Whether values that were never written read as the fill value.
  [[nodiscard]] bool is_prefilled(int variable) const;
  /// An nc_type.
  [[nodiscard]] int type(int variable) const;
  [[nodiscard]] std::vector<int> dimensions(int variable) const;
  [[nodiscard]] std::string dimension_name(int dimension) const;
  [[nodiscard]] std::vector<std::size_t> shape(int variable) const;
  [[nodiscard]] std::size_t size(int variable) const;
  /// Ones if the variable is not stored in chunks.
  [[nodiscard]] std::vector<std::size_t> chunk_shape(int variable) const;
  /// Resizes `values` to hold the box.
  void read_box(int variable, const std::vector<std::size_t>& start, const std::vector<std::size_t>& count,
                std::vector<double>& values) const;
  /// Reads all values at `count` indices of the first dimension.
  [[nodiscard]] std::vector<double> read_records(int variable, std::size_t first, std::size_t count) const;
  /// The rows of a table of characters, without their padding.
  [[nodiscard]] std::vector<std::string> read_texts(int variable) const;
  /// Counts as write_from() does.
  void read_from(int variable, std::size_t first, std::span<double> values) const;
  [[nodiscard]] bool is_classic() const;

 private:
  void check(int status) const;

  std::filesystem::path path_;
  std::string title_;  // Empty for the project's own files.
  Mode mode_;
  int id_ = -1;
};

/// Makes a classic file, which must not be open for writing, forget its later records. It needs no free
/// space.
void keep_first_records(const std::filesystem::path& path, std::size_t count);

}  // namespace meltemi::driver::impl
