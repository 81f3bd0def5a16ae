#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include <meltemi/core/meshes/mesh.hpp>

namespace meltemi::driver {

/// How a place gets its value from the four points of a file around it. Missing ones are left out.
enum class Sampling : std::uint8_t {
  bilinear,
  nearest,  ///< For categories, such as soil type.
  /// Bilinear, for an eastward or northward component: beyond the last row, each meridian keeps its value.
  vector_component
};

/// A variable of a NetCDF file on a longitude-latitude grid, and how to read it.
struct InputSource {
  /// The NetCDF file.
  std::filesystem::path file{};
  /// Its name in the file.
  std::string variable{};
  /// Between the file's longitudes and latitudes.
  Sampling sampling = Sampling::bilinear;
  /// The value for places with no valid neighbour. Without it, such a place is an InputError.
  std::optional<double> where_missing{};
  /// The date of model time 0, as yyyymmdd, yyyymmdd-HHMM or ISO 8601. A file with several records needs it.
  std::string start_date{};
  /// Whether the records repeat each calendar year, as a climatology's do. The file's own year does not
  /// matter.
  bool cyclic = false;
  /// If positive, the records repeat with this period instead, in phase with the file's dates.
  double cycle_seconds = 0;
  /// Longitudes and latitudes in radians: one for each column of a ColumnGrid, or one for a whole plane.
  std::vector<Coordinates> places{};
  /// Gives each missing point of the file the mean of its neighbours first, working inwards from the edges of
  /// a gap.
  bool fills_gaps = false;
};

}  // namespace meltemi::driver
