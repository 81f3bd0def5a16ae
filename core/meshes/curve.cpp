#include <algorithm>
#include <bit>

#include <meltemi/core/meshes/curve.hpp>

namespace meltemi::impl {
namespace {

using Pair = std::array<int, 2>;

/// The curve crosses it from the corner `start` to the next corner `ahead`.
struct Square {
  Pair start;
  Pair ahead;
  Pair aside;
  int size;

  static Square around(const Pair& sides) {
    return {{0, 0},
            {1, 0},
            {0, 1},
            static_cast<int>(std::bit_ceil(static_cast<unsigned>(std::ranges::max(sides))))};
  }

  [[nodiscard]] Pair moved(int forwards, int sideways) const {
    return {start[0] + forwards * ahead[0] + sideways * aside[0],
            start[1] + forwards * ahead[1] + sideways * aside[1]};
  }

  /// In the curve's order; the first and the last are mirrored.
  [[nodiscard]] Square quarter(int which) const {
    const int half = size / 2;
    if (which == 0) return {start, aside, ahead, half};
    if (which < 3) return {moved(which == 1 ? 0 : half, half), ahead, aside, half};
    return {moved(size - 1, half - 1), {-aside[0], -aside[1]}, {-ahead[0], -ahead[1]}, half};
  }

  [[nodiscard]] int lowest(int axis) const { return std::min(start[axis], moved(size - 1, size - 1)[axis]); }

  [[nodiscard]] int cells_within(const Pair& sides) const {
    return std::clamp(sides[0] - lowest(0), 0, size) * std::clamp(sides[1] - lowest(1), 0, size);
  }

  [[nodiscard]] bool holds(int x, int y) const {
    return x >= lowest(0) && x < lowest(0) + size && y >= lowest(1) && y < lowest(1) + size;
  }
};

}  // namespace

std::array<int, 2> Curve::cell(int number) const {
  Square square = Square::around(sides_);
  while (square.size > 1) {
    int which = 0;
    for (; which < 3 && number >= square.quarter(which).cells_within(sides_); ++which)
      number -= square.quarter(which).cells_within(sides_);
    square = square.quarter(which);
  }
  return square.start;
}

int Curve::number(int x, int y) const {
  int number = 0;
  for (Square square = Square::around(sides_); square.size > 1;) {
    int which = 0;
    for (; which < 3 && !square.quarter(which).holds(x, y); ++which)
      number += square.quarter(which).cells_within(sides_);
    square = square.quarter(which);
  }
  return number;
}

}  // namespace meltemi::impl
