#include <meltemi/operators/operators.hpp>

#include "support/fields.hpp"

namespace meltemi::tests {
namespace {

constexpr double radius = 6.371e6;

/// Its Laplacian on the unit sphere is -12 times itself.
auto harmonic() { return power<2>(cos(latitude())) * sin(latitude()) * cos(2 * longitude()); }

template <class Real>
double poisson_error(int per_edge) {
  const HorizontalGrid<Real> grid(Context(), CubedSphere(radius, per_edge));
  const auto psi = evaluate(grid.surface(), 5e7);
  EllipticSolver(grid.surface(), [](const auto& x) {
    return laplacian(x);
  }).solve(psi, -12e8 / (radius * radius) * harmonic());
  return maximum(abs(psi - 1e8 * harmonic())) / 1e8;
}

TEST(EllipticConvergence, PoissonsEquationOnTheEarthReachesItsOrder) {
  EXPECT_GT(std::log2(poisson_error<double>(4) / poisson_error<double>(8)), 4);
  EXPECT_LT(poisson_error<float>(8), 2e-5);
}

template <class Real>
void expect_a_thin_shell_to_converge_quickly(double limit) {
  const double top = 1e4, k = std::numbers::pi / top;
  const ExtrudedGrid<Real> grid(HorizontalGrid<Real>(Context(), CubedSphere(radius, 3)),
                                Levels::tanh(24, top, 100));
  const auto equation = [](const auto& x) { return -1e4 * laplacian(x) - div_z(grad_z(x, set_value(30))); };
  const auto wave = harmonic() * sin(k * height());
  const auto x = make_field(grid.centers());
  const EllipticSolver solver(grid.centers(), equation);
  const auto right = (12e4 / (radius * radius) + k * k) * wave;
  EXPECT_LT(solver.solve(x, right), 25);
  EXPECT_LT(maximum(abs(x - 30 - wave)), limit);
}

TEST(EllipticUnit, AThinShellWithValuesOnItsBoundariesConvergesQuickly) {
  expect_a_thin_shell_to_converge_quickly<double>(2e-3);
  expect_a_thin_shell_to_converge_quickly<float>(3e-3);
}

template <class Real>
void expect_the_pressure_of_a_closed_box() {
  const double side = 1e5, top = 1e4, k = 2 * std::numbers::pi / side, m = std::numbers::pi / top;
  const HorizontalGrid<Real> plane(Context(), Rectangle({side, 6}, {side, 2, false}));
  const ExtrudedGrid<Real> grid(plane, Levels::tanh(40, top, 50));
  const auto equation = [](const auto& p) { return laplacian(p) + div_z(grad_z(p, set_gradient(0))); };
  const auto barotropic = sin(k * x_coordinate());
  const auto baroclinic = cos(k * x_coordinate()) * cos(m * height());
  const auto p = make_field(grid.centers());
  EXPECT_LT(
      EllipticSolver(grid.centers(), equation).solve(p, -k * k * barotropic - (k * k + m * m) * baroclinic),
      100);
  EXPECT_LT(maximum(abs(p - barotropic - baroclinic)), 0.02);
}

TEST(EllipticUnit, AClosedBoxHasAPressureWithoutAMean) {
  expect_the_pressure_of_a_closed_box<float>();
  expect_the_pressure_of_a_closed_box<double>();
}

TEST(EllipticUnit, SaysWhenThereIsNoSolutionAndTakesAPreconditioner) {
  const HorizontalGrid<double> grid(Context(), CubedSphere(1, 3));
  const auto x = make_field(grid.surface(), "x");
  const auto poisson = [](const auto& f) { return laplacian(f); };
  EXPECT_THAT([&] { EllipticSolver(grid.surface(), poisson).solve(x, 1 + harmonic()); },
              refused_with("has a mean"));
  EXPECT_THAT([&] { EllipticSolver(grid.surface(), poisson, {.iterations = 2}).solve(x, harmonic()); },
              refused_with("'x' has not converged"));

  const auto helmholtz = [](const auto& f) { return f - laplacian(f); };
  int calls = 0;
  const EllipticSolver solver(grid.surface(), helmholtz, {}, [&](const auto& result, const auto& residual) {
    assign(result, residual);
    ++calls;
  });
  const int iterations = solver.solve(x, 2 + 13 * harmonic());
  EXPECT_EQ(calls, iterations + 2);
  EXPECT_LT(maximum(abs(x - 2 - harmonic())), 2e-3);
  EXPECT_EQ(solver.solve(x, 2 + 13 * harmonic()), 0);
  solver.solve(x, 0);
  EXPECT_EQ(largest_magnitude(x), 0);
}

}  // namespace
}  // namespace meltemi::tests
