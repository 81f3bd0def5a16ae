#include <meltemi/models/driver/steppers/imex.hpp>

#include "support/fields.hpp"

namespace meltemi::tests {
namespace {

struct Population {
  CenterField<double, ColumnGrid<double>> size;
  [[nodiscard]] auto fields() const { return std::tie(size); }
};

/// dy/dt = y - y², with the growth implicit.
struct Logistic {
  ColumnGrid<double> grid{Context(), Levels::uniform(1, 1)};

  static void explicit_tendency(const Population& dy, const Population& y) {
    assign(dy.size, -y.size * y.size);
  }
  static void implicit_step(const Population& rate, const Population& y, double span) {
    assign(rate.size, y.size / (1 - span));
    assign(y.size, y.size + span * rate.size);
  }
  [[nodiscard]] Population make_implicit_rate() const { return {make_field(grid.centers())}; }
};

TEST(StepperConvergence, EachSchemeReachesItsOrder) {
  const auto error = [](const driver::ImexTableau& tableau, int steps) {
    const Logistic equations;
    const Population y{evaluate(equations.grid.centers(), 0.2)};
    const driver::ImexStepper stepper(tableau, equations, y);
    for (int step = 0; step < steps; ++step) stepper.step(equations, y, 1.0 / steps);
    return y.size.values()[0] - 1 / (1 + 4 * std::exp(-1));
  };
  using driver::ImexTableau;
  for (const auto& [tableau, order] :
       {std::pair{ImexTableau::ars343(), 3}, {ImexTableau::ars222(), 2}, {ImexTableau::ssp333(), 3}}) {
    EXPECT_NEAR(std::log2(error(tableau, 64) / error(tableau, 128)), order, 0.05);
  }
}

}  // namespace
}  // namespace meltemi::tests
