#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include <meltemi/models/driver/netcdf/coordinates.hpp>

namespace meltemi::driver::impl {

/// A dimension of a variable, and what its coordinate says about it.
struct FileAxis {
  std::size_t position = 0, length = 0;
  std::optional<int> coordinate{};
  std::string name{}, units{};
};

/// What each dimension of a variable stands for. Those of length 1 stand for nothing.
struct Axes {
  LonLatField field;
  std::optional<FileAxis> level{}, time{};
};

Axes find_axes(const NetcdfFile& file, const std::string& variable);

/// Whatever is not time counts as levels. It refuses nothing.
std::pair<std::size_t, std::size_t> count_levels_and_records(const NetcdfFile& file,
                                                             const LonLatField& field);

inline std::size_t length_of(const std::optional<FileAxis>& axis) { return axis ? axis->length : 1; }

/// Unpacked. Refuses an axis that has no coordinate, or gaps in it.
std::vector<double> read_axis(const NetcdfFile& file, const FileAxis& axis);

}  // namespace meltemi::driver::impl
