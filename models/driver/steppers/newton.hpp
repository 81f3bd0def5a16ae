#pragma once

#include <meltemi/core/broadcast/functions.hpp>
#include <meltemi/core/fields/state.hpp>
#include <meltemi/core/reductions/survey.hpp>
#include <meltemi/models/driver/steppers/problem.hpp>

namespace meltemi::driver::impl {

/// Solves rate = I(y + span · rate). Iterating on the rate, not on the stage, avoids differences of large
/// numbers.
template <StateVector State>
class NewtonSolver {
 public:
  NewtonSolver() = default;
  NewtonSolver(const Newton& newton, const State& y) : residual_(zeros_like(y, " residual")) {
    if (newton.iterations < 1 || !(newton.tolerance >= 0)) {
      throw InputError("Newton's method needs at least one iteration, and a tolerance of at least 0.");
    }
    if (newton.iterations > 1) correction_ = zeros_like(y, " correction");
  }

  /// Also adds span · rate to y.
  void solve(const Problem<State>& problem, const State& rate, const State& y, double t, double span) const {
    if (span == 0) return problem.implicit_tendency(rate, y, t);
    for (int iteration = 1; iteration <= problem.newton.iterations; ++iteration) {
      const State& x = iteration == 1 ? rate : correction_;
      problem.implicit_tendency(residual_, y, t);
      if (iteration > 1) assign(residual_, StateSum(residual_).add(-1, rate));
      problem.solve_linearized(x, residual_, y, t, span);
      if (iteration > 1) assign(rate, StateSum(rate).add(1, x));
      assign(y, StateSum(y).add(span, x));
      if (problem.newton.tolerance > 0 && is_within(problem.newton.tolerance / span, x, y)) return;
    }
  }

 private:
  static bool is_within(double share, const State& x, const State& y) {
    bool within = true;
    for_each_field(
        [&](const auto& change, const auto& field) {
          within = within && largest_magnitude(change) <= std::abs(share) * largest_magnitude(field);
        },
        x, y);
    return within;
  }

  State residual_;
  State correction_;
};

}  // namespace meltemi::driver::impl
