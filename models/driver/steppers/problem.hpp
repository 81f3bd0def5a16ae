#pragma once

#include <functional>

namespace meltemi::driver {

/// When Newton's method ends.
struct Newton {
  /// The most that a stage takes.
  int iterations = 1;
  /// If positive, it ends sooner once no field has changed by more than this share of its largest value. That
  /// test waits for the device. An iteration that ends without closing in throws InputError.
  double tolerance = 0;
};

/// dy/dt = E(y, t) + L(y, t) + I(y, t). Give the parts that you have, in this order. Tendencies need no DSS.
/// What a function is to set starts as zero in each call.
template <class State>
struct Problem {
  /// Sets dy from the state y at the time t.
  using Tendency = std::function<void(const State& dy, const State& y, double t)>;
  /// Sees the state y at the time t.
  using Hook = std::function<void(const State& y, double t)>;

  /// Sets dy = E.
  Tendency explicit_tendency{};

  /// Sets dy = L, which is explicit too.
  Tendency limited_tendency{};
  /// In place of the two above, if they share work: sets dy = E and limited = L.
  std::function<void(const State& dy, const State& limited, const State& y, double t)> both_tendencies{};
  /// Corrects y, to which only L has been added, so that it keeps the bounds of the state `before`.
  std::function<void(const State& y, const State& before)> limit{};

  /// Sets dy = I. It must keep a continuous state continuous, as vertical operators do.
  Tendency implicit_tendency{};
  /// Solves x - span · (∂I/∂y) x = right for x. The derivative may be approximate.
  std::function<void(const State& x, const State& right, const State& y, double t, double span)>
      solve_linearized{};
  /// How far the stepper iterates with those two.
  Newton newton{};

  /// In place of the three above, all of an implicit stage at once: solves rate = I(y + span · rate), then
  /// adds span · rate to y. The span may be 0.
  std::function<void(const State& rate, const State& y, double t, double span)> implicit_step{};
  /// Allocates such a rate. Fields that it leaves empty count as zero, and cost nothing.
  std::function<State()> make_implicit_rate{};

  /// Called on each stage after its DSS, before its implicit solve. It may change the stage.
  Hook before_solve{};
  /// Called on each finished stage before its tendencies are taken, and on the new state. It may change them.
  Hook after_stage{};
  /// Called after each stage's tendencies, with the seconds for which its explicit and its implicit ones act
  /// in this step. It serves accounts of fluxes that change from stage to stage.
  std::function<void(double explicit_seconds, double implicit_seconds)> tally{};
};

}  // namespace meltemi::driver
