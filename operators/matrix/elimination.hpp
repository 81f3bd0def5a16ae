#pragma once

#include <meltemi/layouts/simd/math.hpp>

namespace meltemi::impl {

/// The same level of several columns, one in each lane.
template <class Lanes>
class AcrossColumns {
  using Real = typename LaneTraits<Lanes>::Real;

 public:
  /// Lanes past the last column repeat it.
  MELTEMI_INLINE AcrossColumns(int first, int count, int pitch) {
    for (int lane = 0; lane < width_of<Lanes>; ++lane) {
      offset_[lane] = (first + lane < count ? first + lane : count - 1) * pitch;
    }
  }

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

 private:
  int offset_[width_of<Lanes>];
};

/// Gaussian elimination without pivoting, for `Reach` bands on each side of the diagonal. Slot 0 holds the
/// right-hand side and gets the solution; the next slots hold the bands from the lowest up, with zeros
/// outside the matrix.
template <int Reach, class Lanes>
class BandedSolver {
  using Real = typename LaneTraits<Lanes>::Real;
  static constexpr int slots = 2 * Reach + 2;
  static constexpr int diagonal = Reach + 1;
  // Each level waits for the one before it, so a GPU loads several at once and waits for scratch only once.
  static constexpr int batch = on_gpu ? 4 : 1;

  struct Equation {
    Lanes item[slots];
  };

 public:
  MELTEMI_INLINE BandedSolver(const AcrossColumns<Lanes>& columns, Real* first_slot, int slot_size)
      : columns_(columns), first_slot_(first_slot), slot_size_(slot_size) {}

  MELTEMI_INLINE void solve(int levels) {
    int v = 0;
    MELTEMI_NO_UNROLL
    for (; v + batch <= levels; v += batch) eliminate<batch>(v);
    MELTEMI_NO_UNROLL
    for (; v < levels; ++v) eliminate<1>(v);
    MELTEMI_NO_UNROLL
    for (; v >= batch; v -= batch) substitute<batch>(v - batch);
    MELTEMI_NO_UNROLL
    for (; v > 0; --v) substitute<1>(v - 1);
  }

 private:
  [[nodiscard]] MELTEMI_INLINE Real* at(int slot, int v) const { return first_slot_ + slot * slot_size_ + v; }

  /// The right-hand side, and the bands from `first` on.
  template <int Count>
  MELTEMI_INLINE void load(Equation (&rows)[Count], int v, int first) const {
    MELTEMI_UNROLL
    for (int k = 0; k < slots; ++k) {
      MELTEMI_UNROLL
      for (int n = 0; n < Count; ++n)
        rows[n].item[k] = k == 0 || k >= first ? columns_.load(at(k, v) + n) : Lanes(0);
    }
  }

  /// Leaves each row with a unit diagonal and nothing below it.
  template <int Count>
  MELTEMI_INLINE void eliminate(int v) {
    Equation rows[Count];
    load(rows, v, 1);
    MELTEMI_UNROLL
    for (int n = 0; n < Count; ++n) {
      Lanes* const row = rows[n].item;
      MELTEMI_UNROLL
      for (int j = 0; j < Reach; ++j) {
        const Lanes* const above = earlier_[j].item;
        row[0] = row[0] - row[1 + j] * above[0];
        MELTEMI_UNROLL
        for (int t = 1; t <= Reach; ++t) row[1 + j + t] = row[1 + j + t] - row[1 + j] * above[diagonal + t];
      }
      const Lanes inverse = math::reciprocal(row[diagonal]);
      MELTEMI_UNROLL
      for (int k = 0; k < slots; ++k) {
        if (k > 0 && k <= diagonal) continue;
        row[k] = row[k] * inverse;
        columns_.store(at(k, v) + n, row[k]);
      }
      MELTEMI_UNROLL
      for (int j = 0; j + 1 < Reach; ++j) earlier_[j] = earlier_[j + 1];
      earlier_[Reach - 1] = rows[n];
    }
  }

  template <int Count>
  MELTEMI_INLINE void substitute(int v) {
    Equation rows[Count];
    load(rows, v, diagonal + 1);
    MELTEMI_UNROLL
    for (int back = 1; back <= Count; ++back) {
      const Lanes* const row = rows[Count - back].item;
      Lanes x = row[0];
      MELTEMI_UNROLL
      for (int t = 0; t < Reach; ++t) x = x - row[diagonal + 1 + t] * later_[t];
      columns_.store(at(0, v) + (Count - back), x);
      MELTEMI_UNROLL
      for (int t = Reach - 1; t > 0; --t) later_[t] = later_[t - 1];
      later_[0] = x;
    }
  }

  AcrossColumns<Lanes> columns_;
  Real* first_slot_;
  int slot_size_;
  Equation earlier_[Reach]{};
  Lanes later_[Reach]{};
};

}  // namespace meltemi::impl
