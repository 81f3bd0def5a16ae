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

double after_unit_time(const Problem& problem, double start, const Scheme& scheme = Scheme::ssprk3()) {
  const Population y = population(start);
  const Stepper stepper(scheme, y, problem);
  for (int step = 0; step < 128; ++step) stepper.step(step / 128.0, 1 / 128.0);
  return y.size.values()[0];
}

TEST(StepperUnit, ATendencyStartsAsZero) {
  const auto subtract = [](Y dy, Y y, double /*t*/) { assign(dy.size, dy.size - y.size); };
  const auto on_host = [](Y dy, Y y, double /*t*/) {
    dy.size.set_values(std::array{dy.size.values()[0] - y.size.values()[0]});
  };
  const auto through_array = [](Y dy, Y y, double /*t*/) {
    dy.size.array().set_values(std::array{dy.size.array().values()[0] - y.size.values()[0]});
  };
  for (const Problem::Tendency& decay : std::array<Problem::Tendency, 3>{subtract, on_host, through_array})
    EXPECT_NEAR(after_unit_time({.explicit_tendency = decay}, 1), std::exp(-1), 1e-7);
  const auto solve_decay = [](Y x, Y right, Y /*y*/, double /*t*/, double span) {
    assign(x.size, x.size + right.size / (1 + span));
  };
  EXPECT_NEAR(after_unit_time({.implicit_tendency = subtract, .solve_linearized = solve_decay, .newton = {2}},
                              1, Scheme::ars343()),
              std::exp(-1), 1e-7);

  const auto at_first = [](Y dy, Y /*y*/, double t) {
    if (t < 0.5) assign(dy.size, 1);
  };
  EXPECT_NEAR(after_unit_time({.explicit_tendency = at_first}, 0), 0.5, 0.002);
  EXPECT_NEAR(after_unit_time({.limited_tendency = at_first, .limit = keep}, 0), 0.5, 0.002);
}

TEST(StepperUnit, OnlyWhatIsNotReplacedIsCleared) {
  const ColumnGrid<double> grid(Context(), Levels::uniform(2, 1));
  const auto clears_in = [&](const Problem::Tendency& tendency) {
    const Population y{make_field(grid.centers())};
    const Stepper stepper(Scheme::ssprk3(), y, {.explicit_tendency = tendency});
    grid.context().restart_profile(false);
    for (int step = 0; step < 3; ++step) stepper.step(step, 1);
    std::int64_t count = 0;
    for (const KernelProfile& kernel : grid.context().profile())
      count += kernel.name == "clear" ? kernel.launches : 0;
    return std::pair{count, y.size.values()};
  };
  EXPECT_EQ(clears_in(growth).first, 0);
  EXPECT_EQ(clears_in([](Y, Y, double) {}).first, 0);
  int calls = 0;
  const auto [count, values] = clears_in([&](Y dy, Y, double) { assign(dy.size.level(calls++ / 3 % 2), 1); });
  EXPECT_EQ(count, 6);
  EXPECT_THAT(values, testing::Pointwise(testing::DoubleEq(), {2.0, 1.0}));
}

TEST(StepperUnit, ANewtonIterationThatDivergesIsRefused) {
  const auto wrong_sign = [](Y x, Y right, Y /*y*/, double /*t*/, double /*span*/) {
    assign(x.size, -right.size);
  };
  EXPECT_THAT(
      [&] {
        after_unit_time({.implicit_tendency = crowding, .solve_linearized = wrong_sign, .newton = {8, 1e-8}},
                        1, Scheme::ars222());
      },
      refused_with("does not converge"));
  // Out of turns, but closing in.
  EXPECT_NEAR(after_unit_time({.explicit_tendency = growth,
                               .implicit_tendency = crowding,
                               .solve_linearized = solve_crowding,
                               .newton = {2, 1e-15}},
                              2, Scheme::ars343()),
              std::exp(std::sin(1)) / 1.5, 1e-5);
}

struct Forgetful {
  CenterField<double, ColumnGrid<double>> listed, forgotten;
  double coefficient = 1;
  [[nodiscard]] auto fields() const { return std::tie(listed); }
};

TEST(StepperUnit, AMemberLeftOutOfFieldsIsRefused) {
  const auto size = population(1).size;
  const driver::Problem<Forgetful> problem{
      .explicit_tendency = [](const Forgetful&, const Forgetful&, double) {}};
  EXPECT_THAT([&] { Stepper(Scheme::ssprk3(), Forgetful{size, make_field(size.space(), "salt")}, problem); },
              refused_with("leaves out", "'salt'"));
  EXPECT_NO_THROW(Stepper(Scheme::ssprk3(), Forgetful{size, {}}, problem));
}

/// Two half steps of a scheme as one.
Scheme doubled(const Scheme& half) {
  const int n = half.stages;
  Scheme whole{2 * n, {}};
  for (const auto rows : {&Scheme::explicit_rows, &Scheme::implicit_rows}) {
    for (int j = 0; j < n; ++j) {
      for (int i = 0; i <= n; ++i) {
        if (i < n) (whole.*rows)[i][j] = (half.*rows)[i][j] / 2;
        (whole.*rows)[n + i][j] = (half.*rows)[n][j] / 2;
        (whole.*rows)[n + i][n + j] = (half.*rows)[i][j] / 2;
      }
    }
  }
  return whole;
}

TEST(StepperUnit, ASchemeHasAnyNumberOfStages) {
  const Problem split{.explicit_tendency = crowding, .implicit_step = step_growth};
  EXPECT_NEAR(error_of(doubled(doubled(Scheme::ars343())), split, 2), error_of(Scheme::ars343(), split, 8),
              1e-14);
  const Problem whole{.explicit_tendency = growth, .limited_tendency = crowding};
  EXPECT_NEAR(order_of({1, {{{}, {1}}}}, whole), 1, 0.1);
  EXPECT_THAT([&] { order_of({2, {{{}, {1}}}}, whole); }, refused_with("add up to 1"));
  EXPECT_THAT([&] { order_of({1, {{{}, {1}, {0.5, 0.5}}}}, whole); }, refused_with("count of stages"));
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
