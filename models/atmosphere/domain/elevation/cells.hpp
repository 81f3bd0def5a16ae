#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

namespace meltemi::atmosphere::impl::elevation {

/// The map's cells along one direction, and the part that each of the file's points has in them.
struct Axis {
  struct Share {
    std::size_t cell = 0;
    double weight = 0;  ///< Stays 0 for a repeated point.
  };
  std::vector<double> centres;
  std::vector<double> edges;  ///< In the measure of area: longitude, or the sine of latitude.
  std::vector<Share> shares;
  double spacing = 0;
};

struct Cells {
  Axis east;
  Axis north;
  std::vector<float> heights;  ///< In metres, row by row from the south.
  std::string variable{};
  bool has_units = true;
  double missing_share = 0;  ///< Of the file's values.
};

/// An empty `variable` is searched for. Throws an InputError if the file is missing, damaged, ambiguous or
/// regional.
Cells read_cells(const std::filesystem::path& path, const std::string& variable);

}  // namespace meltemi::atmosphere::impl::elevation
