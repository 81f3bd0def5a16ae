#pragma once

#include <algorithm>
#include <numeric>

#include <meltemi/models/driver/steppers/newton.hpp>
#include <meltemi/models/driver/steppers/scheme.hpp>
#include <meltemi/operators/dss/dss.hpp>

namespace meltemi::driver {

/// Advances the state that it is given, in place. Each stage, and the result, gets a DSS.
template <StateVector State>
class Stepper {
 public:
  /// Allocates all that a step needs. Throws InputError if a part of the problem would be ignored.
  Stepper(const Scheme& scheme, const State& y, Problem<State> problem)
      : scheme_(scheme), problem_(std::move(problem)), y_(y), stage_(zeros_like(y, " of a stage")) {
    check();
    explicit_.resize(scheme.stages);
    limited_.resize(scheme.stages);
    implicit_.resize(scheme.stages);
    if (has_long_rows()) partial_sum_ = zeros_like(y, " of earlier stages");
    if (in_euler_steps()) euler_state_ = zeros_like(y, " of an Euler step");
    if (problem_.implicit_tendency) newton_ = {problem_.newton, y};
    for (int i = 0; i < scheme.stages; ++i) {
      // Each Euler step has used up the tendencies of the one before.
      if (in_euler_steps() && i > 0) {
        explicit_[i] = explicit_[0];
        limited_[i] = limited_[0];
      } else if (is_used(scheme.explicit_rows, i)) {
        if (problem_.explicit_tendency || problem_.both_tendencies) explicit_[i] = zeros_like(y, " tendency");
        if (has_limited_part()) limited_[i] = zeros_like(y, " limited tendency");
      }
      if (has_implicit_part() && is_used(scheme.implicit_rows, i)) {
        implicit_[i] = problem_.make_implicit_rate ? problem_.make_implicit_rate() : zeros_like(y, " rate");
      }
    }
  }

  /// From time t to t + dt. Allocates nothing. It waits for the device only for halos and a Newton tolerance.
  void step(double t, double dt) const {
    for (int i = 0; i < scheme_.stages; ++i) {
      const State& stage = i == 0 ? y_ : stage_;
      const double stage_time = t + dt * sum_of(scheme_.explicit_rows[i]);
      if (i > 0) combine(stage, i, dt);
      if (has_implicit_part() && is_used(scheme_.implicit_rows, i)) {
        solve_stage(i, stage, t + dt * sum_of(scheme_.implicit_rows[i]), dt * scheme_.implicit_rows[i][i]);
      }
      if (i > 0 && problem_.after_stage) problem_.after_stage(stage, stage_time);
      if (is_used(scheme_.explicit_rows, i)) take_tendencies(i, stage, stage_time);
      if (problem_.tally) {
        problem_.tally(dt * scheme_.explicit_rows[scheme_.stages][i],
                       dt * scheme_.implicit_rows[scheme_.stages][i]);
      }
    }
    combine(y_, scheme_.stages, dt);
    if (problem_.after_stage) problem_.after_stage(y_, t + dt);
  }

 private:
  using Tendencies = std::vector<State>;

  static bool is_used(const Scheme::Rows& rows, int stage) {
    return std::ranges::any_of(rows, [&](const auto& row) { return row[stage] != 0; });
  }
  static double sum_of(const Scheme::Row& row) { return std::accumulate(row.begin(), row.end(), 0.0); }
  [[nodiscard]] bool has_implicit_part() const {
    return problem_.implicit_tendency || problem_.implicit_step;
  }
  [[nodiscard]] bool has_limited_part() const {
    return problem_.limited_tendency || problem_.both_tendencies;
  }
  [[nodiscard]] bool has_explicit_part() const { return problem_.explicit_tendency || has_limited_part(); }
  /// Whether row i has weights only for the stages before i + diagonal.
  [[nodiscard]] bool uses_only(const Scheme::Rows& rows, int diagonal) const {
    for (int i = 0; i < std::ssize(rows); ++i) {
      const int known = i > scheme_.stages ? 0 : std::min(i + diagonal, scheme_.stages);
      for (int j = known; j < std::ssize(rows[i]); ++j) {
        if (rows[i][j] != 0) return false;
      }
    }
    return true;
  }
  [[nodiscard]] bool has_long_rows() const {
    return scheme_.stages * (has_implicit_part() ? 2 : 1) > meltemi::impl::most_terms;
  }
  [[nodiscard]] bool in_euler_steps() const { return problem_.limit && scheme_.euler_shares; }

