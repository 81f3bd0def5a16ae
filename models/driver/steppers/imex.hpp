#pragma once

#include <algorithm>

#include <meltemi/models/driver/steppers/tableau.hpp>
#include <meltemi/operators/dss/dss.hpp>

namespace meltemi::driver {

/// Advances dy/dt = E(y) + I(y). The equations supply three functions:
///   explicit_tendency(dy, y)      sets dy = E(y), without DSS;
///   implicit_step(rate, y, span)  solves rate = I(y + span · rate), then adds span · rate to y; span may be
///   0; make_implicit_rate()          allocates such a rate, leaving empty the fields that I does not change.
/// The implicit step must keep a continuous state continuous.
template <StateVector State>
class ImexStepper {
 public:
  template <class Equations>
  ImexStepper(const ImexTableau& tableau, const Equations& equations, const State& y)
      : tableau_(tableau), stage_(zeros_like(y, " of a stage")) {
    for (int i = 0; i < tableau.stages; ++i) {
      if (is_used(tableau.explicit_rows, i)) explicit_[i] = zeros_like(y, " tendency");
      if (is_used(tableau.implicit_rows, i)) implicit_[i] = equations.make_implicit_rate();
    }
  }

  /// Allocates nothing and does not wait for the device.
  template <class Equations>
  void step(const Equations& equations, const State& y, double dt) const {
    for (int i = 0; i < tableau_.stages; ++i) {
      const State& stage = i == 0 ? y : stage_;
      if (i > 0) assign_with_dss(stage, row_sum(i, y, dt));
      if (is_used(tableau_.implicit_rows, i)) {
        equations.implicit_step(implicit_[i], stage, dt * tableau_.implicit_rows[i][i]);
      }
      if (is_used(tableau_.explicit_rows, i)) equations.explicit_tendency(explicit_[i], stage);
    }
    assign_with_dss(y, row_sum(tableau_.stages, y, dt));
  }

 private:
  static bool is_used(const ImexTableau::Rows& rows, int stage) {
    return std::ranges::any_of(rows, [&](const auto& row) { return row[stage] != 0; });
  }

  [[nodiscard]] StateSum<State> row_sum(int row, const State& y, double dt) const {
    StateSum<State> sum(y);
    for (int j = 0; j < row; ++j) {
      sum.add(dt * tableau_.explicit_rows[row][j], explicit_[j])
          .add(dt * tableau_.implicit_rows[row][j], implicit_[j]);
    }
    return sum;
  }

  ImexTableau tableau_;
  State stage_;
  std::array<State, ImexTableau::most_stages> explicit_;
  std::array<State, ImexTableau::most_stages> implicit_;
};

}  // namespace meltemi::driver
