#pragma once

#include <algorithm>
#include <limits>
#include <optional>
#include <vector>

#include <meltemi/models/driver/netcdf/netcdf_file.hpp>

namespace meltemi::driver::impl {

/// Turns the stored numbers of a variable into values, as its attributes say: _Unsigned, _FillValue,
/// missing_value, valid_range, valid_min, valid_max, scale_factor and add_offset.
class Unpacking {
 public:
  Unpacking(const NetcdfFile& file, int variable);

  /// Nothing if the value is missing.
  std::optional<double> operator()(double stored) const {
    if (stored < 0) stored += wrap_;
    const double value = scale_ * stored + offset_;
    const double bounded = bounds_are_unpacked_ ? value : stored;
    if (!(bounded >= least_ && bounded <= most_) || std::ranges::find(missing_, stored) != missing_.end())
      return std::nullopt;
    return value;
  }

 private:
  double scale_, offset_;
  double wrap_ = 0;  ///< What makes a negative number its unsigned twin.
  std::vector<double> missing_;
  double least_ = std::numeric_limits<double>::lowest(), most_ = std::numeric_limits<double>::max();
  bool bounds_are_unpacked_ = false;
};

}  // namespace meltemi::driver::impl
