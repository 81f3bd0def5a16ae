#include <algorithm>
#include <bit>

#include <meltemi/core/meshes/curve.hpp>

namespace meltemi::impl {

Curve::Curve(int width, int height)
    : width_(width), height_(height), numbers_(std::size_t{1} * width * height) {
  cells_.reserve(numbers_.size());
  visit({0, 0}, {1, 0}, {0, 1},
        static_cast<int>(std::bit_ceil(static_cast<unsigned>(std::max(width, height)))));
}

// Crosses a square from its corner `start` to the next corner `ahead`, skipping what lies outside the
// rectangle.
void Curve::visit(std::array<int, 2> start, std::array<int, 2> ahead, std::array<int, 2> aside, int size) {
  const auto moved = [&](int forwards, int sideways) {
    return std::array{start[0] + forwards * ahead[0] + sideways * aside[0],
                      start[1] + forwards * ahead[1] + sideways * aside[1]};
  };
  const auto opposite = moved(size - 1, size - 1);
  if (std::min(start[0], opposite[0]) >= width_ || std::min(start[1], opposite[1]) >= height_) return;
  if (size == 1) {
    numbers_[start[0] + width_ * start[1]] = static_cast<int>(cells_.size());
    cells_.push_back(start);
    return;
  }
  const int half = size / 2;
  visit(start, aside, ahead, half);  // this quarter is mirrored
  visit(moved(0, half), ahead, aside, half);
  visit(moved(half, half), ahead, aside, half);
  visit(moved(size - 1, half - 1), {-aside[0], -aside[1]}, {-ahead[0], -ahead[1]}, half);
}

}  // namespace meltemi::impl
