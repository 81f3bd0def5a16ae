#pragma once

#include <utility>

#include <meltemi/layouts/simd/math.hpp>

namespace meltemi::impl {

#ifndef MELTEMI_GPU

/// Turns packs along levels into packs across columns, and back, in squares of four, or of two in the
/// narrowest packs.
template <class Real>
struct Squares {
  static constexpr int width = width_of<Pack<Real>>;
  static constexpr int side = width < 4 ? 2 : 4;
  using Row [[gnu::vector_size(side * sizeof(Real)), gnu::aligned(sizeof(Real))]] = Real;

  /// So many rows side by side, from offsets[0], offsets[side] and so on.
  template <int Rows = width / side>
  static auto gather(const Real* data, const int* offsets) {
    if constexpr (Rows == 1) {
      return *reinterpret_cast<const Row*>(data + offsets[0]);
    } else {
      return [&]<int... k>(std::integer_sequence<int, k...> /*lanes*/) {
        return __builtin_shufflevector(gather<Rows / 2>(data, offsets),
                                       gather<Rows / 2>(data, offsets + Rows / 2 * side), k...);
      }(std::make_integer_sequence<int, Rows * side>{});
    }
  }

  /// The inverse of that.
  template <int First = 0>
  static void scatter(Real* data, const int* offsets, const Pack<Real>& rows) {
    [&]<int... k>(std::integer_sequence<int, k...> /*lanes*/) {
      *reinterpret_cast<Row*>(data + offsets[First]) =
          __builtin_shufflevector(rows.values, rows.values, (First + k)...);
    }(std::make_integer_sequence<int, side>{});
    if constexpr (First + side < width) scatter<First + side>(data, offsets, rows);
  }

  /// Each round interleaves the first half of the packs with the second.
  static void transpose(Pack<Real>* packs) {
    MELTEMI_UNROLL
    for (int round = 1; round < side; round *= 2) {
      Pack<Real> mixed[side];
      MELTEMI_UNROLL
      for (int r = 0; r < side / 2; ++r) {
        mixed[2 * r] = interleaved<0>(packs[r], packs[r + side / 2]);
        mixed[2 * r + 1] = interleaved<side / 2>(packs[r], packs[r + side / 2]);
      }
      MELTEMI_UNROLL
      for (int r = 0; r < side; ++r) packs[r] = mixed[r];
    }
  }

 private:
  template <int From>
  static Pack<Real> interleaved(const Pack<Real>& a, const Pack<Real>& b) {
    return [&]<int... k>(std::integer_sequence<int, k...> /*lanes*/) {
      return Pack<Real>::of(__builtin_shufflevector(
          a.values, b.values, (k / side * side + From + k % side / 2 + k % 2 * width)...));
    }(std::make_integer_sequence<int, width>{});
  }
};

#endif

/// The same level of several columns, one in each lane.
template <class Lanes>
class AcrossColumns {
  using Real = typename LaneTraits<Lanes>::Real;

 public:
  /// Lanes past the last column repeat it.
  MELTEMI_INLINE AcrossColumns(int first, int count, int pitch)
      : distinct_(math::min(count - first, width_of<Lanes>)), pitch_(pitch) {
    for (int lane = 0; lane < width_of<Lanes>; ++lane) {
      offset_[lane] = (first + lane < count ? first + lane : count - 1) * pitch;
    }
  }

  [[nodiscard]] MELTEMI_INLINE int distinct() const { return is_pack<Lanes> ? distinct_ : 1; }
  [[nodiscard]] MELTEMI_INLINE int offset(int lane) const { return offset_[0] + lane * pitch_; }

  MELTEMI_INLINE Lanes load(const Real* level) const {
    return [&]<int... lane>(std::integer_sequence<int, lane...> /*lanes*/) {
      if constexpr (is_pack<Lanes>) {
        return Lanes::of(typename Lanes::Native{level[offset_[lane]]...});
      } else {
        return level[offset_[0]];
      }
    }(std::make_integer_sequence<int, width_of<Lanes>>{});
  }

  MELTEMI_INLINE void store(Real* level, const Lanes& value) const {
    [&]<int... lane>(std::integer_sequence<int, lane...> /*lanes*/) {
      ((level[offset_[lane]] = lane_of(value, lane)), ...);
    }(std::make_integer_sequence<int, width_of<Lanes>>{});
  }

  /// The same for so many levels in a row.
  template <int Count>
  MELTEMI_INLINE void load(const Real* first, Lanes (&levels)[Count]) const {
#ifndef MELTEMI_GPU
    if constexpr (is_pack<Lanes> && Count % Squares<Real>::side == 0) {
      constexpr int side = Squares<Real>::side;
      MELTEMI_UNROLL
      for (int n = 0; n < Count; ++n) {
        levels[n] = Lanes::of(Squares<Real>::gather(first + n / side * side, offset_ + n % side));
        if ((n + 1) % side == 0) Squares<Real>::transpose(levels + n + 1 - side);
      }
      return;
    }
#endif
    MELTEMI_UNROLL
    for (int n = 0; n < Count; ++n) levels[n] = load(first + n);
  }

  /// It spoils `levels`.
  template <int Count>
  MELTEMI_INLINE void store(Real* first, Lanes (&levels)[Count]) const {
#ifndef MELTEMI_GPU
    if constexpr (is_pack<Lanes> && Count % Squares<Real>::side == 0) {
      constexpr int side = Squares<Real>::side;
      MELTEMI_UNROLL
      for (int n = 0; n < Count; ++n) {
        if (n % side == 0) Squares<Real>::transpose(levels + n);
        Squares<Real>::scatter(first + n / side * side, offset_ + n % side, levels[n]);
      }
      return;
    }
#endif
    MELTEMI_UNROLL
    for (int n = 0; n < Count; ++n) store(first + n, levels[n]);
  }

 private:
  int distinct_;
  int pitch_;
  int offset_[width_of<Lanes>];
};

}  // namespace meltemi::impl
