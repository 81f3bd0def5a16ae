#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <vector>

#include <meltemi/models/driver/input/input_source.hpp>
#include <meltemi/models/driver/netcdf/coordinates.hpp>

namespace meltemi::driver::impl {

/// A point of a file's grid, by its indices as they are stored.
struct GridNode {
  std::size_t row, column;

  auto operator<=>(const GridNode&) const = default;
};

/// The part that the points of a file's grid have in the value at each of some places.
class Stencils {
 public:
  /// Refuses a place that the grid does not cover.
  Stencils(const NetcdfFile& file, const LonLatField& field, const std::vector<Coordinates>& places,
           Sampling sampling);

  /// All that the places need, each once.
  [[nodiscard]] const std::vector<GridNode>& nodes() const { return nodes_; }
  /// From values at nodes() to values at the places. In both, NaN stands for a missing value.
  [[nodiscard]] std::vector<double> apply(const std::vector<double>& at_nodes) const;

 private:
  struct Term {
    std::size_t node = 0;
    double weight = 0;
  };
  struct Stencil {
    std::array<Term, 4> corners{};
    std::size_t pole = 0;  // An index of polar_rows_.
    double weight_of_pole = 0;
  };

  Sampling sampling_;
  std::vector<GridNode> nodes_;
  std::vector<Stencil> stencils_;
  std::array<std::vector<Term>, 2> polar_rows_;  // South and north; empty where no place needs the mean.
};

/// As in "12.5 degrees east, 40 degrees south".
std::string in_degrees(const Coordinates& place);

}  // namespace meltemi::driver::impl
