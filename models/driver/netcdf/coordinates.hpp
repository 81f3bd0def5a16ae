#pragma once

#include <cstddef>
#include <numbers>
#include <vector>

#include <meltemi/models/driver/netcdf/netcdf_file.hpp>

namespace meltemi::driver::impl {

inline constexpr double degree = std::numbers::pi / 180;

/// The variable that gives the longitudes or the latitudes of a field, and the place of its dimension.
struct FileCoordinate {
  int variable;
  std::size_t position;
};

struct LonLatField {
  int variable;
  FileCoordinate longitude, latitude;
};

/// Refuses a file that has none.
std::vector<LonLatField> lon_lat_fields(const NetcdfFile& file);

/// A coordinate in radians, put in rising order.
struct Points {
  std::vector<double> values;
  std::size_t stored_count = 0;
  bool reversed = false;
  double usual_step = 0, widest_step = 0;

  [[nodiscard]] std::size_t stored_index(std::size_t point) const {
    return reversed ? stored_count - 1 - point : point;
  }
};

/// Without those that repeat the first ones a turn later.
Points read_longitudes(const NetcdfFile& file, int variable);

Points read_latitudes(const NetcdfFile& file, int variable);

}  // namespace meltemi::driver::impl