  void check() const {
    const auto require = [](bool holds, const char* otherwise) {
      if (!holds) throw InputError(otherwise);
    };
    const Problem<State>& p = problem_;
    require(scheme_.stages >= 1, "A scheme has at least one stage.");
    require(
        uses_only(scheme_.explicit_rows, 0) && uses_only(scheme_.implicit_rows, 1),
        "This scheme has a weight for a stage that is not known by then. Check its count of stages, and that "
        "its first row is {}.");
    require(std::abs(sum_of(scheme_.explicit_rows[scheme_.stages]) - 1) < 1e-3 || !has_explicit_part(),
            "The row after the last stage holds a scheme's weights, which must add up to 1.");
    require(scheme_.implicit_rows[0][0] == 0, "The first stage of a scheme must be the old state.");
    require(has_explicit_part() || has_implicit_part(),
            "Give the stepper a tendency, such as {.explicit_tendency = ...}.");
    require(!p.both_tendencies || (!p.explicit_tendency && !p.limited_tendency),
            "Give both_tendencies in place of explicit_tendency and limited_tendency, not beside them.");
    require(!p.limit || has_limited_part(), "Give the transport that `limit` corrects as limited_tendency.");
    require(!p.implicit_tendency == !p.solve_linearized, "Give both implicit_tendency and solve_linearized.");
    require(!p.implicit_tendency || !p.implicit_step, "Give implicit_tendency or implicit_step, not both.");
    require(p.implicit_step || !p.make_implicit_rate, "Give make_implicit_rate only with implicit_step.");
    require(p.implicit_tendency || (p.newton.iterations == 1 && p.newton.tolerance == 0),
            "Give `newton` only with implicit_tendency and solve_linearized.");
    require(has_implicit_part() || !p.before_solve, "Give before_solve only with an implicit part.");
    require(!has_implicit_part() || scheme_.implicit_rows != Scheme::Rows{},
            "Choose ars343(), ars222() or ssp333(): this scheme cannot step an implicit part.");
  }

  void take_tendencies(int i, const State& stage, double t) const {
    if (problem_.explicit_tendency) impl::set_from_zero(problem_.explicit_tendency, explicit_[i], stage, t);
    if (problem_.limited_tendency) impl::set_from_zero(problem_.limited_tendency, limited_[i], stage, t);
    if (!problem_.both_tendencies) return;
    meltemi::impl::discard_values(limited_[i]);
    impl::set_from_zero(problem_.both_tendencies, explicit_[i], limited_[i], stage, t);
  }

  void solve_stage(int i, const State& stage, double t, double span) const {
    if (i > 0 && problem_.before_solve) problem_.before_solve(stage, t);
    if (problem_.implicit_step)
      return impl::set_from_zero(problem_.implicit_step, implicit_[i], stage, t, span);
    newton_.solve(problem_, implicit_[i], stage, t, span);
  }

  /// Sets `target` to what the stages before `row` contribute to it.
  void combine(const State& target, int row, double dt) const {
    const auto& weights = scheme_.explicit_rows[row];
    const State* base = &y_;
    if (in_euler_steps()) {
      take_euler_step(row, dt);
      base = &euler_state_;
    } else if (has_limited_part()) {
      StateSum<State> transported(y_);
      for (int j = 0; j < row; ++j) add(transported, dt * weights[j], limited_[j]);
      assign(stage_, transported);
      if (problem_.limit) problem_.limit(stage_, y_);
      base = &stage_;
    }
    StateSum<State> sum(*base);
    for (int j = 0; j < row; ++j) {
      if (!in_euler_steps()) add(sum, dt * weights[j], explicit_[j]);
      if (has_implicit_part()) add(sum, dt * scheme_.implicit_rows[row][j], implicit_[j]);
    }
    assign_with_dss(target, sum);
  }

  /// One launch sums only so many terms.
  void add(StateSum<State>& sum, double weight, const State& term) const {
    if (weight != 0 && meltemi::impl::StateTerms<State>::of(sum).count == meltemi::impl::most_terms) {
      assign(partial_sum_, sum);
      sum = StateSum<State>(partial_sum_);
    }
    sum.add(weight, term);
  }

  void take_euler_step(int row, double dt) const {
    const State& before = row == 1 ? y_ : euler_state_;
    const double share = (*scheme_.euler_shares)[row - 1];
    assign(stage_, StateSum(before).add(dt, limited_[0]));
    problem_.limit(stage_, before);
    assign_with_dss(euler_state_,
                    StateSum(y_).add(share, stage_).add(-share, y_).add(share * dt, explicit_[0]));
  }

  Scheme scheme_;
  Problem<State> problem_;
  State y_;
  State stage_;
  State euler_state_;
  State partial_sum_;
  Tendencies explicit_;
  Tendencies limited_;
  Tendencies implicit_;
  impl::NewtonSolver<State> newton_;
};

}  // namespace meltemi::driver
