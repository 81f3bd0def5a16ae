#pragma once

#include <meltemi/core/kernels/plain_column.hpp>

namespace meltemi::atmosphere::impl {

/// In percent, with maximum-random overlap. Column code.
struct TotalCover {
  template <class Cover, class Fractions>
  MELTEMI_INLINE void operator()(Cover cover, Fractions fractions) const {
    using Real = std::remove_cvref_t<decltype(cover[0])>;
    Real clear = 1, above = 0;
    for (int k = fractions.size() - 1; k >= 0 && clear > 0; --k) {
      clear *= max(1 - max(fractions[k], above), Real(0)) / (1 - above);
      above = fractions[k];
    }
    cover[0] = 100 * (1 - clear);
  }
};

}  // namespace meltemi::atmosphere::impl
