#pragma once

#include <meltemi/layouts/simd/pack.hpp>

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
template <int Reach, class Lanes, class Real>
MELTEMI_INLINE void solve_banded(const AcrossColumns<Lanes>& columns, Real* slots, int slot_size,
                                 int levels) {
  constexpr int count = 2 * Reach + 2;
  struct Equation {
    Lanes item[count];
  };
  const auto load = [&](int v, int first) {
    Equation equation{};
    MELTEMI_UNROLL
    for (int k = 0; k < count; ++k) {
      if (k == 0 || k >= first) equation.item[k] = columns.load(slots + k * slot_size + v);
    }
    return equation;
  };
  constexpr int diagonal = Reach + 1;

  // Each equation is loaded one turn early, which hides that wait behind the division.
  Equation earlier[Reach]{};
  Equation next = load(0, 1);
  MELTEMI_NO_UNROLL
  for (int v = 0; v < levels; ++v) {
    Equation row = next;
    if (v + 1 < levels) next = load(v + 1, 1);
    MELTEMI_UNROLL
    for (int j = 0; j < Reach; ++j) {
      const Lanes factor = row.item[1 + j];
      row.item[0] = row.item[0] - factor * earlier[j].item[0];
      MELTEMI_UNROLL
      for (int t = 1; t <= Reach; ++t)
        row.item[1 + j + t] = row.item[1 + j + t] - factor * earlier[j].item[diagonal + t];
    }
    const Lanes inverse = Lanes(1) / row.item[diagonal];
    MELTEMI_UNROLL
    for (int k = 0; k < count; ++k) {
      if (k > 0 && k <= diagonal) continue;
      row.item[k] = row.item[k] * inverse;
      columns.store(slots + k * slot_size + v, row.item[k]);
    }
    MELTEMI_UNROLL
    for (int j = 0; j + 1 < Reach; ++j) earlier[j] = earlier[j + 1];
    earlier[Reach - 1] = row;
  }

  Lanes later[Reach]{};
  next = earlier[Reach - 1];
  MELTEMI_NO_UNROLL
  for (int v = levels - 1; v >= 0; --v) {
    const Equation row = next;
    if (v > 0) next = load(v - 1, diagonal + 1);
    Lanes x = row.item[0];
    MELTEMI_UNROLL
    for (int t = 0; t < Reach; ++t) x = x - row.item[diagonal + 1 + t] * later[t];
    columns.store(slots + v, x);
    MELTEMI_UNROLL
    for (int t = Reach - 1; t > 0; --t) later[t] = later[t - 1];
    later[0] = x;
  }
}

}  // namespace meltemi::impl
