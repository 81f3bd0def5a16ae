// Values that are read while they are replaced, or after their handles have gone.
#include <functional>

#include <gmock/gmock.h>

#include <meltemi/operators/vertical/scan.hpp>

#include "support/fields.hpp"
#include "support/random_expression.hpp"

namespace meltemi::tests {
namespace {

using Grid = ExtrudedGrid<double>;
using Scalar = CenterField<double, Grid>;
using Wind = CenterField<Covariant12<double>, Grid>;

TEST(ExpressionUnit, KeepsItsFieldsAlive) {
  const Grid grid = small_sphere<double>(5);
  const auto twice = 2 * evaluate(grid.centers(), 7.0);
  const std::function<double()> step = [&] {
    const auto a = evaluate(grid.centers(), 3.0);
    const auto ends = set_value(evaluate(grid.surface(), 3.0));
    const auto sum =
        to_centers(to_faces(or_zero(a), ends)) + component<0>(at_bottom(east_north(a.level(1), a)));
    return [sum, grid] { return maximum(grid.centers(), sum); };
  }();
  // These would take the memory of fields that had gone.
  const std::vector<Scalar> others{evaluate(grid.centers(), -1), evaluate(grid.centers(), -1)};
  EXPECT_EQ(maximum(twice), 14);
  EXPECT_EQ(step(), 6);
}

TEST(ExpressionUnit, LetsThemGoWithItself) {
  const auto a = make_field(small_sphere<double>(2).centers());
  const auto owners = [&] { return owned_by(a)->owners.load(); };
  {
    auto x = a * sin(a) + make_field(a.space());
    x = a * sin(a) + make_field(a.space());
    assign(a, x);
    EXPECT_GT(owners(), 1);
  }
  EXPECT_EQ(owners(), 1);
}

template <unsigned Seed>
KOKKOS_FUNCTION auto mixture(const auto& a, const auto& b, const auto& u) {
  return sin(random_expression<Seed, 1, Reach::column>(a, b, u, u));
}

/// Replaces one of two kept values several times, by an expression of either or both.
template <unsigned Seed>
struct ReplaceKept {
  Scalar a, b;
  Wind u;
  unsigned choices;

  KOKKOS_FUNCTION void operator()(const auto& column) const {
    const auto first = column[a], second = column[b];
    column.repeat(4, [&](int k) {
      const auto pick = [&](int bit) { return (choices >> (3 * k + bit) & 1) != 0 ? first : second; };
      column.store(pick(0), mixture<Seed>(pick(1), pick(2), u));
    });
    column.store(a, first);
    column.store(b, second);
  }
};

TEST(AliasesProperty, KeptValuesAndTargetsActAsCopies) {
  std::mt19937 random(2);
  for_each_seed<4>([&](auto seed) {
    for (int round = 0; round < 12; ++round) {
      const Context context = round % 2 == 0 ? Context() : Context(DeviceLimits::cuda());
      const Grid grid = small_sphere<double>(1 + random() % 40, 1, 3, context);
      const auto u = random_field<Covariant12<double>>(grid.centers(), 3);
      const auto pair = [&] {
        return std::array{random_field(grid.centers(), 1), random_field(grid.centers(), 2)};
      };
      const auto kept = pair(), in_place = pair();
      auto copies = pair();
      const unsigned choices = random();
      for_each_column("kept", grid, ReplaceKept<seed>{kept[0], kept[1], u, choices});
      for (int k = 0; k < 4; ++k) {
        const auto pick = [&](int bit) { return 1 - (choices >> (3 * k + bit) & 1); };
        assign(in_place[pick(0)], mixture<seed>(in_place[pick(1)], in_place[pick(2)], u));
        copies[pick(0)] = evaluate(grid.centers(), mixture<seed>(copies[pick(1)], copies[pick(2)], u));
      }
      for (int f = 0; f < 2; ++f) {
        EXPECT_EQ(in_place[f].values(), copies[f].values()) << seed;
        EXPECT_LT(relative_error(kept[f].values(), copies[f].values()), 1e-6) << seed;
      }
    }
  });
}

struct SmoothAndShift {
  Scalar x;

