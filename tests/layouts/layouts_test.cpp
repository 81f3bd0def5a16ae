#include <meltemi/layouts/launch/device.hpp>
#include <meltemi/layouts/simd/math.hpp>

#include "support/fields.hpp"

namespace meltemi::tests {
namespace {

using impl::Loops;

std::vector<DeviceLimits> all_limits() {
  return {DeviceLimits::cpu(),
          DeviceLimits::cuda(),
          DeviceLimits::hip(),
          cramped_limits(),
          {true, 1, {1, 1}, {1, 1}, 64}};
}

/// Sizes spread evenly in their logarithm.
Loops random_loops(std::mt19937& random) {
  const auto up_to = [&](double most) {
    return static_cast<int>(std::pow(most, std::uniform_real_distribution(0.0, 1.0)(random)));
  };
  return {up_to(9e4), up_to(65), up_to(1e9)};
}

TEST(PlannerProperty, TilesKeepEveryLimitOnEveryAxis) {
  std::mt19937 random(1);
  for (const DeviceLimits& limits : all_limits()) {
    for (int trial = 0; trial < 2000; ++trial) {
      const Loops loops = random_loops(random);
      const impl::TilePlan plan = impl::plan_tiles(loops, 256, limits, 1 + trial % 130);
      const std::int64_t points = std::int64_t{plan.tile[0]} * plan.tile[1];
      ASSERT_LE(points, limits.threads_per_block);
      ASSERT_TRUE(points <= 256 || !limits.threads_span_levels);
      ASSERT_TRUE(plan.lanes >= 1 && plan.lanes <= loops.levels);
      ASSERT_EQ(plan.extent, (std::array{plan.lanes * loops.rows, loops.outer}));
      for (int axis = 0; axis < 2; ++axis) {
        ASSERT_TRUE(plan.tile[axis] >= 1 && plan.tile[axis] <= limits.threads_per_axis[axis]);
        ASSERT_GE(plan.per_launch[axis], 1);
        ASSERT_LE((plan.per_launch[axis] - 1) / plan.tile[axis] + 1, limits.blocks_per_axis[axis]);
      }
    }
  }
}

TEST(PlannerUnit, EachCpuThreadGetsOneTile) {
  const auto tile = [](const Loops& loops, int threads) {
    return impl::plan_tiles(loops, 256, DeviceLimits::cpu(), threads).tile;
  };
  EXPECT_EQ(tile({4, 16, 1536}, 1), (std::array{16, 1536}));
  EXPECT_EQ(tile({4, 16, 1536}, 5), (std::array{16, 308}));
  EXPECT_EQ(tile({4, 16, 2}, 8), (std::array{4, 1}));
}

TEST(PlannerProperty, TeamsKeepEveryLimitAndCoverAllWork) {
  std::mt19937 random(2);
  for (const DeviceLimits& limits : all_limits()) {
    for (int trial = 0; trial < 2000; ++trial) {
      const Loops loops = random_loops(random);
      const std::size_t per_column = std::size_t{8} * loops.levels * (1 + trial % 20);
      const impl::ColumnPlan columns = impl::plan_column_teams(loops, per_column, 128, limits);
      ASSERT_TRUE(columns.threads >= 1 && columns.threads <= std::min(128, limits.threads_per_block));
      ASSERT_EQ(columns.threads % columns.lanes, 0);
      ASSERT_EQ(columns.on_chip,
                columns.columns * per_column <= limits.scratch_bytes && columns.lanes == loops.levels);
      ASSERT_GE(columns.columns * columns.teams_per_group, loops.rows);
      ASSERT_LT(columns.columns * (columns.teams_per_group - 1), loops.rows);
      ASSERT_LE(columns.per_launch, limits.blocks_per_axis[0]);

      if (limits.threads_per_block < loops.rows) {
        ASSERT_THROW(impl::plan_element_teams(loops, 32, 256, limits), MachineError);
        continue;
      }
      const impl::ElementPlan elements = impl::plan_element_teams(loops, 32, 256, limits);
      ASSERT_LE(elements.lanes * loops.rows, std::min(256, limits.threads_per_block));
      ASSERT_LE(std::size_t{32} * elements.lanes * loops.rows, limits.scratch_bytes);
      ASSERT_GE(elements.teams * elements.lanes, std::int64_t{loops.levels} * loops.outer);
    }
  }
}

TEST(DivisorProperty, AgreesWithDivision) {
  std::mt19937 random(3);
  for (int trial = 0; trial < 10000; ++trial) {
    const Loops sizes = random_loops(random);
    for (const int remainder : {0, sizes.levels - 1}) {
      const auto result =
          impl::Divisor(sizes.levels).divide(std::uint64_t{1} * sizes.outer * sizes.levels + remainder);
      ASSERT_EQ(result.quotient, sizes.outer);
      ASSERT_EQ(result.remainder, remainder);
    }
  }
}

template <class F>
struct AddOneByElement {
  F field;
  MELTEMI_INLINE void operator()(const auto& element) const { element.store(field, element[field] + 1); }
};

template <class F>
struct AddOneByColumn {
  F field;
  MELTEMI_INLINE void operator()(const auto& column) const { column.store(field, column[field] + 1); }
};

template <class Grid>
void expect_each_point_visited_once(const Grid& grid) {
  using F = CenterField<float, Grid>;
  const F field(grid.centers());
  const auto entries_unlike = [&](float x) {
    return grid.centers().extents().points() - std::ranges::count(field.values(), x);
  };
  assign(field, field + 1);
  EXPECT_EQ(entries_unlike(1), 0);
  for_each_element("add one", grid, AddOneByElement<F>{field});
  EXPECT_EQ(entries_unlike(2), 0);
  for_each_column("add one", grid, AddOneByColumn<F>{field});
  EXPECT_EQ(entries_unlike(3), 0);
}

TEST(LaunchProperty, AddingOneInPlaceVisitsEachPointOnceUnderEveryShape) {
  for (const DeviceLimits& limits :
       {DeviceLimits::cpu(), DeviceLimits::cuda(), DeviceLimits::hip(), cramped_limits()}) {
    for (const int levels : {1, 2, 33, 63, 70, 257}) {
      SCOPED_TRACE(testing::Message() << levels << " levels, " << limits.threads_per_block << " threads");
      const Context context(limits);
      for (const int degree : {1, 2, 3, 7})
        expect_each_point_visited_once(small_sphere<float>(levels, 1, degree, context));
      for (const int columns : {1, 5, 37}) {
        expect_each_point_visited_once(ColumnGrid<float>(context, Levels::uniform(levels, 1), columns));
      }
    }
  }
}

TEST(LaunchLarge, MoreElementsAndColumnsThanAGridAxisHolds) {
  const Context context(DeviceLimits::cuda());
  expect_each_point_visited_once(small_sphere<float>(33, 105, 3, context));
  expect_each_point_visited_once(ColumnGrid<float>(context, Levels::uniform(3, 1), 1'000'000));
}

TEST(LaunchLarge, OneFieldWithMoreThanTwoToThe31Entries) {
  if (free_device_bytes() < std::size_t{11} << 30) GTEST_SKIP() << "This needs 11 GiB of free memory.";
  const int columns = (1 << 19) + 3;
  const ColumnGrid<float> grid(Context(), Levels::uniform(4096, 1), columns);
  const auto field = make_field(grid.centers());
  assign(field, field + 1);
  assign(field.column(0, columns - 1), 3);
  EXPECT_EQ(sum(field), 4096.0 * (columns + 2));
  EXPECT_THAT(field.column(0, columns - 2).values(), testing::Each(1));
}

TEST(LaunchUnit, ACpuFollowsTheTilingOfAGpuWhenAsked) {
  const auto launches = [](const DeviceLimits& limits) {
    const ColumnGrid<float> grid(Context(limits), Levels::uniform(70, 1), 100);
    assign(make_field(grid.centers(), "x"), 1);
    EXPECT_EQ(grid.context().profile().at(0).name, "assign x");
    return grid.context().profile().at(0).launches;
  };
  EXPECT_EQ(launches(DeviceLimits::cuda()), 1);
  EXPECT_GT(launches(cramped_limits()), 1);
  EXPECT_THROW(Context(DeviceLimits{true, 0}), InputError);
}

struct Parcel {
  double density;
  UV<double> wind;
};

TEST(ArrayUnit, ViewsShareTheNumbersOfTheirArray) {
  const VIJFH<Parcel> array("parcels", {3, 4, 2});
  std::vector<Parcel> parcels;
  for (double k = 0; k < 24; ++k) parcels.push_back({k, {100 + k, 200 + k}});
  array.set_values(parcels);

  EXPECT_THAT(array.component(0).level(1).values(), testing::ElementsAre(1, 4, 7, 10, 13, 16, 19, 22));
  const VF<double> north = array.member(&Parcel::wind).column(2, 1).component(1);
  EXPECT_THAT(north.values(), testing::ElementsAre(218, 219, 220));
  north.set_values(std::vector<double>{-1, -2, -3});
  const IJFH<Parcel> top = array.level(2);
  EXPECT_EQ(top.values()[6].wind[1], -3);
  EXPECT_EQ(top.values()[6].wind[0], 120);
  EXPECT_EQ(top.values()[7].wind[1], 223);
}

TEST(ArrayUnit, BadShapesAndIndicesAreRefused) {
  const VIJFH<float> array("numbers", {3, 4, 2});
  EXPECT_THAT([&] { (void)array.level(3); }, refused_with("no level 3", "0 to 2"));
  EXPECT_THAT([&] { (void)array.column(0, -1); }, refused_with("no element -1"));
  EXPECT_THAT([&] { (void)array.component(1); }, refused_with("no component 1"));
  EXPECT_THAT([&] { array.set_values(std::vector<float>(5)); }, refused_with("24 values"));
  EXPECT_THAT([] { IJFH<float>("x", {2, 4, 1}); }, refused_with("one level"));
  EXPECT_THAT([] { VF<float>("x", {0, 1, 1}); }, refused_with("at least one level"));
}

TEST(PartitionProperty, SharesCoverTheCurveInOrderAndDifferByOneAtMost) {
  for (int elements = 1; elements <= 100; ++elements) {
    for (int parts = 1; parts <= 16; ++parts) {
      int next = 0;
      for (int part = 0; part < parts; ++part) {
        const Share share = impl::share_of(elements, parts, part);
        ASSERT_EQ(share.first, next);
        ASSERT_LT(std::abs(share.count - static_cast<double>(elements) / parts), 1);
        for (int k = 0; k < share.count; ++k) ASSERT_EQ(impl::owner_of(elements, parts, next++), part);
      }
      ASSERT_EQ(next, elements);
    }
  }
}

}  // namespace
}  // namespace meltemi::tests
