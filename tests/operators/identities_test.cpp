#include <meltemi/operators/operators.hpp>

#include "support/fields.hpp"

namespace meltemi::tests {
namespace {

/// Grids of random kind and size; the seed is in each failure's message.
class RandomGrid {
 public:
  explicit RandomGrid(unsigned seed) : random_(seed), kind_(seed % 3) {}

  HorizontalGrid<double> horizontal() {
    const int degree = pick(1, 7);
    const Interval x{2, pick(1, 4), pick(0, 1) == 1};
    const Interval y{3, pick(1, 3), pick(0, 1) == 1};
    if (kind_ == 0) return {Context(), Line(x), degree};
    if (kind_ == 1) return {Context(), Rectangle(x, y), degree};
    return {Context(), CubedSphere(2, y.elements), degree, x.periodic ? Bubble::on : Bubble::off};
  }

  Levels levels() {
    std::vector<double> faces{0};
    for (int cells = pick(1, 40), k = 0; k < cells; ++k)
      faces.push_back(faces.back() + 0.1 * pick(5, 15) / cells);
    return Levels(faces);
  }

  Depth depth() { return pick(0, 1) == 1 ? Depth::deep : Depth::shallow; }
  Warp warp() { return pick(0, 1) == 1 ? Warp::linear() : Warp::sleve(); }

 private:
  int pick(int least, int most) { return least + static_cast<int>(random_() % (most - least + 1)); }

  std::mt19937 random_;
  unsigned kind_;
};

/// Two sums of products are equal to rounding.
void expect_equal_integrals(const char* what, const auto& a, const auto& b) {
  EXPECT_NEAR(integral(a), integral(b), 1e-13 * (integral(abs(a)) + integral(abs(b)))) << what;
}

template <class Grid>
void expect_identities(const Grid& grid, unsigned seed) {
  SCOPED_TRACE("seed " + std::to_string(seed) + ", " + grid.description());
  const auto centers = grid.centers();
  const auto faces = grid.faces();
  const auto on_centers = [&](const auto& x) { return evaluate(centers, x); };
  const auto on_faces = [&](const auto& x) { return evaluate(faces, x); };
  const auto f = random_field(centers, seed);
  const auto g = random_field(faces, seed + 1);
  const auto u = random_field<UVW<double>>(centers, seed + 2);
  const auto v = random_field<UVW<double>>(centers, seed + 3);
  const auto w = random_field<Contravariant3<double>>(faces, seed + 4);
  const auto zero = make_field(centers);

  expect_equal_integrals("weak_div", on_centers(f * weak_div(u)), on_centers(-dot(u, grad(f))));
  expect_equal_integrals("weak_curl", on_centers(dot(v, weak_curl(u))), on_centers(dot(u, curl(v))));
  expect_equal_integrals("weak_grad", on_centers(dot(u, weak_grad(f))), on_centers(-f * div(u)));
  expect_equal_integrals("div_z", on_centers(f * div_z(interior(w))),
                         on_faces(-dot(w, grad_z(f, extrapolate()))));
  expect_equal_integrals("interpolation", on_centers(f * to_centers(g) / jacobian()),
                         on_faces(g * to_faces(f, extrapolate()) / jacobian()));

  // The divergence theorem: nothing leaves an element in weak form, and a column through its ends only.
  expect_equal_integrals("weak_div of a flux", on_centers(weak_div(u)), zero);
  expect_equal_integrals("split_div", on_centers(split_div(u, f)), zero);
  const auto flux = on_faces(component<0>(w) * jacobian());
  const int top = grid.levels().cells();
  expect_equal_integrals(
      "flux through the ends", on_centers(div_z(w)),
      evaluate(grid.surface(), evaluate(grid.surface(), flux.level(top) - flux.level(0)) / jacobian()));

  const auto gradient = on_centers(grad(f));
  EXPECT_LT(largest_magnitude(on_centers(jacobian() * curl(gradient))), 1e-11);
  const auto twist = curl(grad_z(f, extrapolate())) + curl_z(gradient, extrapolate());
  EXPECT_LT(largest_magnitude(on_faces(jacobian() * twist)), 1e-11);

  const auto turned = on_centers(covariant(u));
  const auto original = on_centers(f);
  dss(f, turned);
  expect_equal_integrals("dss", f, original);
  const auto once = std::pair{f.values(), on_centers(turned)};
  dss(f, turned);
  EXPECT_EQ(f.values(), once.first);
  EXPECT_LT(largest_magnitude(on_centers(turned - once.second)), 1e-14 * largest_magnitude(turned));
}

TEST(IdentityProperty, HoldOnRandomFlatGrids) {
  for (unsigned seed = 0; seed < 30; ++seed) {
    RandomGrid random(seed);
    const auto horizontal = random.horizontal();
    const Levels levels = random.levels();
    expect_identities(ExtrudedGrid<double>(horizontal, levels, random.depth()), seed);
  }
}

TEST(IdentityProperty, HoldOverRandomTerrain) {
  for (unsigned seed = 30; seed < 60; ++seed) {
    RandomGrid random(seed);
    const auto horizontal = random.horizontal();
    const auto ground = evaluate(horizontal.surface(), 0.1 * random_field(horizontal.surface(), seed));
    dss(ground);
    expect_identities(TerrainGrid<double>{ground, random.levels(), random.warp(), random.depth()}, seed);
  }
}

// With a continuous flux, the strong form's fluxes between elements cancel and leave those through the walls.
TEST(IdentityProperty, TheStrongDivergenceGivesTheFluxThroughTheWalls) {
  for (int degree = 1; degree <= 7; ++degree) {
    const HorizontalGrid<double> grid(Context(), Rectangle({2, 8 - degree, false}, {3, degree}), degree);
    const auto x = x_coordinate();
    const auto noise = random_field<UV<double>>(grid.surface(), degree);
    dss(noise);
    EXPECT_NEAR(integral(div(x * (2 - x) * noise + east_north(exp(x), 0))), 3 * std::expm1(2), 1e-12);
  }
}

}  // namespace
}  // namespace meltemi::tests
