#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include <meltemi/models/driver/input/input_source.hpp>

namespace meltemi::driver::impl {

enum class LevelKind : std::uint8_t { none, height, pressure };

/// A variable of a longitude-latitude NetCDF file, sampled at fixed places. A place's values do not depend on
/// the other places. Whatever is wrong with the file or the source is an InputError. Copies share the open
/// file.
class LonLatVariable {
 public:
  /// `places` are in radians, and may be empty.
  LonLatVariable(const InputSource& source, const std::vector<Coordinates>& places);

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

  /// Throws the InputError "The input file PATH (variable NAME) " + `problem`.
  [[noreturn]] void refuse(const std::string& problem) const;

 private:
  struct Parts;
  std::shared_ptr<const Parts> parts_;
};

}  // namespace meltemi::driver::impl
