#include <numbers>

#include <meltemi/operators/operators.hpp>

#include "support/fields.hpp"

namespace meltemi::tests {
namespace {

template <class Grid>
void expect_tridiagonal_solved(const Grid& grid) {
  const auto space = grid.centers();
  const auto lower = random_field(space, 1), diagonal = random_field(space, 2),
             upper = random_field(space, 3);
  const auto right = random_field(space, 4), x = make_field(space);
  assign(diagonal, diagonal + 4);
  solve(x, tridiagonal(lower, diagonal, upper, center_unknown()) - right);

  const auto a = lower.values(), b = diagonal.values(), c = upper.values(), xs = x.values();
  const std::size_t n = space.extents().levels;
  const auto product = tabulate(xs.size(), [&](std::size_t k) {
    return (k % n == 0 ? 0 : a[k] * xs[k - 1]) + b[k] * xs[k] + ((k + 1) % n == 0 ? 0 : c[k] * xs[k + 1]);
  });
  EXPECT_LT(relative_error(product, right.values()), 8 * std::numeric_limits<typename Grid::Real>::epsilon())
      << grid.description();
}

TEST(SolveProperty, TridiagonalSystemsOfAnySize) {
  for (const int levels : awkward_level_counts) {
    expect_tridiagonal_solved(small_sphere<float>(levels));
    expect_tridiagonal_solved(small_sphere<double>(levels, 1, 4));
    expect_tridiagonal_solved(ColumnGrid<double>(Context(), Levels::uniform(levels, 1)));
    expect_tridiagonal_solved(ColumnGrid<double>(Context(cramped_limits()), Levels::uniform(levels, 1), 19));
  }
}

TEST(SolveProperty, TheMatrixOfAnExpressionInvertsThatExpression) {
  for (const int levels : {1, 2, 3, 4, 5, 70}) {
    const auto grid = small_sphere<double>(levels);
    const auto conductivity = random_field(grid.faces(), 5);
    const auto ground = random_field(grid.surface(), 6);
    const auto right = random_field(grid.centers(), 7), x = make_field(grid.centers());
    const auto diffuse = [&](const auto& f) {
      return div_z(conductivity * grad_z(f, set_value(ground), set_gradient(2)));
    };
    const double dt = 0.5 / (levels * levels);

    solve(x, center_unknown() - dt * diffuse(center_unknown()) - right);
    EXPECT_LT(maximum(abs(x - dt * diffuse(x) - right)), 1e-13) << levels;
    solve(x, center_unknown() + dt * dt * diffuse(diffuse(center_unknown())) - right);  // five bands
    EXPECT_LT(maximum(abs(x + dt * dt * diffuse(diffuse(x)) - right)), 1e-12) << levels;
  }
}

TEST(SolveConvergence, PoissonsEquationOnFaces) {
  const auto error = [](int cells) {
    const ColumnGrid<double> grid(Context(), Levels::uniform(cells, std::numbers::pi));
    const auto x = make_field(grid.faces());
    const auto curvature = div_z(grad_z(face_unknown()), extrapolate());
    solve(x, where(interior(at_faces(1)) > 0, curvature + sin(height()), face_unknown()));
    return maximum(abs(x - sin(height())));
  };
  EXPECT_NEAR(std::log2(error(32) / error(64)), 2, 0.01);
}

struct AddProduct {
  MELTEMI_INLINE double operator()(double total, double value, double dz) const { return total + value * dz; }
};

template <class Grid>
struct Integrals {
  CenterField<double, Grid> density;
  FaceField<double, Grid> below, above;
  SurfaceField<double, Grid> total;

  MELTEMI_INLINE void operator()(const auto& column) const {
    const auto from_ground = scan_up(column, AddProduct{}, 0, density, thickness());
    column.store(below, from_ground);
    column.store(total, at_top(from_ground));
    column.store(above, scan_down(column, AddProduct{}, total, density, thickness()));
  }
};

TEST(ScanProperty, RunningSumsAtAnyLevelCount) {
  for (const int n : awkward_level_counts) {
    const auto grid = small_sphere<double>(n);
    const Integrals<ExtrudedGrid<double>> kernel{random_field(grid.centers(), 8), make_field(grid.faces()),
                                                 make_field(grid.faces()), make_field(grid.surface())};
    for_each_column("integrals", grid, kernel);
    const auto density = kernel.density.values();
    std::vector<double> below;
    for (std::size_t k = 0; k < density.size(); ++k) {
      if (k % n == 0) below.push_back(0);
      below.push_back(below.back() + density[k] / n);
    }
    EXPECT_LT(relative_error(kernel.below.values(), below), 1e-12) << n;
    EXPECT_EQ(kernel.total.values(), kernel.below.level(n).values());
    EXPECT_LT(maximum(abs(kernel.below + kernel.above - 2 * kernel.total)), 1e-12) << n;
  }
}

}  // namespace
}  // namespace meltemi::tests
