#pragma once

#include <algorithm>

namespace meltemi {

/// The elements or columns of a grid that one rank holds: a stretch of the space-filling curve.
struct Share {
  int first = 0;  ///< In the whole grid.
  int count = 0;  ///< Zero if there are too few to go round.

  /// For an element that is counted in the whole grid.
  [[nodiscard]] bool holds(int element) const { return element >= first && element - first < count; }
};

namespace impl {

/// The share of one of `parts` ranks. Shares differ by at most one element, and may be empty.
inline Share share_of(int elements, int parts, int part) {
  const int least = elements / parts;
  const int longer = elements % parts;
  return {part * least + std::min(part, longer), least + (part < longer ? 1 : 0)};
}

/// The part whose share holds an element.
inline int owner_of(int elements, int parts, int element) {
  const int least = elements / parts;
  const int longer = elements % parts;
  return element / (least + 1) < longer ? element / (least + 1) : (element - longer) / least;
}

}  // namespace impl
}  // namespace meltemi
