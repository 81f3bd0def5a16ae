#include <numbers>

#include <meltemi/operators/dss/dss.hpp>
#include <meltemi/operators/remap/remap.hpp>

#include "support/fields.hpp"

namespace meltemi::tests {
namespace {

template <class Real>
std::vector<HorizontalGrid<Real>> tiny_grids() {
  std::vector<HorizontalGrid<Real>> grids;
  for (const int degree : {1, 2, 3, 4}) {
    for (const int per_edge : {1, 2, 3}) grids.emplace_back(Context(), CubedSphere(2, per_edge), degree);
    grids.emplace_back(Context(), Rectangle({1, 1}, {1, 1}), degree);
    grids.emplace_back(Context(), Rectangle({1, 1}, {1, 2}), degree);
    grids.emplace_back(Context(), Rectangle({1, 2, false}, {1, 3}), degree);
  }
  return grids;
}

TEST(DssUnit, AConstantKeepsEveryBit) {
  for (const auto& horizontal : tiny_grids<float>()) {
    const auto field = evaluate(ExtrudedGrid<float>(horizontal, Levels::uniform(3, 1)).centers(), 0.1F);
    dss(field);
    EXPECT_THAT(field.values(), testing::Each(0.1F)) << horizontal.description();
  }
}

// Copies are found here by their places alone, so an element that is its own neighbour is no special case.
TEST(DssProperty, EachNodeGetsTheWeightedMeanOfAllNodesAtItsPlace) {
  for (const auto& grid : tiny_grids<double>()) {
    const auto field = random_field(grid.surface(), 1);
    const auto before = field.values();
    const auto area = evaluate(grid.surface(), jacobian()).values();
    const auto places =
        evaluate(grid.surface(), east_north(impl::first_coordinate(), impl::second_coordinate())).values();
    const bool sphere = std::isfinite(grid.mesh().radius());
    const bool walled = grid.description().find("walled") != std::string::npos;
    const auto same_place = [&](const UV<double>& a, const UV<double>& b) {
      const double x = walled ? a[0] - b[0] : std::remainder(a[0] - b[0], sphere ? 2 * std::numbers::pi : 1);
      return std::hypot(x, sphere ? a[1] - b[1] : std::remainder(a[1] - b[1], 1)) < 1e-9;
    };
    const auto expected = tabulate(before.size(), [&](std::size_t k) {
      double amount = 0, weight = 0;
      for (std::size_t other = 0; other < before.size(); ++other) {
        if (!same_place(places[k], places[other])) continue;
        amount += area[other] * before[other];
        weight += area[other];
      }
      return amount / weight;
    });
    dss(field);
    EXPECT_LT(relative_error(field.values(), expected), 1e-15) << grid.description();
    const auto once = field.values();
    dss(field);
    EXPECT_EQ(field.values(), once);
  }
}

TEST(DssUnit, TiltedRotationSurvivesOnThePoles) {
  for (const int per_edge : {2, 3}) {  // with a node on each pole, and without
    const ExtrudedGrid<double> grid(HorizontalGrid<double>(Context(), CubedSphere(2, per_edge)),
                                    Levels::uniform(2, 1), Depth::deep);
    const auto wind = east_north(cos(latitude()) + cos(longitude()) * sin(latitude()), -sin(longitude()));
    const auto u = evaluate(grid.centers(), covariant(wind));
    dss(u);
    EXPECT_LT(maximum(norm_squared(local(u) - wind)), 1e-28);
    EXPECT_EQ(maximum(grid.surface(), latitude()) > 1.57, per_edge == 2);
  }
}

struct Flow {
  CenterField<double, ExtrudedGrid<double>> density;
  FaceField<Covariant123<double>, ExtrudedGrid<double>> velocity;
  [[nodiscard]] auto fields() const { return std::tie(density, velocity); }
};

TEST(DssProperty, ASumOfStatesFoldsIntoTheSummation) {
  for (const int levels : awkward_level_counts) {
    const auto grid = small_sphere<double>(levels);
    const auto random_flow = [&](unsigned seed) {
      return Flow{random_field(grid.centers(), seed),
                  random_field<Covariant123<double>>(grid.faces(), seed + 1)};
    };
    const Flow a = random_flow(1), b = random_flow(3), apart = zeros_like(a), expected = zeros_like(a);
    const Flow only_density{random_field(grid.centers(), 5), {}};
    assign(expected.density, a.density + (2 * b.density - only_density.density));
    assign(expected.velocity, a.velocity + 2 * b.velocity);
    const double mass = integral(expected.density);
    dss(expected);
    EXPECT_NEAR(integral(expected.density) / mass, 1, 1e-15);

    const auto sum = StateSum(a).add(2, b).add(-1, only_density);
    assign(apart, sum);
    dss(apart);
    assign_with_dss(a, sum);
    for (const Flow& actual : {a, apart}) {
      EXPECT_LT(relative_error(actual.density.values(), expected.density.values()), 1e-15) << levels;
      for (int f = 0; f < 3; ++f) {
        EXPECT_LT(
            relative_error(actual.velocity.component(f).values(), expected.velocity.component(f).values()),
            1e-14);
      }
    }
  }
}

double remap_error(int per_edge, Interpolation interpolation, int levels = 2) {
  const auto grid = small_sphere<double>(levels, per_edge);
  const auto field =
      evaluate(grid.centers(), height() + exp(cos(latitude()) * cos(longitude() - 1) + sin(latitude())));
  // Both poles and both sides of the date line are among the places.
  const auto places = longitude_latitude_places(tabulate(24, [](double k) { return -180 + k * 360 / 23; }),
                                                tabulate(18, [](double k) { return -90 + k * 180 / 17; }));
  const auto heights = grid.levels().centers();
  const auto expected = tabulate(places.size() * levels, [&](std::size_t k) {
    const auto [lon, lat] = places[k % places.size()];
    return heights[k / places.size()] + std::exp(std::cos(lat) * std::cos(lon - 1) + std::sin(lat));
  });
  return relative_error(Remap<double>(grid.horizontal(), places, interpolation)(field), expected);
}

TEST(RemapConvergence, ReachesItsOrder) {
  EXPECT_GT(std::log2(remap_error(4, Interpolation::spectral) / remap_error(16, Interpolation::spectral)) / 2,
            3.7);
  EXPECT_GT(std::log2(remap_error(4, Interpolation::bilinear) / remap_error(16, Interpolation::bilinear)) / 2,
            1.8);
}

TEST(RemapConvergence, HeightsAndPressuresOverTerrainAreOfSecondOrder) {
  const auto errors = [](int levels) {
    const HorizontalGrid<double> line(Context(), Line({8, 8}), 7);
    const TerrainGrid<double> grid(
        evaluate(line.surface(), 0.05 * (1 + sin(std::numbers::pi / 4 * x_coordinate()))),
        Levels::uniform(levels, 1));
    const auto field = evaluate(grid.centers(), exp(2 * height()));
    const auto heights = tabulate(37, [](double k) { return 0.2 + k / 53; });
    const auto pressures = tabulate(37, [&](std::size_t k) { return std::exp(-heights[k]); });
    const auto expected =
        tabulate(2 * heights.size(), [&](std::size_t k) { return std::exp(2 * heights[k / 2]); });
    const Remap<double> remap(line, std::vector<Coordinates>{{1.3, 0}, {7.9, 0}}, Interpolation::bilinear);
    return std::array{
        relative_error(remap(field, LevelsOf{evaluate(grid.centers(), height()), heights}), expected),
        relative_error(remap(field, LevelsOf{evaluate(grid.centers(), exp(-height())), pressures}),
                       expected)};
  };
  for (int k = 0; k < 2; ++k) EXPECT_NEAR(std::log2(errors(16)[k] / errors(256)[k]) / 4, 2, 0.15);
}

TEST(RemapUnit, LevelsBeyondAColumnGetTheNearestValueOrNone) {
  for (const int n : awkward_level_counts) {
    const ColumnGrid<float> grid(Context(), Levels::uniform(n, 1));
    const auto z = evaluate(grid.faces(), height()), field = evaluate(grid.faces(), 1 + 2 * height());
    using testing::ElementsAre, testing::FloatEq, testing::IsNan;
    EXPECT_THAT(values_on(field, LevelsOf{z, {-1, 0.3, 1, 2}}), ElementsAre(1, FloatEq(1.6F), 3, 3));
    EXPECT_THAT(values_on(field, LevelsOf{z, {-1, 0, 2}, Beyond::missing}), ElementsAre(IsNan(), 1, IsNan()));
    EXPECT_THAT([&] { values_on(field, LevelsOf{z, {}}); }, refused_with("at least one level"));
  }
}

TEST(RemapUnit, WorksAtAnyLevelCountAndOnItsOwnGridOnly) {
  for (const int levels : awkward_level_counts)
    EXPECT_LT(remap_error(3, Interpolation::spectral, levels), 2e-3) << levels;
  const Remap<double> remap(small_sphere<double>(1).horizontal(), std::vector<Coordinates>{{0, 0}});
  EXPECT_THAT([&] { (void)remap(make_field(small_sphere<double>(1, 2).centers(), "heat")); },
              refused_with("'heat'"));
}

}  // namespace
}  // namespace meltemi::tests