  KOKKOS_FUNCTION void operator()(const auto& column) const {
    const auto kept = column[x];
    column.store(kept, to_centers(to_faces(kept, extrapolate())));
    column.store(kept, kept - at_bottom(kept));
    column.store(x, kept);
  }
};

TEST(AliasesUnit, AKeptValueIsReadBeforeItIsReplaced) {
  for (const int levels : awkward_level_counts) {
    const Grid grid = small_sphere<double>(levels, 1, 1);
    const auto x = random_field(grid.centers(), 1);
    const auto smooth = to_centers(to_faces(x, extrapolate()));
    const auto expected = evaluate(grid.centers(), smooth - at_bottom(smooth));
    for_each_column("smooth", grid, SmoothAndShift{x});
    EXPECT_LT(maximum(abs(x - expected)), 1e-15) << levels;
  }
}

TEST(AliasesUnit, AViewMayReadItsOwnField) {
  const Grid grid = small_sphere<double>(9);
  const auto x = random_field(grid.centers(), 1);
  const auto before = evaluate(grid.centers(), x);
  assign(x.column(2, 3), to_centers(to_faces(x.column(2, 3), extrapolate())));
  EXPECT_EQ(x.column(2, 3).values(),
            evaluate(grid.centers(), to_centers(to_faces(before, extrapolate()))).column(2, 3).values());
  EXPECT_EQ(x.column(3, 3).values(), before.column(3, 3).values());
}

template <class Number>
struct Pair {
  Number first, second;
};

struct SmoothMember {
  Scalar x;

  KOKKOS_FUNCTION void operator()(const auto& column) const {
    const auto whole = column[packwise([]<class Number>(const Number& a) { return Pair<Number>{-a, a}; }, x)];
    column.store(members(whole).second,
                 to_centers(to_faces(member<&Pair<double>::second>(whole), extrapolate())));
    column.store(x, members(whole).second);
  }
};

TEST(AliasesUnit, AKeptMemberMayReadItsStruct) {
  for (const int levels : awkward_level_counts) {
    const Grid grid = small_sphere<double>(levels, 1, 1);
    const auto x = random_field(grid.centers(), 1);
    const auto expected = evaluate(grid.centers(), to_centers(to_faces(x, extrapolate())));
    for_each_column("smooth", grid, SmoothMember{x});
    EXPECT_LT(maximum(abs(x - expected)), 1e-15) << levels;
  }
}

template <class Part>
struct AroundAStore {
  Scalar x, change;
  Part part;  ///< Of x.

  KOKKOS_FUNCTION void operator()(const auto& column) const {
    column.store(change, -part);
    column.store(x, 3 * x);
    column.store(change, change + part);
  }
};

TEST(AliasesUnit, ALevelSeesTheStoresBeforeItAndNoLaterOnes) {
  for (const int levels : awkward_level_counts) {
    const Grid grid = small_sphere<double>(levels);
    const auto x = random_field(grid.centers(), 1), change = make_field(grid.centers());
    const auto top = x.level(levels - 1);
    const auto expected = evaluate(grid.centers(), 2 * top);
    for_each_column("triple", grid, AroundAStore<decltype(x.level(0))>{x, change, top});
    EXPECT_LT(maximum(abs(change - expected)), 1e-15) << levels;

    const auto shifted = evaluate(grid.centers(), to_centers(integral_above(x)) - top);
    assign(x, to_centers(integral_above(x)) - top);
    EXPECT_EQ(x.values(), shifted.values()) << levels;
  }
}

template <class Part>
struct AfterAStore {
  Scalar x, copy;
  Part part;  ///< Of x.

  KOKKOS_FUNCTION void operator()(const auto& column) const {
    column.store(x, 3 * x);
    column.store(copy, part);
  }
};

TEST(AliasesUnit, APartThatNoBarrierGuardsIsRefused) {
  const Grid grid = small_sphere<double>(9);
  const auto x = random_field(grid.centers(), 1), copy = make_field(grid.centers());
  const auto run_with = [&]<class Part>(const Part& part) {
    for_each_column("triple", grid, AfterAStore<Part>{x, copy, part});
  };
  const auto is_refused = testing::ThrowsMessage<InputError>(testing::HasSubstr("reads other points"));
  EXPECT_THAT([&] { run_with(x.column(0, 0)); }, is_refused);
  EXPECT_THAT([&] { run_with(SurfaceField<double, Grid>(x.level(0))); }, is_refused);
}

struct TwiceWeak {
  Scalar x;
  bool on_purpose;

  KOKKOS_FUNCTION void operator()(const auto& element) const {
    auto first = 2 * element[laplacian(x)];
    if (on_purpose) first = element_local(first);
    element.store(x, laplacian(first));
  }
};

TEST(AliasesUnit, AWeakResultIsDifferentiatedOnlyOnRequest) {
  const Grid grid = small_sphere<double>(2);
  const auto x = random_field(grid.centers(), 1);
  const auto expected = evaluate(grid.centers(), laplacian(evaluate(grid.centers(), 2 * laplacian(x))));
  EXPECT_LT(relative_error(evaluate(grid.centers(), laplacian(element_local(2 * laplacian(x)))).values(),
                           expected.values()),
            1e-13);
  EXPECT_THAT([&] { for_each_element("twice", grid, TwiceWeak{x, false}); }, refused_with("dss()"));
  for_each_element("twice", grid, TwiceWeak{x, true});
  EXPECT_LT(relative_error(x.values(), expected.values()), 1e-13);
}

}  // namespace
}  // namespace meltemi::tests
