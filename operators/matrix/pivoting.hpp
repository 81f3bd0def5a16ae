#pragma once

#include <meltemi/layouts/simd/math.hpp>

namespace meltemi::impl {

/// A banded system in scratch, with `Reach` bands on each side of the diagonal and `PerLevel` rows on each
/// level. Slot 0 holds the right-hand side and gets the solution; the next slots hold the bands from the
/// lowest up, with zeros outside the matrix.
template <class RealT, int Reach, int PerLevel>
struct BandedSystem {
  using Real = RealT;
  static constexpr int reach = Reach;
  static constexpr int per_level = PerLevel;
  static constexpr int slots = 2 * Reach + 2;
  Real* data;
  int slot_size;
  int rows;

  [[nodiscard]] MELTEMI_INLINE Real* at(int slot, int row) const {
    return data + (slot * PerLevel + row % PerLevel) * slot_size + row / PerLevel;
  }
  [[nodiscard]] MELTEMI_INLINE BandedSystem shifted(int offset) const {
    return {data + offset, slot_size, rows};
  }
};

/// A row that is being eliminated, from the column of the next pivot on.
template <class System>
struct PendingRow {
  using Real = typename System::Real;
  static constexpr int width = 2 * System::reach + 1;
  Real entry[width]{};
  Real right = 0;

  /// Row `row` from column `first` on. Those before `finished` are left with a unit diagonal and what lies
  /// above it. Each is scaled to a largest entry of one, so that the choice of pivots does not depend on
  /// units.
  MELTEMI_INLINE static PendingRow of(const System& system, int row, int first, int finished) {
    PendingRow result;
    if (row >= system.rows) return result;
    result.right = *system.at(0, row);
    Real largest = 0;
    for (int column = math::max(first, row < finished ? row : row - System::reach);
         column <= row + System::reach; ++column) {
      Real& entry = result.entry[column - first];
      entry = row < finished && column == row ? Real(1) : *system.at(1 + System::reach + column - row, row);
      largest = math::max(largest, math::abs(entry));
    }
    result.divide(largest);
    return result;
  }

  MELTEMI_INLINE void divide(Real divisor) {
    for (Real& each : entry) each /= divisor;
    right /= divisor;
  }
};

/// Goes on with partial pivoting from row `finished`, and substitutes back. Returns the first row that it has
/// solved for; the ones before it are as they were.
template <class System>
MELTEMI_INLINE int solve_with_pivoting(const System& system, int finished) {
  using Row = PendingRow<System>;
  constexpr int reach = System::reach;
  const int start = math::max(finished - reach, 0);
  Row window[reach + 1];
  for (int r = 0; r <= reach; ++r) window[r] = Row::of(system, start + r, start, finished);

  for (int column = start; column < system.rows; ++column) {
    int best = 0;
    for (int r = 1; r <= reach; ++r) {
      if (math::abs(window[r].entry[0]) > math::abs(window[best].entry[0])) best = r;
    }
    Row pivot = window[best];
    window[best] = window[0];
    pivot.divide(pivot.entry[0]);
    // An exchange of rows doubles the bands above the diagonal. They take the slots of those below it too.
    *system.at(0, column) = pivot.right;
    for (int t = 1; t < Row::width; ++t) *system.at(t, column) = pivot.entry[t];
    for (int r = 0; r < reach; ++r) {
      const Row next = window[r + 1];
      for (int t = 1; t < Row::width; ++t)
        window[r].entry[t - 1] = next.entry[t] - next.entry[0] * pivot.entry[t];
      window[r].entry[Row::width - 1] = 0;
      window[r].right = next.right - next.entry[0] * pivot.right;
    }
    window[reach] = Row::of(system, column + 1 + reach, column + 1, finished);
  }

  for (int row = system.rows - 1; row >= start; --row) {
    for (int t = 1; t < Row::width && row + t < system.rows; ++t)
      *system.at(0, row) -= *system.at(t, row) * *system.at(0, row + t);
  }
  return start;
}

}  // namespace meltemi::impl
