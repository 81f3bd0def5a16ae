#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

namespace meltemi::atmosphere::impl {

/// The height of the ground, from a global longitude-latitude NetCDF file. Sea and missing values count as 0.
/// Cells finer than 3 arc minutes are merged as they are read, which bounds the memory whatever the file.
class ElevationMap {
 public:
  /// An empty `variable` is searched for. Throws an InputError if the file is missing, damaged, ambiguous or
  /// regional.
  explicit ElevationMap(const std::filesystem::path& path, const std::string& variable = {});

  /// The area mean in metres within about `half_width` of a place; where the file's cells are wider than that
  /// disc, the bilinear interpolant. Angles are in radians. The cost does not grow with `half_width`.
  [[nodiscard]] double mean_around(double longitude, double latitude, double half_width) const;

 private:
  void close_poles();
  void integrate();
  [[nodiscard]] double interpolated(double longitude, double latitude) const;
  [[nodiscard]] double disc_mean(double longitude, double latitude, double radius) const;

  std::vector<double> longitudes_;  ///< Of the cells' centres, and the first again one turn later.
  std::vector<double> latitudes_;   ///< Of the cells' centres, between the two poles.
  std::vector<float> heights_;      ///< A row for each of latitudes_.
  std::vector<double> longitude_edges_;
  std::vector<double> sine_edges_;  ///< Of latitude, in which areas are rectangles.
  std::vector<double> volumes_;     ///< The integral of height to the south-west of each corner.
  std::size_t columns_ = 0;
  double spacing_ = 0;
};

}  // namespace meltemi::atmosphere::impl
