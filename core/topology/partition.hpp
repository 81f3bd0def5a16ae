#pragma once

#include <algorithm>

namespace meltemi::impl {

/// A stretch of consecutive elements on the space-filling curve.
struct Share {
  int first = 0;
  int count = 0;
};

/// The share of one of `parts` ranks. Shares differ by at most one element, and may be empty.
inline Share share_of(int elements, int parts, int part) {
  const int least = elements / parts;
  const int longer = elements % parts;
  return {part * least + std::min(part, longer), least + (part < longer ? 1 : 0)};
}

}  // namespace meltemi::impl
