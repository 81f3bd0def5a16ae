#include "support/fields.hpp"

namespace meltemi::tests {
namespace {

TEST(TableUnit, IsLinearBetweenItsPointsAndConstantBeyond) {
  const ColumnGrid<float> grid(Context(), Levels::uniform(7, 7));
  const auto squares = LookupTable<float>({1, 2, 4, 5}, {1, 4, 16, 25})(height());
  EXPECT_THAT(evaluate(grid.faces(), squares).values(), testing::ElementsAre(1, 1, 4, 10, 16, 25, 25, 25));
  EXPECT_TRUE(std::isnan(sum(grid.faces(), LookupTable<float>({0, 1}, {0, 1})(sqrt(height() - 1)))));
}

struct LookUpInColumns {
  LookupTable<double, 2> table;
  KOKKOS_FUNCTION void operator()(auto x, auto y) const {
    for (int k = 0; k < x.size(); ++k) x[k] = table(x[k], y[k]);
  }
};

TEST(TableUnit, TakesSeveralAxesThatRunEitherWay) {
  const std::vector<double> xs{2, 1.7, 1.2, 1}, ys{0, 1.5, 3};
  const LookupTable<double, 2> table(
      {xs, ys}, tabulate(12, [&](std::size_t k) { return xs[k / 3] * (1 + ys[k % 3]); }));
  const auto grid = small_sphere<double>(11);
  const auto x = random_field(grid.centers(), 1), y = random_field(grid.centers(), 2);
  const auto expected = evaluate(grid.centers(), x * (1 + y));
  EXPECT_LT(maximum(abs(table(x, y) - expected)), 1e-14);
  for_each_column("look up", grid, LookUpInColumns{table}, x, read_only(y));
  EXPECT_LT(maximum(abs(x - expected)), 1e-14);
}

TEST(TableUnit, RefusesWhatItCannotInterpolate) {
  EXPECT_THAT([] { LookupTable<float>({1, 2}, {1, 2, 3}); }, refused_with("2 points", "3 values"));
  EXPECT_THAT([] { LookupTable<float>({1, 3, 2}, {1, 2, 3}); }, refused_with("must rise"));
  EXPECT_THAT([] { LookupTable<float>({1, 2}, {1, 1e300}); }, refused_with("finite"));
}

}  // namespace
}  // namespace meltemi::tests
