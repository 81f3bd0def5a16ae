#pragma once

#include <array>

namespace meltemi::impl {

/// Numbers the cells of a rectangle along a Hilbert curve, so that cells near in number are near in space.
/// It holds no table, so a mesh of any size takes no memory.
class Curve {
 public:
  Curve(int width, int height) : sides_{width, height} {}

  [[nodiscard]] std::array<int, 2> cell(int number) const;
  [[nodiscard]] int number(int x, int y) const;

 private:
  std::array<int, 2> sides_;
};

}  // namespace meltemi::impl
