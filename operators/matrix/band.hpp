#pragma once

#include <meltemi/core/values/arithmetic.hpp>

namespace meltemi {

/// One row of a banded column matrix. Its entries multiply the values that lie Low, Low + 2, ..., High half
/// levels above the row's own point: odd offsets lead from centres to faces, or back.
template <int Low, int High, class Number>
struct Band {
  static_assert(Low <= High && (High - Low) % 2 == 0, "The entries of a band lie whole levels apart.");
  /// The same band with other numbers.
  template <class Other>
  using With = Band<Low, High, Other>;
  static constexpr int low = Low;                    ///< The offset of the first entry.
  static constexpr int high = High;                  ///< That of the last.
  static constexpr int size = (High - Low) / 2 + 1;  ///< The count of entries.
  Number c[size];                                    ///< The entries, the lowest first.
};

/// Leads from centres to faces, or back.
template <class Real>
using Bidiagonal = Band<-1, 1, Real>;
/// Square, and reaches one level each way.
template <class Real>
using Tridiagonal = Band<-2, 2, Real>;
/// Square, and reaches two levels each way.
template <class Real>
using Pentadiagonal = Band<-4, 4, Real>;

/// A sum is as wide as its terms together.
template <int LowA, int HighA, int LowB, int HighB, class Number>
MELTEMI_INLINE auto operator+(const Band<LowA, HighA, Number>& a, const Band<LowB, HighB, Number>& b) {
  static_assert((LowA - LowB) % 2 == 0, "One of these matrices acts on centres and the other on faces.");
  Band<(LowA < LowB ? LowA : LowB), (HighA > HighB ? HighA : HighB), Number> sum;
  MELTEMI_UNROLL
  for (int k = 0; k < sum.size; ++k) {
    const int half = sum.low + 2 * k;
    sum.c[k] = half >= LowA && half <= HighA ? a.c[(half - LowA) / 2] : Number(-0.0);
    if (half >= LowB && half <= HighB) sum.c[k] = sum.c[k] + b.c[(half - LowB) / 2];
  }
  return sum;
}

namespace impl {

template <class T>
inline constexpr bool is_band = false;
template <int Low, int High, class Number>
inline constexpr bool is_band<Band<Low, High, Number>> = true;

}  // namespace impl
}  // namespace meltemi
