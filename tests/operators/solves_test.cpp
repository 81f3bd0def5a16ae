#include <meltemi/operators/operators.hpp>

#include "support/fields.hpp"

namespace meltemi::tests {
namespace {

template <class Real>
void expect_small_residuals_without_dominance() {
  constexpr double rounding = std::numeric_limits<Real>::epsilon();
  for (const int levels : {2, 3, 8, 33, 64, 257}) {
    const ColumnGrid<Real> grid(Context(), Levels::uniform(levels, 1), 37);
    const auto band = [&](unsigned seed) {
      return evaluate(grid.centers(), random_field(grid.centers(), seed) - 1.5);
    };
    // Some columns are dominant, and in others pivots are tiny or zero.
    const auto kind = random_field(grid.surface(), 9);
    const auto diagonal =
        evaluate(grid.centers(),
                 where(kind > 1.7, 4, where(band(7) > 0, band(1), where(kind > 1.3, 1e-14, 0.1 * band(8)))));
    const auto right = band(6);
    const auto check = [&](const auto& matrix) {
      const auto x = evaluate(grid.centers(), solve(matrix, right));
      const auto scale = column_integral(abs(x)) * levels;
      EXPECT_LT(maximum(grid.centers(), abs(product(matrix, x) - right) / (1 + scale)), 40 * rounding)
          << levels;
      return x;
    };
    check(banded_matrix(band(2), band(3), diagonal, band(4), band(5)));
    const auto lower = band(2), upper = band(3);
    const auto x = check(banded_matrix(lower, diagonal, upper));
    for (const int h : {0, 1, 2, 20, 36}) {
      const auto alone = solve(banded_matrix(lower.column(0, h), diagonal.column(0, h), upper.column(0, h)),
                               right.column(0, h));
      EXPECT_EQ(evaluate(grid.column().centers(), alone).values(), x.column(0, h).values()) << levels;
    }
  }
}

TEST(SolveProperty, PivotsWhereItMustAndNoColumnFeelsItsNeighbours) {
  expect_small_residuals_without_dominance<float>();
  expect_small_residuals_without_dominance<double>();
}

TEST(SolveUnit, TakesAZeroOnTheDiagonal) {
  const ColumnGrid<double> grid(Context(), Levels::uniform(2, 2));
  EXPECT_THAT(evaluate(grid.centers(), solve(banded_matrix(2, 0, 4), at_centers(height()))).values(),
              testing::ElementsAre(0.75, 0.125));
}

TEST(SolveConvergence, RobinConditionsAreOfSecondOrder) {
  // exp(z) has f - 2 f' = -1 at 0, and 3 f + f' = 4 e at 1.
  const auto error = [](int cells) {
    const ColumnGrid<double> grid(Context(), Levels::tanh(cells, 1, 0.5 / cells));
    const auto x = center_unknown();
    const auto bottom = set_robin(1, -2, -1);
    const auto top = set_robin(evaluate(grid.surface(), 3), 1, 4 * std::numbers::e);
    const auto f = evaluate(grid.centers(), solve(div_z(grad_z(x, bottom, top)) - x));
    return maximum(grid.faces(), abs(to_faces(f, bottom, top) - exp(height())));
  };
  EXPECT_NEAR(std::log2(error(32) / error(64)), 2, 0.1);
}

TEST(SolveUnit, AFluxOnABoundaryMayDependOnTheUnknownThere) {
  for (const int levels : {1, 2, 17, 64}) {
    const auto grid = small_sphere<double>(levels);
    const auto T = random_field(grid.centers(), 1);
    const auto sea = random_field(grid.surface(), 2);
    const auto residual = [&](const auto& x) {
      const auto flux = -0.1 * grad_z(x, extrapolate());
      return x - T + div_z(flux, set_value(50 * (sea - at_bottom(x))), set_value(3 * at_top(x * T)));
    };
    EXPECT_LT(maximum(abs(residual(evaluate(grid.centers(), solve(residual(center_unknown())))))), 1e-10)
        << levels;
  }
}

template <class Real>
void expect_coupled_equations_to_hold(const Context& context, double limit) {
  for (const int levels : {1, 2, 31, 64, 300}) {
    const ColumnGrid<Real> grid(context, Levels::uniform(levels, levels), 19);
    const auto p0 = random_field(grid.centers(), 1), b0 = random_field(grid.centers(), 2);
    const auto w0 = random_field(grid.faces(), 3);
    // A backward step of sound and gravity waves, so long that the rows must be exchanged.
    const auto pressure = [&](const auto& p, const auto& w) { return p - p0 + 100 * div_z(w); };
    const auto velocity = [&](const auto& p, const auto& w, const auto& b) {
      return w -
             interior(w0 - 100 * component<0>(local(grad_z(p, extrapolate()))) + to_faces(b, extrapolate()));
    };
    const auto buoyancy = [&](const auto& w, const auto& b) { return b - b0 + to_centers(w); };

    const auto [p, w, b] = unknowns<Position::center, Position::face, Position::center>();
    const auto new_p = make_field(grid.centers()), new_b = make_field(grid.centers());
    const auto new_w = make_field(grid.faces());
    solve_coupled(std::tie(new_p, new_w, new_b), pressure(p, w), velocity(p, w, b), buoyancy(w, b));
    EXPECT_LT(maximum(abs(pressure(new_p, new_w)) + abs(buoyancy(new_w, new_b))), limit) << levels;
    EXPECT_LT(maximum(abs(velocity(new_p, new_w, new_b))), limit) << levels;
  }
}

TEST(SolveUnit, UnknownsOnCentresAndFacesAreSolvedTogether) {
  expect_coupled_equations_to_hold<float>(Context(), 2e-3);
  expect_coupled_equations_to_hold<double>(Context(DeviceLimits::cuda()), 1e-11);
}

TEST(SolveConvergence, TwoCoupledUnknownsGiveTheEkmanSpiral) {
  const auto error = [](int cells) {
    const ColumnGrid<double> grid(Context(), Levels::uniform(cells, 16));
    const auto east = make_field(grid.centers()), north = make_field(grid.centers());
    const auto [u, v] = unknowns<Position::center, Position::center>();
    solve_coupled(std::tie(east, north), div_z(grad_z(u, set_value(0), set_value(1))) + 2 * v,
                  div_z(grad_z(v, set_value(0))) - 2 * (u - 1));
    const auto z = height();
    return maximum(abs(east - 1 + exp(-z) * cos(z)) + abs(north - exp(-z) * sin(z)));
  };
  EXPECT_NEAR(std::log2(error(256) / error(512)), 2, 0.1);
}

}  // namespace
}  // namespace meltemi::tests
