#pragma once

#include <meltemi/layouts/simd/across_columns.hpp>
#include <meltemi/operators/matrix/pivoting.hpp>

namespace meltemi::impl {

/// Gaussian elimination of the systems of several columns at once. It does not pivot, until a column needs
/// it.
template <class System, class Lanes>
class BandedSolver {
  using Real = typename LaneTraits<Lanes>::Real;
  static constexpr int reach = System::reach;
  static constexpr int slots = System::slots;
  static constexpr int diagonal = reach + 1;
  // Several levels are loaded at once: a GPU then waits for scratch only once, and a CPU loads whole rows.
  static constexpr int batch = System::per_level == 1 && reach <= 2 ? 4 : 1;
  /// A pivot that is this much smaller than the rest of its row would amplify rounding as much.
  static constexpr int most_growth = 32;

  struct Equation {
    Lanes item[slots];
  };

 public:
  MELTEMI_INLINE BandedSolver(const AcrossColumns<Lanes>& columns, const System& system)
      : columns_(columns), system_(system) {}

  MELTEMI_INLINE void solve() {
    int row = 0;
    MELTEMI_NO_UNROLL
    for (; row + batch <= system_.rows; row += batch) {
      if (!eliminate<batch>(row)) break;
    }
    if (batch > 1 && system_.rows - row < batch) {
      MELTEMI_NO_UNROLL
      for (; row < system_.rows; ++row) {
        if (!eliminate<1>(row)) break;
      }
    }
    if (row < system_.rows) [[unlikely]] {
      // Each by itself, so that no column's bits depend on its neighbours.
      for (int lane = 0; lane < columns_.distinct(); ++lane)
        BandedSolver<System, Real>::finish_column(system_.shifted(columns_.offset(lane)), row);
      return;
    }
    MELTEMI_NO_UNROLL
    for (; row >= batch; row -= batch) substitute<batch>(row - batch);
    MELTEMI_NO_UNROLL
    for (; row > 0; --row) substitute<1>(row - 1);
  }

  /// The rows before `row` have been eliminated.
  MELTEMI_OUT_OF_LINE static void finish_column(System system, int row) {
    BandedSolver solver(AcrossColumns<Real>(0, 1, 0), system);
    for (int j = 0; j < reach; ++j) {
      for (int k = 0; k < slots && row - reach + j >= 0; ++k)
        solver.earlier_[j].item[k] = *system.at(k, row - reach + j);
    }
    while (row < system.rows && solver.template eliminate<1>(row)) ++row;
    if (row < system.rows) {
      row = solve_with_pivoting(system, row);
      for (int t = 0; t < reach && row + t < system.rows; ++t) solver.later_[t] = *system.at(0, row + t);
    }
    for (; row > 0; --row) solver.template substitute<1>(row - 1);
  }

 private:
  /// The right-hand side, and the bands from `first` on.
  template <int Count>
  MELTEMI_INLINE void load(Equation (&rows)[Count], int v, int first) const {
    MELTEMI_UNROLL
    for (int k = 0; k < slots; ++k) {
      Lanes slot[Count]{};
      if (k == 0 || k >= first) columns_.load(system_.at(k, v), slot);
      MELTEMI_UNROLL
      for (int n = 0; n < Count; ++n) rows[n].item[k] = slot[n];
    }
  }

  /// Leaves each row with a unit diagonal and nothing below it. If a pivot is too small, it stores nothing
  /// and returns false.
  template <int Count>
  MELTEMI_INLINE bool eliminate(int v) {
    Equation rows[Count];
    load(rows, v, 1);
    auto unsafe = first_lanes<Lanes>(0);
    MELTEMI_UNROLL
    for (int n = 0; n < Count; ++n) {
      Lanes* const row = rows[n].item;
      MELTEMI_UNROLL
      for (int j = 0; j < reach; ++j) {
        const Lanes* const above = earlier_[j].item;
        row[0] = row[0] - row[1 + j] * above[0];
        MELTEMI_UNROLL
        for (int t = 1; t <= reach; ++t) row[1 + j + t] = row[1 + j + t] - row[1 + j] * above[diagonal + t];
      }
      const Lanes inverse = math::reciprocal(row[diagonal]);
      row[0] = row[0] * inverse;
      MELTEMI_UNROLL
      for (int k = diagonal + 1; k < slots; ++k) {
        row[k] = row[k] * inverse;
        const auto is_small = math::abs(row[k]) <= Lanes(most_growth);
        unsafe = unsafe || !is_small;
      }
      MELTEMI_UNROLL
      for (int j = 0; j + 1 < reach; ++j) earlier_[j] = earlier_[j + 1];
      earlier_[reach - 1] = rows[n];
    }
    if (any_of(unsafe)) return false;
    MELTEMI_UNROLL
    for (int k = 0; k < slots; ++k) {
      if (k > 0 && k <= diagonal) continue;
      Lanes slot[Count];
      MELTEMI_UNROLL
      for (int n = 0; n < Count; ++n) slot[n] = rows[n].item[k];
      columns_.store(system_.at(k, v), slot);
    }
    return true;
  }

  template <int Count>
  MELTEMI_INLINE void substitute(int v) {
    Equation rows[Count];
    load(rows, v, diagonal + 1);
    Lanes solution[Count];
    MELTEMI_UNROLL
    for (int back = 1; back <= Count; ++back) {
      const Lanes* const row = rows[Count - back].item;
      Lanes x = row[0];
      MELTEMI_UNROLL
      for (int t = 0; t < reach; ++t) x = x - row[diagonal + 1 + t] * later_[t];
      solution[Count - back] = x;
      MELTEMI_UNROLL
      for (int t = reach - 1; t > 0; --t) later_[t] = later_[t - 1];
      later_[0] = x;
    }
    columns_.store(system_.at(0, v), solution);
  }

  AcrossColumns<Lanes> columns_;
  System system_;
  Equation earlier_[reach]{};
  Lanes later_[reach]{};
};

}  // namespace meltemi::impl
