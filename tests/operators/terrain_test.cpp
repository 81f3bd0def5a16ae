#include <numbers>

#include <meltemi/operators/operators.hpp>

#include "support/sphere.hpp"

namespace meltemi::tests {
namespace {

template <class Real>
void expect_climacore_results(const Table& on_centers, const Table& on_faces, Depth depth, double limit) {
  const HorizontalGrid<Real> sphere(Context(), CubedSphere(20000, 2));
  const auto [X, Y, Z] = unit_position(sphere);
  const TerrainGrid<Real> grid(
      evaluate(sphere.surface(), 900 + 700 * sin(2 * X + Y + 0.3) * cos(1.5 * Z - 0.4 * Y + 0.2)),
      Levels({0, 600, 1500, 2700, 4200, 6000}), Warp::linear(), depth);
  const auto f = reference_number(sphere);
  const auto u = reference_wind(sphere);
  const auto number = f * exp(-height() / 4000);
  const auto vector = u * (1 + height() / 5000) + upward(0.5 * sin(X - 2 * Y + Z + height() / 2000));
  const auto F = evaluate(grid.centers(), number);
  const auto F_face = evaluate(grid.faces(), number);
  const auto U = evaluate(grid.centers(), covariant(vector));
  const auto U_face = evaluate(grid.faces(), contravariant(vector));

  const auto checker = [&](const auto& space, const Table& table) {
    const auto rows = matching_rows(table, space);
    EXPECT_LT(relative_error(mass_of_rows(space, rows), table["mass"]), limit);
    return [=]<class E>(const std::string& name, const E& expression) {
      const auto field = evaluate(space, expression);
      dss(field);
      if constexpr (E::known_basis == 0) {
        EXPECT_LT(error_against(table[name], rows, field), limit) << name;
      } else {
        const auto turned = evaluate(space, local(field));
        int axis = 0;
        for (const char* ending : {"_east", "_north", "_up"})
          EXPECT_LT(error_against(table[name + ending], rows, turned.component(axis++)), limit)
              << name << ending;
      }
    };
  };
  const auto expect_on_centers = checker(grid.centers(), on_centers);
  expect_on_centers("z", height());
  expect_on_centers("grad", grad(F) + grad_z(F_face));
  expect_on_centers("div_h", div(U));
  expect_on_centers("wdiv_h", weak_div(U));
  expect_on_centers("div_v", div_z(local(U_face)));
  expect_on_centers("lap_h", laplacian(F));
  const auto expect_on_faces = checker(grid.faces(), on_faces);
  expect_on_faces("z", height());
  expect_on_faces("curl", curl(U_face) + curl_z(U, extrapolate()));
}

using TerrainReference = ReferenceTest;

TEST_F(TerrainReference, OperatorsMatchClimaCore) {
  for (const auto& [name, depth] :
       {std::pair<std::string, Depth>{"terrain_shallow", Depth::shallow}, {"terrain_deep", Depth::deep}}) {
    expect_climacore_results<double>(table(name + "_centers"), table(name + "_faces"), depth, 1e-12);
    expect_climacore_results<float>(table(name + "_centers"), table(name + "_faces"), depth, 1e-4);
  }
}

constexpr double period = 2 * std::numbers::pi;

TerrainGrid<double> ridge(int elements, int levels, const Warp& warp, double height = 0.15) {
  const HorizontalGrid<double> line(Context(), Line({period, elements}), 4);
  return {evaluate(line.surface(), height * (1 + sin(x_coordinate()))), Levels::uniform(levels, 1), warp};
}

TEST(TerrainUnit, SleveLevelsFollowTheirFormula) {
  const auto grid = ridge(3, 10, Warp::sleve(0.7, 0.8));
  const auto flat = evaluate(grid.column().centers(), height());
  const auto share = where(flat < 0.7, sinh((0.7 - flat) / (0.8 * 0.7)) / std::sinh(1 / 0.8), 0);
  EXPECT_LT(maximum(grid.centers(), abs(height() - flat - share * 0.15 * (1 + sin(x_coordinate())))), 1e-15);
  EXPECT_NEAR(integral(grid.centers(), 1), 0.85 * period, 1e-9);
}

TEST(TerrainConvergence, GradientAndDivergenceAreOfSecondOrder) {
  for (const Warp& warp : {Warp::linear(), Warp::sleve(1, 0.5)}) {
    const auto errors = [&](int levels) {
      const auto grid = ridge(64, levels, warp);
      const auto x = x_coordinate();
      const auto z = height();
      const auto f = sin(x) * exp(z);
      const auto slope = make_vector<UVW>(cos(x) * exp(z), 0, f);
      // f is harmonic, so its gradient has no divergence.
      return std::array{
          std::sqrt(maximum(grid.centers(),
                            norm_squared(local(grad(at_centers(f)) + grad_z(at_faces(f))) - slope))),
          maximum(grid.centers(), abs(div(at_centers(slope)) + div_z(at_faces(slope))))};
    };
    const auto coarse = errors(32), fine = errors(64);
    for (int k = 0; k < 2; ++k) EXPECT_NEAR(std::log2(coarse[k] / fine[k]), 2, 0.1) << k;
  }
}

TEST(TerrainProperty, VectorAlgebraDoesNotDependOnTheBasis) {
  for (const int levels : awkward_level_counts) {
    const auto sphere = small_sphere<double>(1).horizontal();
    const TerrainGrid<double> grid(evaluate(sphere.surface(), 0.3 * unit_x()), Levels::uniform(levels, 1),
                                   Warp::sleve(), Depth::deep);
    const auto a = random_field<UV<double>>(grid.faces(), 1);
    const auto b = evaluate(grid.faces(), thickness() * random_field<Covariant3<double>>(grid.faces(), 2));
    const auto B = evaluate(grid.faces(), local(b));
    const auto ax = a.component(0), ay = a.component(1), bx = B.component(0), by = B.component(1),
               bz = B.component(2);
    const auto apart = [](const auto& x, const auto& y) { return maximum(norm_squared(local(x) - y)); };
    EXPECT_LT(apart(contravariant(b), B), 1e-28) << levels;
    EXPECT_LT(apart(covariant(contravariant(a)), a), 1e-28) << levels;
    EXPECT_LT(apart(cross(covariant(a), b), make_vector<UVW>(ay * bz, -ax * bz, ax * by - ay * bx)), 1e-27)
        << levels;
    EXPECT_LT(maximum(abs(dot(contravariant(a), b) - (ax * bx + ay * by))), 1e-14) << levels;
    EXPECT_GT(maximum(abs(bx)), 0.1);
  }
}

TEST(TerrainUnit, ColumnKernelsUseTheWarpedThickness) {
  const auto grid = ridge(3, 70, Warp::sleve());
  const auto one = evaluate(grid.centers(), 1);
  const auto depth = evaluate(grid.surface(), column_integral(one));
  EXPECT_LT(maximum(abs(depth - (0.85 - 0.15 * sin(x_coordinate())))), 1e-14);

  const auto diffuse = [](const auto& f) { return div_z(grad_z(f, set_value(0), extrapolate())); };
  const auto x = evaluate(grid.centers(), solve(center_unknown() - 1e-3 * diffuse(center_unknown()) - one));
  EXPECT_LT(maximum(abs(x - 1e-3 * diffuse(x) - one)), 1e-13);
}

TEST(TerrainUnit, ImpossibleGroundAndMixedGridsAreRefused) {
  EXPECT_THAT([] { ridge(4, 10, Warp::linear(), 0.6); }, refused_with("Levels would cross", "1.2 m"));
  EXPECT_THAT([] { ridge(4, 10, Warp::sleve(0.7, 0.1)); }, refused_with("Levels would cross"));
  EXPECT_THAT([] { Warp::sleve(1.5); }, refused_with("from 0 to 1"));
  const auto grid = ridge(4, 10, Warp::linear());
  const auto over = [&](const auto& ground) {
    return [=] { TerrainGrid<double>(evaluate(grid.surface(), ground), grid.levels()); };
  };
  EXPECT_THAT(over(0.01 * x_coordinate()), refused_with("Call dss()"));
  EXPECT_THAT(over(log(x_coordinate())), refused_with("finite"));

  const auto heat = make_field(grid.centers(), "heat");
  const auto mixed = refused_with("'other' and 'heat' are on different grids", "linear warp");
  EXPECT_THAT([&] { assign(heat, make_field(ridge(4, 10, Warp::sleve()).centers(), "other")); }, mixed);
  EXPECT_THAT(
      [&] {
        assign(heat, make_field(ExtrudedGrid<double>(grid.horizontal(), grid.levels()).centers(), "other"));
      },
      mixed);
}

}  // namespace
}  // namespace meltemi::tests
