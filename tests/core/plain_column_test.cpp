#include <meltemi/operators/operators.hpp>

#include "support/fields.hpp"

namespace meltemi::tests {
namespace {

/// Adds up x · dz from the bottom until the sum passes a limit, and notes where that was.
struct FindLevel {
  KOKKOS_FUNCTION void operator()(auto running, auto found, auto x, auto dz, auto limit, auto work) const {
    for (int k = 0; k < x.size(); ++k) {
      work[k + 1] += work[k] + x[k] * dz[k];
      running[k + 1] = work[k + 1];
      if (work[k + 1] <= limit) continue;
      found[0] = k;
      return;
    }
  }
};

template <class Grid>
void expect_levels_to_be_found(const Grid& grid) {
  const auto x = random_field(grid.centers(), 1);
  const auto limit = random_field(grid.surface(), 2);
  const auto running = evaluate(grid.faces(), -1);
  const auto found = evaluate(grid.surface(), -1);
  for_each_column("find", grid, FindLevel{}, running, found, read_only(x), at_centers(thickness()),
                  read_only(limit), scratch());

  const int cells = grid.levels().cells();
  const auto values = x.values(), limits = limit.values();
  const auto dz = evaluate(grid.column().centers(), thickness()).values();
  std::vector<double> expected_sums((cells + 1) * limits.size(), -1), expected_levels(limits.size(), -1);
  for (std::size_t column = 0; column < limits.size(); ++column) {
    typename Grid::Real total = 0;
    for (int k = 0; k < cells && expected_levels[column] < 0; ++k) {
      expected_sums[column * (cells + 1) + k + 1] = total += values[column * cells + k] * dz[k];
      if (total > limits[column]) expected_levels[column] = k;
    }
  }
  EXPECT_LT(relative_error(running.values(), expected_sums), 1e-5) << grid.description();
  EXPECT_EQ(relative_error(found.values(), expected_levels), 0) << grid.description();
}

TEST(PlainColumnUnit, LoopsAndExitsOnTheDataAtAnySize) {
  for (const Context& context : {Context(), Context(DeviceLimits::cuda()), Context(cramped_limits())}) {
    for (const int levels : awkward_level_counts) {
      expect_levels_to_be_found(small_sphere<float>(levels, 1, 2, context));
      expect_levels_to_be_found(ColumnGrid<double>(context, Levels::uniform(levels, 1), 19));
    }
  }
}

struct Rotate {
  KOKKOS_FUNCTION void operator()(auto wind, auto bins, auto weights, auto profile, auto old,
                                  auto work) const {
    for (int k = 0; k < wind.size(); ++k) {
      wind.set(k, {-wind[k][1], old[k][0] * profile[k]});
      for (int n = 0; n < bins.size(); ++n) work[(n + 1) % bins.size()][k] = weights[n][0] * bins[n][k];
      for (int n = 0; n < bins.size(); ++n) bins[n][k] = work[n][k];
    }
  }
};

TEST(PlainColumnUnit, TakesVectorsBundlesAndProfiles) {
  for (const Context& context : {Context(), Context(DeviceLimits::cuda())}) {
    const auto grid = small_sphere<double>(21, 1, 3, context);
    const auto wind = random_field<UV<double>>(grid.centers(), 1);
    const auto profile = random_field(grid.column().centers(), 2);
    const auto expected =
        evaluate(grid.centers(), east_north(-component<1>(wind), component<0>(wind) * profile));
    const auto bins = evaluate(grid.centers(), per_member(grid, {1, 2, 3}) * height());
    const auto weights = per_member(grid, {2, 4, 8});
    for_each_column("rotate", grid, Rotate{}, wind, bins, read_only(weights), read_only(profile), 1 * wind,
                    scratch(3));
    EXPECT_EQ(maximum(norm_squared(wind - expected)), 0);
    EXPECT_EQ(maximum(grid.centers(), abs(bins[1] - 2 * height())), 0);
    EXPECT_LT(maximum(grid.centers(), abs(bins[0] - 24 * height())), 1e-14);
  }
}

struct Copy {
  KOKKOS_FUNCTION void operator()(auto to, auto from) const { to[0] = from[0]; }
};

TEST(PlainColumnUnit, RefusesWhatWouldDependOnTheDevice) {
  const ColumnGrid<double> grid(Context(), Levels::uniform(3, 1), 2);
  const auto x = make_field(grid.centers(), "x");
  EXPECT_THAT([&] { for_each_column("copy", grid, Copy{}, x, read_only(x)); }, refused_with("'x' twice"));
  EXPECT_THAT(
      [&] { for_each_column("copy", grid, Copy{}, make_field(grid.column().centers()), read_only(x)); },
      refused_with("different grids"));
}

}  // namespace
}  // namespace meltemi::tests
