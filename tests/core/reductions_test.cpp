#include <numbers>

#include "support/fields.hpp"

namespace meltemi::tests {
namespace {

struct Parcel {
  float density;
  UV<float> wind;
};

TEST(ReductionUnit, PaddingNeverEntersAResult) {
  for (const int levels : awkward_level_counts) {
    const auto grid = small_sphere<float>(levels, 1, 2);
    const auto count = static_cast<float>(grid.centers().extents().points());
    const auto ones = make_field(grid.centers());
    ones.set_values(std::vector<float>(grid.centers().extents().points(), 1));
    EXPECT_EQ(minimum(ones), 1) << levels;
    EXPECT_EQ(maximum(-ones), -1) << levels;

    const Parcel total = sum(evaluate(grid.centers(), Parcel{1, {2, -4}}));
    EXPECT_THAT((std::array{total.density, total.wind[0], total.wind[1]}),
                testing::ElementsAre(count, 2 * count, -4 * count));
    EXPECT_THAT(sum(ones * UVW<float>{1, 0, -2}).c, testing::ElementsAre(count, 0, -2 * count));
  }
}

TEST(ReductionUnit, SumsLoseNothingToCancellation) {
  const auto field = make_field(ColumnGrid<double>(Context(), Levels::uniform(5, 1)).centers());
  const auto sum_of = [&](const std::vector<double>& values) {
    field.set_values(values);
    return sum(field);
  };
  const double infinity = std::numeric_limits<double>::infinity();
  EXPECT_EQ(sum_of({1e17, 1, -1e17, 0.25, 2}), 3.25);
  EXPECT_EQ(sum_of({5e-324, 5e-324, 0, 0, 0}), 1e-323);
  EXPECT_EQ(sum_of({1e308, 1e308, -1e308, 0, 0}), 1e308);
  EXPECT_EQ(sum_of({0, 0, 0, 0, 0}), 0);
  EXPECT_EQ(sum_of({1, infinity, 0, 0, 0}), infinity);
  EXPECT_TRUE(std::isnan(sum_of({1, infinity, -infinity, 0, 0})));
  EXPECT_TRUE(std::isnan(sum_of({1, 2, 3, std::nan(""), 5})));
  EXPECT_TRUE(std::isnan(minimum(field)));
  EXPECT_EQ(first_not_finite(field)->level, 3);
}

TEST(ReductionProperty, BitsDoNotDependOnTiling) {
  const auto results = [](const DeviceLimits& limits) {
    const auto field = random_field(small_sphere<float>(70, 2, 3, Context(limits)).centers(), 1);
    return std::pair{integral(field - 1.5), hash_of(field)};
  };
  EXPECT_EQ(results(DeviceLimits::cpu()), results(DeviceLimits::cuda()));
  EXPECT_EQ(results(DeviceLimits::cpu()), results(cramped_limits()));
}

TEST(SurveyUnit, FindsTheFirstBadNumberAndHashesPlaces) {
  const auto field = random_field<UV<double>>(small_sphere<double>(7).faces(), 2);
  EXPECT_FALSE(first_not_finite(field));
  const std::uint64_t hash = hash_of(field);
  auto values = field.values();
  std::swap(values[3], values[4]);
  field.set_values(values);
  EXPECT_NE(hash_of(field), hash);

  values[(4 * 16 + 9) * 8 + 5].c[1] = values.back().c[0] = std::numeric_limits<double>::infinity();
  field.set_values(values);
  const FieldIndex index = first_not_finite(field).value();
  EXPECT_THAT((std::array{index.level, index.node, index.component, index.element}),
              testing::ElementsAre(5, 9, 1, 4));
}

TEST(IntegralConvergence, AreasAndVolumesOfSpheres) {
  constexpr double four_pi = 4 * std::numbers::pi;
  const auto area_error = [&](int per_edge) {
    const HorizontalGrid<double> grid(Context(), CubedSphere(2, per_edge));
    return std::abs(integral(grid.surface(), 1) / (4 * four_pi) - 1);
  };
  EXPECT_GT(std::log2(area_error(4) / area_error(8)), 5.8);

  const auto volume_errors = [&](int levels) {
    const ExtrudedGrid<double> grid(HorizontalGrid<double>(Context(), CubedSphere(2, 8)),
                                    Levels::uniform(levels, 1), Depth::deep);
    const double exact = four_pi * (27 - 8) / 3;
    return std::array{integral(grid.centers(), 1) - exact, integral(grid.faces(), 1) - exact};
  };
  for (const int position : {0, 1})
    EXPECT_NEAR(std::log2(volume_errors(4)[position] / volume_errors(8)[position]), 2, 0.01);
}

TEST(IntegralUnit, ExpressionsOfViewsFindTheirSpace) {
  const ExtrudedGrid<double> grid(HorizontalGrid<double>(Context(), Rectangle({2, 3}, {5, 2})),
                                  Levels::uniform(4, 3));
  const auto twos = evaluate(grid.centers(), 2);
  EXPECT_NEAR(integral(twos.level(0) * twos), 4 * 30, 1e-12);
  EXPECT_NEAR(integral(3 * twos.level(1)), 6 * 10, 1e-12);
  EXPECT_NEAR(integral(3 * twos.column(1, 1)), 6 * 3, 1e-12);
  EXPECT_THAT([&] { integral(twos.level(1) * twos.column(1, 1)); }, refused_with("spans its space"));
}

}  // namespace
}  // namespace meltemi::tests
