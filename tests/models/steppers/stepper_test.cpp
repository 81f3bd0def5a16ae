#include <meltemi/models/driver/steppers/stepper.hpp>

#include "support/fields.hpp"

namespace meltemi::tests {
namespace {

using driver::Scheme;
using driver::Stepper;

struct Population {
  CenterField<double, ColumnGrid<double>> size;
  [[nodiscard]] auto fields() const { return std::tie(size); }
};
using Y = const Population&;
using Problem = driver::Problem<Population>;

Population population(double size) {
  return {evaluate(ColumnGrid<double>(Context(), Levels::uniform(1, 1)).centers(), size)};
}

// The parts of dy/dt = y cos t - y² exp(-sin t), whose solution is exp(sin t) / (t + 1 / y₀).
void growth(Y dy, Y y, double t) { assign(dy.size, std::cos(t) * y.size); }
void crowding(Y dy, Y y, double t) { assign(dy.size, -std::exp(-std::sin(t)) * y.size * y.size); }
void solve_crowding(Y x, Y right, Y y, double t, double span) {
  assign(x.size, right.size / (1 + 2 * span * std::exp(-std::sin(t)) * y.size));
}
void step_growth(Y rate, Y y, double t, double span) {
  assign(rate.size, std::cos(t) / (1 - span * std::cos(t)) * y.size);
  assign(y, StateSum(y).add(span, rate));
}
void keep(Y /*y*/, Y /*before*/) {}

double error_of(const Scheme& scheme, const Problem& problem, int steps) {
  const Population y = population(2);
  const Stepper stepper(scheme, y, problem);
  for (int step = 0; step < steps; ++step) stepper.step(1.0 * step / steps, 1.0 / steps);
  return y.size.values()[0] - std::exp(std::sin(1)) / 1.5;
}

double order_of(const Scheme& scheme, const Problem& problem) {
  return std::log2(error_of(scheme, problem, 128) / error_of(scheme, problem, 256));
}

TEST(StepperConvergence, EachSchemeReachesItsOrderHoweverTheProblemIsSplit) {
  const Problem explicit_splits[] = {
      {.explicit_tendency = growth, .limited_tendency = crowding},
      {.explicit_tendency = growth, .limited_tendency = crowding, .limit = keep},
      {.both_tendencies = [](Y dy, Y limited, Y y, double t) {
        growth(dy, y, t);
        crowding(limited, y, t);
      }}};
  const Problem implicit_splits[] = {{.explicit_tendency = crowding, .implicit_step = step_growth},
                                     {.limited_tendency = growth,
                                      .limit = keep,
                                      .implicit_tendency = crowding,
                                      .solve_linearized = solve_crowding,
                                      .newton = {.iterations = 3}}};
  for (const Problem& problem : explicit_splits) EXPECT_NEAR(order_of(Scheme::ssprk3(), problem), 3, 0.1);
  for (const auto& [scheme, order] :
       {std::pair{Scheme::ars343(), 3}, {Scheme::ars222(), 2}, {Scheme::ssp333(), 3}}) {
    for (const Problem& problem : explicit_splits) EXPECT_NEAR(order_of(scheme, problem), order, 0.1);
    for (const Problem& problem : implicit_splits) EXPECT_NEAR(order_of(scheme, problem), order, 0.1);
  }
}

TEST(StepperUnit, NewtonsMethodConvergesQuadraticallyAndStopsAtItsTolerance) {
  const Scheme backward_euler{2, {}, {{{}, {0, 1}, {0, 1}}}};
  int solves = 0;
  const auto error = [&](driver::Newton newton) {
    const Population y = population(2);
    solves = 0;
    const auto counted = [&](Y x, Y right, Y at, double /*t*/, double span) {
      ++solves;
      solve_crowding(x, right, at, 0, span);
    };
    Stepper(backward_euler, y,
            {.implicit_tendency = [](Y dy, Y at, double /*t*/) { crowding(dy, at, 0); },
             .solve_linearized = counted,
             .newton = newton})
        .step(0, 1);
    return y.size.values()[0] - 1;  // the root of y + y² = 2
  };
  EXPECT_NEAR(error({1}), 0.2, 1e-15);
  EXPECT_NEAR(error({3}) / power<2>(error({2})), 1.0 / 3, 0.01);
  EXPECT_NEAR(error({.iterations = 50, .tolerance = 1e-6}), 0, 1e-15);
  EXPECT_EQ(solves, 5);
}

TEST(StepperUnit, HooksSeeEachStageAtItsTimeAndMayChangeIt) {
  std::vector<double> before, after, seen;
  const Population y = population(2);
  const Problem problem{
      .explicit_tendency = [&](Y, Y stage, double) { seen.push_back(stage.size.values()[0]); },
      .implicit_step = step_growth,
      .before_solve = [&](Y, double t) { before.push_back(t); },
      .after_stage =
          [&](Y stage, double t) {
            after.push_back(t);
            assign(stage.size, 7);
          }};
  Stepper(Scheme::ars222(), y, problem).step(10, 2);
  const double first = 12 - std::sqrt(2.0);
  EXPECT_THAT(before, testing::Pointwise(testing::DoubleEq(), {first, 12.0}));
  EXPECT_THAT(after, testing::Pointwise(testing::DoubleEq(), {first, 12.0, 12.0}));
  EXPECT_THAT(seen, testing::ElementsAre(2, 7));
  EXPECT_EQ(y.size.values()[0], 7);
}

TEST(StepperUnit, TheTallyAccountsForTheWholeChange) {
  const Population y = population(2);
  double gain = 0, explicit_rate = 0, implicit_rate = 0;
  const Problem problem{
      .explicit_tendency =
          [&](Y dy, Y at, double t) {
            crowding(dy, at, t);
            explicit_rate = dy.size.values()[0];
          },
      .implicit_step =
          [&](Y rate, Y at, double t, double span) {
            step_growth(rate, at, t, span);
            implicit_rate = rate.size.values()[0];
          },
      .tally = [&](double first, double second) { gain += first * explicit_rate + second * implicit_rate; }};
  Stepper(Scheme::ars222(), y, problem).step(0, 0.25);
  EXPECT_NEAR(y.size.values()[0], 2 + gain, 1e-15);
}

struct Species {
  CenterField<double, ColumnGrid<double>> first;
  std::vector<decltype(first)> others;
  [[nodiscard]] auto fields() const { return std::tie(first, others); }
};

TEST(StepperUnit, AListOfFieldsIsSteppedLikeSingleOnes) {
  const Species y{population(2).size, {population(2).size, population(6).size}};
  const auto decay = [](const Species& dy, const Species& at, double /*t*/) {
    for_each_field([](const auto& rate, const auto& size) { assign(rate, -size); }, dy, at);
  };
  Stepper<Species>(Scheme::ssprk3(), y, {.explicit_tendency = decay}).step(0, 1);
  EXPECT_NEAR(y.first.values()[0], 2.0 / 3, 1e-15);
  EXPECT_NEAR(y.others[0].values()[0], 2.0 / 3, 1e-15);
  EXPECT_NEAR(y.others[1].values()[0], 2, 1e-15);
  EXPECT_THAT([&] { assign(y, StateSum(y).add(1, Species{y.first, {}})); }, refused_with("different counts"));
}

TEST(StepperUnit, APartThatWouldBeIgnoredIsRefused) {
  const auto stepper_for = [](const Scheme& scheme, const Problem& problem) {
    return [=] { Stepper(scheme, population(1), problem); };
  };
  EXPECT_THAT(stepper_for(Scheme::ssprk3(), {}), refused_with("Give the stepper a tendency"));
  EXPECT_THAT(stepper_for(Scheme::ssprk3(), {.implicit_step = step_growth}), refused_with("Choose ars343"));
  EXPECT_THAT(stepper_for(Scheme::ars343(), {.implicit_tendency = crowding}), refused_with("Give both"));
  EXPECT_THAT(stepper_for(Scheme::ars343(), {.explicit_tendency = growth, .limit = keep}),
              refused_with("as limited_tendency"));
  EXPECT_THAT(stepper_for(Scheme::ars343(), {.newton = {5}, .implicit_step = step_growth}),
              refused_with("`newton` only with"));
}

}  // namespace
}  // namespace meltemi::tests
