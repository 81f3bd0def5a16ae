#pragma once

#include <array>
#include <vector>

namespace meltemi::impl {

/// Numbers the cells of a rectangle along a Hilbert curve, so that cells near in number are near in space.
class Curve {
 public:
  Curve(int width, int height);

  [[nodiscard]] const std::array<int, 2>& cell(int number) const { return cells_[number]; }
  [[nodiscard]] int number(int x, int y) const { return numbers_[x + width_ * y]; }

 private:
  void visit(std::array<int, 2> start, std::array<int, 2> ahead, std::array<int, 2> aside, int size);

  int width_;
  int height_;
  std::vector<std::array<int, 2>> cells_;
  std::vector<int> numbers_;
};

}  // namespace meltemi::impl
