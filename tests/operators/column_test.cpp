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
  assign(x, solve(banded_matrix(lower, diagonal, upper), right));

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

    assign(x, solve(center_unknown() - dt * diffuse(center_unknown()) - right));
    EXPECT_LT(maximum(abs(x - dt * diffuse(x) - right)), 1e-13) << levels;
    assign(x, solve(center_unknown() + dt * dt * diffuse(diffuse(center_unknown())) - right));  // five bands
    EXPECT_LT(maximum(abs(x + dt * dt * diffuse(diffuse(x)) - right)), 1e-12) << levels;
  }
}

template <class Real>
void expect_matrices_act_as_their_operators(int levels) {
  const auto grid = small_sphere<Real>(levels);
  const auto centers = grid.centers();
  const double rounding = 100 * std::numeric_limits<Real>::epsilon();
  const auto conductivity = random_field(grid.faces(), 1);
  const auto f = random_field(centers, 2);
  const auto flux_of = [&](const auto& x) {
    return conductivity * component<0>(grad_z(x, set_value(0), extrapolate()));
  };
  const auto convergence_of = [](const auto& flux) { return component<0>(grad_z(flux)); };
  const FaceField<Bidiagonal<Real>, ExtrudedGrid<Real>> G =
      evaluate(grid.faces(), matrix_of(flux_of(center_unknown())));
  const auto D = evaluate(centers, matrix_of(convergence_of(face_unknown())));
  const CenterField<Tridiagonal<Real>, ExtrudedGrid<Real>> L = evaluate(centers, product(D, G));
  const CenterField<Pentadiagonal<Real>, ExtrudedGrid<Real>> A =
      evaluate(centers, identity_matrix() - 0.25 * L + 0.125 * product(L, L));

  const auto once = evaluate(centers, convergence_of(flux_of(f)));
  EXPECT_LT(maximum(abs(product(G, f) - flux_of(f))), rounding) << levels;
  EXPECT_LT(maximum(abs(product(L, f) - once)), rounding) << levels;
  EXPECT_LT(maximum(abs(component<1>(product(L, east_north(0, f))) - once)), rounding) << levels;
  const auto right = evaluate(centers, f - 0.25 * once + 0.125 * convergence_of(flux_of(once)));
  EXPECT_LT(maximum(abs(solve(A, right) - f)), rounding) << levels;
}

TEST(MatrixProperty, StoredMatricesAndTheirSumsAndProductsActAsTheirOperators) {
  for (const int levels : awkward_level_counts) {
    expect_matrices_act_as_their_operators<double>(levels);
    expect_matrices_act_as_their_operators<float>(levels);
  }
}

TEST(MatrixUnit, RowsHoldTheTextbookEntriesAndZerosOutsideTheColumn) {
  const ColumnGrid<double> grid(Context(), Levels::uniform(3, 3));
  const auto matrix =
      evaluate(grid.centers(), matrix_of(div_z(grad_z(center_unknown(), set_value(5), extrapolate()))));
  EXPECT_THAT(matrix.component(0).values(), testing::ElementsAre(0, 1, 1));
  EXPECT_THAT(matrix.component(1).values(), testing::ElementsAre(-3, -2, -1));
  EXPECT_THAT(matrix.component(2).values(), testing::ElementsAre(1, 1, 0));
}

TEST(SolveConvergence, PoissonsEquationOnFaces) {
  const auto error = [](int cells) {
    const ColumnGrid<double> grid(Context(), Levels::uniform(cells, std::numbers::pi));
    const auto x = make_field(grid.faces());
    const auto curvature = div_z(grad_z(face_unknown()), extrapolate());
    assign(x, solve(where(interior(at_faces(1)) > 0, curvature + sin(height()), face_unknown())));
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
    const auto from_ground = column[integral_below(density)];
    column.store(below, from_ground);
    column.store(total, at_top(from_ground));
    column.store(above, scan_down(AddProduct{}, total, density, thickness()));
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

struct Summit {
  float value;
  float height;
};

struct KeepHighest {
  MELTEMI_INLINE Summit operator()(const Summit& so_far, float value, float z) const {
    return value > so_far.value ? Summit{value, z} : so_far;
  }
};

TEST(ScanProperty, AStructIsCarriedThroughAWholeFieldExpression) {
  for (const int n : awkward_level_counts) {
    const auto grid = small_sphere<float>(n);
    const auto f = random_field(grid.centers(), 9);
    const auto summits =
        evaluate(grid.surface(), at_top(scan_up(KeepHighest{}, Summit{}, f, height()))).values();
    const auto values = f.values();
    for (std::size_t column = 0; column < summits.size(); ++column) {
      const auto first = values.begin() + static_cast<std::ptrdiff_t>(column * n);
      const auto highest = std::max_element(first, first + n);
      EXPECT_EQ(summits[column].value, *highest);
      EXPECT_FLOAT_EQ(summits[column].height, (highest - first + 0.5) / n);
    }
  }
}

TEST(ScanUnit, AStencilBesideAScanSeesTheOldValuesOfTheTarget) {
  const auto grid = small_sphere<double>(70);
  const auto f = random_field(grid.centers(), 10);
  const auto changed = to_centers(integral_above(f) + to_faces(f, extrapolate()));
  const auto above = evaluate(grid.faces(), column_integral(f) - integral_below(f));
  const auto expected = evaluate(grid.centers(), to_centers(above + to_faces(f, extrapolate())));
  assign(f, changed);
  EXPECT_LT(relative_error(f.values(), expected.values()), 1e-14);
}

}  // namespace
}  // namespace meltemi::tests
