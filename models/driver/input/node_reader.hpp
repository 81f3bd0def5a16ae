#pragma once

#include <cstddef>
#include <vector>

#include <meltemi/models/driver/input/axes.hpp>
#include <meltemi/models/driver/input/stencils.hpp>
#include <meltemi/models/driver/netcdf/unpacking.hpp>

namespace meltemi::driver::impl {

/// Reads a variable at some points of its grid, in boxes of bounded size around them.
class NodeReader {
 public:
  /// The file and the axes must outlive this.
  NodeReader(const NetcdfFile& file, const Axes& axes, const std::vector<GridNode>& nodes);

  /// Unpacked, as [level][node] with the levels as they are stored. NaN stands for a missing value.
  [[nodiscard]] std::vector<std::vector<double>> read(std::size_t record) const;

 private:
  /// Of the two horizontal dimensions, the inner is the one that varies faster in the file.
  struct Point {
    std::size_t outer, inner, node;
  };
  struct Box {
    std::size_t first_outer, last_outer;
    std::vector<Point> points;  // In rising order of inner.
  };

  const NetcdfFile& file_;
  const Axes& axes_;
  Unpacking unpack_;
  std::size_t outer_position_, inner_position_, node_count_;
  std::vector<Box> boxes_;
};

}  // namespace meltemi::driver::impl
