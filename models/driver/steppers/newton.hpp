#pragma once

#include <sstream>

#include <meltemi/core/broadcast/functions.hpp>
#include <meltemi/core/kernels/state_sum.hpp>
#include <meltemi/core/reductions/survey.hpp>
#include <meltemi/models/driver/steppers/newton_loop.hpp>
#include <meltemi/models/driver/steppers/problem.hpp>

namespace meltemi::driver::impl {

/// Calls function(result, arguments...), for which the result starts as zero.
template <class Function, class State, class... Arguments>
void set_from_zero(const Function& function, const State& result, const Arguments&... arguments) {
  meltemi::impl::discard_values(result);
  function(result, arguments...);
}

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
    for_each_field([&](const auto& field) { progress_.push_back({field.name()}); }, y);
  }

  /// Also adds span · rate to y.
  void solve(const Problem<State>& problem, const State& rate, const State& y, double t, double span) const {
    if (span == 0) return set_from_zero(problem.implicit_tendency, rate, y, t);
    const Newton& newton = problem.newton;
    const auto iterate = [&](bool is_first, bool /*is_last*/) {
      const State& x = is_first ? rate : correction_;
      set_from_zero(problem.implicit_tendency, residual_, y, t);
      if (!is_first) assign(residual_, StateSum(residual_).add(-1, rate));
      set_from_zero(problem.solve_linearized, x, residual_, y, t, span);
      if (!is_first) assign(rate, StateSum(rate).add(1, x));
      assign(y, StateSum(y).add(span, x));
    };
    const auto has_settled = [&](bool is_first) {
      if (newton.tolerance == 0) return false;
      measure(is_first ? rate : correction_, y, span, is_first);
      return std::ranges::all_of(progress_,
                                 [&](const Progress& field) { return field.is_within(newton.tolerance); });
    };
    if (!newton_loop(newton.iterations, Closing::none, iterate, has_settled) && newton.tolerance > 0)
      refuse_divergence(newton, t);
  }

 private:
  /// Of one field, in its largest values.
  struct Progress {
    std::string name;
    double size = 0;
    double change = 0;
    double earlier_changes = 0;

    [[nodiscard]] bool is_within(double share) const { return change <= share * size && std::isfinite(size); }
  };

  void measure(const State& x, const State& y, double span, bool first) const {
    auto field = progress_.begin();
    for_each_field(
        [&](const auto& change, const auto& values) {
          field->earlier_changes = first ? 0 : std::max(field->earlier_changes, field->change);
          field->change = std::abs(span) * largest_magnitude(change);
          field->size = largest_magnitude(values);
          ++field;
        },
        x, y);
  }

  /// An iteration that has run out of turns may stand if it was closing in.
  void refuse_divergence(const Newton& newton, double t) const {
    for (const Progress& field : progress_) {
      const bool closes_in = field.earlier_changes == 0
                                 ? std::isfinite(field.change + field.size)
                                 : field.change < field.earlier_changes / 2 && field.is_within(0.1);
      if (closes_in || field.is_within(newton.tolerance)) continue;
      std::ostringstream text;
      text << "Newton's method does not converge at time " << t << ": iteration " << newton.iterations
           << " still changed '" << field.name << "' by " << field.change << ", where its largest value is "
           << field.size << ". Take a shorter step, or check solve_linearized.";
      throw InputError(text.str());
    }
  }

  State residual_;
  State correction_;
  mutable std::vector<Progress> progress_;
};

}  // namespace meltemi::driver::impl
