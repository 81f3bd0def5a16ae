#include "support/fields.hpp"
#include "support/random_expression.hpp"

namespace meltemi::tests {
namespace {

using testing::DoubleNear;
using testing::Each;

auto all_near(double value) { return Each(DoubleNear(value, 1e-12 * std::max(1.0, value))); }

struct Views : testing::Test {
  HorizontalGrid<double> sphere{Context(), CubedSphere(6371, 2)};
  ExtrudedGrid<double> shallow{sphere, Levels::uniform(5, 5000)};
  ExtrudedGrid<double> deep{sphere, Levels::tanh(5, 5000, 300), Depth::deep};
  Space<HorizontalGrid<double>, Position::none> surface = sphere.surface();
};

TEST_F(Views, ALevelHasItsHeightAndThickness) {
  const auto d = make_field(shallow.centers());
  assign(d.level(0), evaluate(surface, 1) / thickness());
  EXPECT_THAT(d.level(0).values(), all_near(0.001));
  const auto ones = evaluate(shallow.centers(), 1);
  EXPECT_THAT(evaluate(surface, ones.level(3) * height()).values(), all_near(3500));
  EXPECT_NEAR(maximum(ones.column(1, 2).level(3) * height()), 3500, 1e-9);
  // Against a field with levels it is broadcast, as any surface is.
  EXPECT_EQ(maximum(shallow.centers(), ones.level(3) * height()), 4500);
  const double r = 1 + 5000.0 / 6371;
  EXPECT_NEAR(integral(evaluate(deep.faces(), 1).level(5)) / integral(surface, 1), r * r, 1e-12);
}

TEST_F(Views, AVectorIsTheSameWhereverItIsRead) {
  const auto w = evaluate(shallow.faces(), covariant(upward(1)));
  EXPECT_THAT(evaluate(surface, local(w.level(1))).component(0).values(), all_near(1));
  EXPECT_EQ(maximum(component<0>(w.level(1))), 1000);

  const auto u = evaluate(deep.centers(), covariant(east_north(6, 8)));
  const auto speed = [](const auto& space, const auto& v) {
    return evaluate(space, sqrt(norm_squared(v))).values();
  };
  EXPECT_THAT(speed(deep.column().centers(), u.column(5, 7)), all_near(10));
  EXPECT_THAT(speed(deep.centers(), u.column(5, 7)), all_near(10));
  EXPECT_THAT(speed(surface, u.level(3)), all_near(10));
  EXPECT_THAT(speed(deep.centers(), u.level(3)), all_near(10));
  EXPECT_THAT(speed(surface, at_bottom(u)), all_near(10));
  EXPECT_THAT(speed(deep.centers(), at_bottom(u)), all_near(10));
  EXPECT_THAT(speed(surface, u.level(4) - u.level(0)), all_near(0));
  EXPECT_THAT(speed(deep.centers(), u - at_top(u)), all_near(0));

  const auto profile = evaluate(deep.column().centers(), u.column(5, 7));
  EXPECT_THAT(speed(deep.column().centers(), profile), all_near(10));
  EXPECT_THAT(speed(deep.centers(), profile), all_near(10));
  assign(u.level(0), u.level(4));
  EXPECT_THAT(speed(deep.centers(), u), all_near(10));
}

TEST_F(Views, ABoundaryValueHasTheGeometryOfItsFace) {
  const auto u = evaluate(deep.faces(), covariant(east_north(height(), 1)));
  const auto plain = evaluate(deep.centers(), to_centers(u));
  EXPECT_EQ(maximum(norm_squared(to_centers(u, set_value(u.level(0)), set_value(at_top(u))) - plain)), 0);
  EXPECT_LT(maximum(deep.centers(), abs(to_centers(height(), set_value(height())) - height())), 1e-12);
}

TEST_F(Views, GeometryOfNoOnePlaceIsRefused) {
  const auto T = evaluate(deep.centers(), 1, "T");
  const auto u = evaluate(deep.centers(), covariant(east_north(6, 8)), "u");
  EXPECT_THAT([&] { evaluate(surface, (T.level(1) - T.level(0)) / thickness()); },
              refused_with("another place"));
  EXPECT_THAT([&] { maximum((T.column(0, 1) - T.column(0, 2)) * latitude()); },
              refused_with("another place"));
  EXPECT_THAT([&] { evaluate(surface, height()); }, refused_with("on no level"));
  EXPECT_THAT([&] { evaluate(surface, u.level(3)); }, refused_with("local()"));
  EXPECT_THAT([&] { evaluate(surface, at_bottom(u)); }, refused_with("local()"));

  const SurfaceField<double, ExtrudedGrid<double>> copied_T = T.level(3);
  const SurfaceField<Covariant12<double>, ExtrudedGrid<double>> copied_u = u.level(3);
  EXPECT_EQ(maximum(2 * copied_T), 2);
  EXPECT_THAT([&] { maximum(copied_T * height()); }, refused_with("SurfaceField"));
  EXPECT_THAT([&] { maximum(norm_squared(copied_u)); }, refused_with("'u'", "local()"));
  EXPECT_THAT([&] { dss(u.component(0)); }, refused_with("whole vector"));
}

TEST_F(Views, CoordinatesOfAnotherKindOfMeshAreRefused) {
  const HorizontalGrid<double> plane(Context(), Rectangle({4, 2}, {4, 2}));
  EXPECT_THAT([&] { evaluate(plane.surface(), latitude()); }, refused_with("y_coordinate()"));
  EXPECT_THAT([&] { maximum(surface, x_coordinate()); }, refused_with("longitude()"));
}

template <class Grid>
void expect_views_to_match_whole_fields(const Grid& grid, std::mt19937& random) {
  const auto a = random_field(grid.centers(), random()), b = random_field(grid.centers(), random());
  const auto u = random_field<Covariant123<double>>(grid.centers(), random());
  const auto v = random_field<Contravariant12<double>>(grid.centers(), random());
  const Extents size = grid.centers().extents();
  const int level = random() % size.levels, node = random() % size.nodes, h = random() % size.elements;
  const auto compare = [&]<unsigned Seed, Reach Allowed>(const auto& cut) {
    const auto whole = evaluate(grid.centers(), random_expression<Seed, 2, Allowed>(a, b, u, v));
    const auto part =
        evaluate(cut(a).space(), random_expression<Seed, 2, Allowed>(cut(a), cut(b), cut(u), cut(v)));
    EXPECT_LT(relative_error(part.values(), cut(whole).values()), 1e-11)
        << Seed << ", " << grid.description();
  };
  for_each_seed<4>([&](auto seed) {
    compare.template operator()<seed, Reach::column>([&](const auto& f) { return f.column(node, h); });
    if constexpr (seed / 256 % 4 < 2)
      compare.template operator()<seed, Reach::level>([&](const auto& f) { return f.level(level); });
  });
  compare.template operator()<7, Reach::point>([&](const auto& f) { return f.column(node, h).level(level); });
}

TEST(ViewsProperty, RandomExpressionsEqualThoseOnWholeFields) {
  std::mt19937 random(1);
  for (int round = 0; round < 8; ++round) {
    const HorizontalGrid<double> sphere(Context(), CubedSphere(3, 1 + random() % 2), 2 + random() % 3);
    const Levels levels = Levels::tanh(2 + random() % 20, 2, 0.05);
    const Depth depth = round % 2 == 0 ? Depth::deep : Depth::shallow;
    expect_views_to_match_whole_fields(ExtrudedGrid<double>(sphere, levels, depth), random);
    const auto ground = evaluate(sphere.surface(), 0.1 * random_field(sphere.surface(), random()));
    dss(ground);
    expect_views_to_match_whole_fields(TerrainGrid<double>(ground, levels, Warp::linear(), depth), random);
  }
}

TEST(ViewsUnit, OverTerrainAMovedVectorGainsComponents) {
  const HorizontalGrid<double> line(Context(), Line({8, 4}));
  const TerrainGrid<double> grid(evaluate(line.surface(), 0.5 * sin(std::numbers::pi / 4 * x_coordinate())),
                                 Levels::uniform(6, 3));
  const auto w = random_field<Covariant3<double>>(grid.faces(), 1, "w");
  const auto expected = evaluate(grid.faces(), local(w)).level(0);
  EXPECT_LT(maximum(grid.faces(), norm_squared(local(at_bottom(w)) - expected)), 1e-26);
  EXPECT_LT(maximum(grid.faces(), norm_squared(local(w.level(0)) - expected)), 1e-26);
  EXPECT_LT(maximum(norm_squared(local(w.level(0)) - expected)), 1e-26);
  EXPECT_THAT([&] { assign(w.level(1), w.level(0)); }, refused_with("local()"));
}

}  // namespace
}  // namespace meltemi::tests
