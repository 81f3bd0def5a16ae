#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include <meltemi/models/driver/input/input_source.hpp>

namespace meltemi::driver::impl {

class NetcdfFile;
struct Axes;

enum class LevelKind : std::uint8_t { none, height, pressure };

/// With `as_stored` the levels may be of any kind, and only layers() reads them. Records then need no dates,
/// unless the source has a start_date.
enum class LevelReading : std::uint8_t { physical, as_stored };

/// A variable of a longitude-latitude NetCDF file, sampled at fixed places. A place's values do not depend on
/// the other places. Whatever is wrong with the file or the source is an InputError. Copies share the open
/// file.
class LonLatVariable {
 public:
  /// `places` are in radians, and may be empty.
  LonLatVariable(const InputSource& source, const std::vector<Coordinates>& places,
                 LevelReading reading = LevelReading::physical);

  /// As in the file.
  [[nodiscard]] const std::string& units() const;
  /// Also none if the axis of levels has length 1.
  [[nodiscard]] LevelKind level_kind() const;
  /// From the bottom up, in metres (depths are negative) or Pa. Empty for LevelKind::none.
  [[nodiscard]] const std::vector<double>& levels() const;
  /// Whether there is more than one record.
  [[nodiscard]] bool varies_in_time() const;

  struct Bracket {
    std::size_t earlier, later;
    double weight_of_later;
  };
  /// The records around a model time since start_date; {0, 0, 0} if there is only one. Refuses a time outside
  /// the dates of a file that does not repeat.
  [[nodiscard]] Bracket bracket(double seconds) const;
  /// Unpacked values, as [level][place]. LevelKind::none has one level.
  [[nodiscard]] std::vector<double> read(std::size_t record) const;

  /// The same in the file's own order of levels, with NaN for a missing value.
  [[nodiscard]] std::vector<std::vector<double>> layers(std::size_t record) const;
  [[nodiscard]] const NetcdfFile& file() const;
  [[nodiscard]] const Axes& axes() const;

  /// Throws the InputError "The input file PATH (variable NAME) " + `problem`.
  [[noreturn]] void refuse(const std::string& problem) const;

 private:
  struct Parts;
  std::shared_ptr<const Parts> parts_;
};

}  // namespace meltemi::driver::impl
