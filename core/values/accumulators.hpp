#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include <Kokkos_NumericTraits.hpp>

#include <meltemi/layouts/portability.hpp>

// Each of these gives the same bits in whatever order its numbers arrive.
namespace meltemi::impl {

template <class Real>
struct Extremes {
  Real least = Kokkos::Experimental::infinity_v<Real>;
  Real greatest = -Kokkos::Experimental::infinity_v<Real>;
  int any_nan = 0;

  MELTEMI_INLINE void add(Real x) {
    x += Real(0);                  // -0 and +0 compare equal, so order would choose between them
    join({x, x, x != x ? 1 : 0});  // NOLINT(misc-redundant-expression)
  }
  MELTEMI_INLINE void join(const Extremes& other) {
    if (other.least < least) least = other.least;
    if (other.greatest > greatest) greatest = other.greatest;
    any_nan |= other.any_nan;
  }
};

/// A sum in integers, of numbers scaled to less than 2^28. It keeps 84 bits of each, and has room for 2^35 of
/// them.
struct FixedPointSum {
  static constexpr int digit_bits = 28;
  static constexpr int digits = 3;
  std::int64_t digit[digits]{};

  template <class Real>
  MELTEMI_INLINE void add(Real scaled) {
    MELTEMI_UNROLL
    for (int k = 0; k < digits; ++k) {
      const auto whole = static_cast<std::int32_t>(scaled);
      digit[k] += whole;
      scaled = (scaled - static_cast<Real>(whole)) * static_cast<Real>(1 << digit_bits);
    }
  }
  MELTEMI_INLINE void join(const FixedPointSum& other) {
    for (int k = 0; k < digits; ++k) digit[k] += other.digit[k];
  }
  [[nodiscard]] double value() const {
    const auto high = static_cast<double>(digit[0]);
    const auto rest = static_cast<double>(digit[0] - static_cast<std::int64_t>(high));
    return high + (rest + std::ldexp(static_cast<double>(digit[1]) +
                                         std::ldexp(static_cast<double>(digit[2]), -digit_bits),
                                     -digit_bits));
  }
};

/// The power of two that fits numbers with given extremes into a FixedPointSum.
template <class Real>
struct SumScale {
  Real factors[2] = {1, 1};  // two, since one might overflow
  int shift = 0;
  bool is_trivial = true;  ///< All are zero, or some are not finite.

  SumScale() = default;
  explicit SumScale(const Extremes<Real>& extremes) {
    const double largest = std::max(-extremes.least, extremes.greatest);
    is_trivial = extremes.any_nan != 0 || std::isinf(largest) || largest == 0;
    if (is_trivial) return;
    shift = FixedPointSum::digit_bits - 1 - std::ilogb(largest);
    factors[0] = std::ldexp(Real(1), shift / 2);
    factors[1] = std::ldexp(Real(1), shift - shift / 2);
  }

  template <class Lanes>
  MELTEMI_INLINE Lanes operator()(const Lanes& x) const {
    return x * factors[0] * factors[1];
  }
  [[nodiscard]] double undone(const FixedPointSum& sum) const { return std::ldexp(sum.value(), -shift); }
};

}  // namespace meltemi::impl
