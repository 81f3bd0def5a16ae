#include <meltemi/operators/operators.hpp>

#include "support/fields.hpp"

namespace meltemi::tests {
namespace {

using Grid = ExtrudedGrid<float>;
using Bundle = CenterBundle<Grid>;

Bundle random_bundle(const Grid& grid, int count, unsigned seed) {
  const Bundle bundle(grid.centers(), count, "q");
  for (int k = 0; k < count; ++k) assign(bundle[k], random_field(grid.centers(), seed + k));
  return bundle;
}

std::int64_t launches_of(const Context& context, const auto& work) {
  context.restart_profile(false);
  work();
  std::int64_t count = 0;
  for (const KernelProfile& kernel : context.profile()) count += kernel.launches;
  return count;
}

/// Does the work on a bundle, and on a copy of each member by itself.
void expect_as_each_alone(const auto& work) {
  for (const int levels : {1, 19, 63}) {
    const Grid grid = small_sphere<float>(levels, 2, levels == 19 ? 2 : 3,
                                          levels == 63 ? Context() : Context(DeviceLimits::cuda()));
    const auto rho = random_field(grid.centers(), 99);
    std::vector<std::int64_t> launches;
    for (const int count : {2, 5}) {
      const Bundle together = random_bundle(grid, count, 1), before = random_bundle(grid, count, 50);
      launches.push_back(launches_of(grid.context(), [&] { work(together, before, rho, count); }));
      for (int k = 0; k < count; ++k) {
        const auto alone = random_field(grid.centers(), 1 + k);
        work(alone, before[k], rho, 1);
        EXPECT_LT(relative_error(together[k].values(), alone.values()), 1e-5)
            << levels << " levels, member " << k;
      }
    }
    EXPECT_EQ(launches[0], launches[1]);
  }
}

TEST(BundleUnit, ExpressionsActOnEachMember) {
  expect_as_each_alone([](const auto& q, const auto& other, const auto& rho, int /*count*/) {
    assign(q, q / rho + at_top(other));
    assign(q, to_centers(to_faces(q, extrapolate())));
    assign(q, q + 1e-2 * laplacian(other));
    assign(q,
           solve(center_unknown() - 1e-3 * div_z(grad_z(center_unknown(), set_value(at_bottom(other)))) - q));
  });
}

TEST(BundleUnit, TheDssTheLimiterAndTheFilterActOnEachMember) {
  expect_as_each_alone([](const auto& q, const auto& other, const auto& rho, int count) {
    QuasiMonotoneLimiter(q.space(), count).apply(q, rho, 0.8 + 0.1 * other);
    assign(q, q - 1.4);
    dss(q);
    assign(q, NonNegativeFilter(q.space().grid(), count).filled(q));
  });
}

struct State {
  CenterField<float, Grid> rho;
  Bundle tracers;
  [[nodiscard]] auto fields() const { return std::tie(rho, tracers); }
};

TEST(BundleUnit, AStateSumTakesOneLaunchForIt) {
  const Grid grid = small_sphere<float>(7);
  const State y{random_field(grid.centers(), 1), random_bundle(grid, 6, 2)};
  const State sum = zeros_like(y, " sum");
  EXPECT_EQ(sum.tracers[4].name(), "q 4 sum");
  EXPECT_EQ(launches_of(grid.context(), [&] { assign_with_dss(sum, StateSum(y).add(2, y)); }), 2);
  int fields = 0;
  for_each_field(
      [&](const auto& result, const auto& term) {
        const auto expected = evaluate(grid.centers(), 3 * term);
        dss(expected);
        EXPECT_LT(relative_error(result.values(), expected.values()), 1e-6);
        ++fields;
      },
      sum, y);
  EXPECT_EQ(fields, 7);
  const State dry{y.rho, {}};
  assign(zeros_like(dry), StateSum(dry).add(1, dry));
}

TEST(BundleUnit, ConstantsBroadcastAndIntegralsAreThoseOfTheMembers) {
  const Grid grid = small_sphere<float>(7, 4);
  const Bundle q = random_bundle(grid, 3, 1);
  const Bundle scaled = evaluate(grid.centers(), per_member(grid, {0, 1e-20, 4}) * q);
  EXPECT_EQ(integrals(grid.centers(), scaled), (std::vector{0.0, integral(scaled[1]), 4 * integral(q[2])}));
}

TEST(BundleUnit, AllMembersSeeTheOldValuesOfOne) {
  const Grid grid = small_sphere<float>(7);
  const auto q = evaluate(grid.centers(), per_member(grid, {2, 4, 8}));
  assign(q, q / q[1]);
  EXPECT_EQ((std::array{maximum(q[0]), maximum(q[1]), maximum(q[2])}), (std::array{0.5, 1.0, 2.0}));
  EXPECT_THAT([&] { assign(q, solve(q[0] * center_unknown() - q)); }, refused_with("reads other points"));
}

/// Each bin passes half of itself on to the next.
struct Cascade {
  Bundle bins;
  KOKKOS_FUNCTION void operator()(const auto& column) const {
    column.repeat(bins.size() - 1, [&](int k) {
      const auto half = column[bins[k] / 2];
      column.store(bins[k + 1], bins[k + 1] + half);
      column.store(bins[k], half);
    });
  }
};

TEST(BundleUnit, AKernelMixesMembersAndReusesItsScratch) {
  const Grid grid = small_sphere<float>(3);
  const Bundle bins(grid.centers(), 40, "bins");
  assign(bins[0], 1);
  for_each_column("cascade", grid, Cascade{bins});
  EXPECT_EQ(maximum(bins[9]), std::ldexp(1, -10));

  impl::Inspector inspector("cascade", data_of(grid).identity, true);
  impl::ColumnNeeds needs{&inspector};
  impl::rehearse(Cascade{bins}, impl::Column<float, Grid::GridShape, true>(data_of(grid).tables, needs));
  EXPECT_EQ(needs.slots, 1);
}

struct WithoutALoop {
  Bundle q;
  KOKKOS_FUNCTION void operator()(const auto& element) const { element.store(q, 2 * q); }
};

TEST(BundleUnit, MistakesAreRefused) {
  const Grid grid = small_sphere<float>(3);
  const Bundle q(grid.centers(), 3, "q"), r(grid.centers(), 2, "r");
  EXPECT_THAT([&] { assign(q, r); }, refused_with("'r'", "2 members", "3"));
  EXPECT_THAT([&] { assign(q[3], 0); }, refused_with("no member 3"));
  EXPECT_THAT([&] { for_each_element("twice", grid, WithoutALoop{q}); }, refused_with("for_each_member"));
  EXPECT_THAT([&] { QuasiMonotoneLimiter(grid.centers()).apply(q, 1, q); }, refused_with("3 members"));
  EXPECT_THROW(assign(q, Bundle()), InputError);
  EXPECT_THROW(assign(Bundle(), q), InputError);
  EXPECT_NO_THROW(assign(Bundle(), q[0] * Bundle()));
}

}  // namespace
}  // namespace meltemi::tests
