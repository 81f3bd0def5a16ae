#include <meltemi/operators/vertical/stencils.hpp>

#include "support/fields.hpp"

namespace meltemi::tests {
namespace {

template <class Real>
class BroadcastUnit : public testing::Test {
 protected:
  static constexpr double rounding = 16 * std::numeric_limits<Real>::epsilon();
};
using Precisions = testing::Types<float, double>;
TYPED_TEST_SUITE(BroadcastUnit, Precisions);

TYPED_TEST(BroadcastUnit, FunctionsAgreeWithTheStandardLibrary) {
  const ColumnGrid<TypeParam> grid(Context(), Levels::uniform(37, 1), 3);
  const auto x = random_field(grid.centers(), 1), y = random_field(grid.centers(), 2);
  const auto xs = x.values(), ys = y.values();
  const auto expect = [&](const auto& expression, double (*formula)(double, double)) {
    const auto expected = tabulate(xs.size(), [&](std::size_t k) { return formula(xs[k], ys[k]); });
    EXPECT_LT(relative_error(evaluate(grid.centers(), expression).values(), expected), this->rounding);
  };
  expect(-x / y + 2 * (x - 1) * power<3>(y),
         [](double a, double b) { return -a / b + 2 * (a - 1) * b * b * b; });
  expect(exp(x) + 2 * log(y) + 3 * expm1(y) + 4 * log1p(x) + pow(x, y) + 5 * sqrt(x) + 6 * cbrt(y),
         [](double a, double b) {
           return std::exp(a) + 2 * std::log(b) + 3 * std::expm1(b) + 4 * std::log1p(a) + std::pow(a, b) +
                  5 * std::sqrt(a) + 6 * std::cbrt(b);
         });
  expect(sin(x) + 2 * cos(y) + 3 * tan(x / 2) + asin(x / 3) + 2 * acos(y / 3) + 3 * atan(x) +
             4 * atan2(x, -y) + sinh(x) + 2 * cosh(y) + 3 * tanh(x),
         [](double a, double b) {
           return std::sin(a) + 2 * std::cos(b) + 3 * std::tan(a / 2) + std::asin(a / 3) +
                  2 * std::acos(b / 3) + 3 * std::atan(a) + 4 * std::atan2(a, -b) + std::sinh(a) +
                  2 * std::cosh(b) + 3 * std::tanh(a);
         });
  expect(min(x, y) + 2 * max(x, 1.5) + abs(x - y) + copysign(x, x - y), [](double a, double b) {
    return std::min(a, b) + 2 * std::max(a, 1.5) + std::abs(a - b) + std::copysign(a, a - b);
  });
  expect(where((x < y && !(x >= 1.5)) || x == y, sqrt(y - x), where(y > 1.25 && x != y && y <= 1.75, x, 7)),
         [](double a, double b) {
           return a < b && a < 1.5 ? std::sqrt(b - a) : (b > 1.25 && b <= 1.75 ? a : 7);
         });
}

template <class Real>
struct Parcel {
  Real density;
  UV<Real> wind;
};

template <class Real>
struct SpeedUp {
  MELTEMI_INLINE Parcel<Real> operator()(Parcel<Real> parcel, Real factor) const {
    // Lanes outside the column would hold other numbers.
    if (!(parcel.density >= 1 && parcel.density <= 2))
      Kokkos::abort("a function saw a value that is in no field");
    parcel.wind = factor * parcel.wind;
    return parcel;
  }
};

TYPED_TEST(BroadcastUnit, FunctionsOfYourOwnTakeAndReturnStructs) {
  using P = Parcel<TypeParam>;
  const auto grid = small_sphere<TypeParam>(11);
  const auto parcels = random_field<P>(grid.centers(), 3);
  const auto faster = evaluate(grid.centers(), pointwise(SpeedUp<TypeParam>{}, parcels, 4) + parcels);
  const auto momentum =
      evaluate(grid.centers(), member<&P::density>(faster) * component<1>(member<&P::wind>(faster)));
  const auto before = parcels.values();
  const auto expected =
      tabulate(before.size(), [&](std::size_t k) { return 10.0 * before[k].density * before[k].wind[1]; });
  EXPECT_LT(relative_error(momentum.values(), expected), this->rounding);
}

TYPED_TEST(BroadcastUnit, EveryMixOfLayoutsBroadcasts) {
  for (const int levels : awkward_level_counts) {
    const auto grid = small_sphere<TypeParam>(levels);
    const auto full = random_field(grid.centers(), 4);
    const auto column = random_field(ColumnGrid<TypeParam>(grid.context(), grid.levels()).centers(), 5);
    const auto surface = random_field(grid.surface(), 6);
    const auto single = random_field(grid.column().surface(), 7);
    const auto f = full.values(), c = column.values(), s = surface.values();
    const double one = single.values().at(0);
    const auto expect = [&](const auto& expression, const auto& formula) {
      const auto expected =
          tabulate(f.size(), [&](std::size_t k) { return formula(f[k], c[k % levels], s[k / levels]); });
      EXPECT_LT(relative_error(evaluate(grid.centers(), expression).values(), expected), this->rounding)
          << levels;
    };
    expect(2 * column, [](double, double b, double) { return 2 * b; });
    expect(surface, [](double, double, double d) { return d; });
    expect(column * surface, [](double, double b, double d) { return b * d; });
    expect(full * column + surface / single + 3,
           [&](double a, double b, double d) { return a * b + d / one + 3; });
  }
}

TEST(BroadcastProperty, ViewsAreReadAndWrittenInPlace) {
  const auto grid = small_sphere<double>(63);
  const auto field = random_field<UV<double>>(grid.centers(), 8);
  const auto before = field.values();
  assign(field.component(1), field.component(1) - field.component(1).level(0));
  assign(field.component(0).level(62), -1);
  assign(field.component(0).column(3, 2), 2 * field.component(0).column(4, 5));
  const auto after = field.values();
  for (std::size_t k = 0; k < after.size(); ++k) {
    const std::size_t v = k % 63;
    const double east = v == 62 ? -1 : before[k / 63 == 2 * 16 + 3 ? std::size_t{5 * 16 + 4} * 63 + v : k][0];
    ASSERT_EQ(after[k][0], k / 63 == 2 * 16 + 3 ? 2 * east : east) << k;
    ASSERT_EQ(after[k][1], before[k][1] - before[k - v][1]) << k;
  }
}

TEST(BroadcastProperty, BasesConvertWithoutChangingTheVector) {
  const ExtrudedGrid<double> grid(HorizontalGrid<double>(Context(), CubedSphere(2, 2)),
                                  Levels::tanh(5, 1, 0.1), Depth::deep);
  const auto a = random_field<UVW<double>>(grid.faces(), 9), b = random_field<UVW<double>>(grid.faces(), 10);
  const auto there_and_back = local(contravariant(covariant(a))) + local(covariant(contravariant(a))) - 2 * a;
  EXPECT_LT(maximum(norm_squared(there_and_back)), 1e-27);

  const auto as = a.values(), bs = b.values();
  const auto products = evaluate(grid.faces(), dot(covariant(a), covariant(b))).values();
  const auto crossed = evaluate(grid.faces(), local(cross(covariant(a), b))).values();
  for (std::size_t k = 0; k < as.size(); ++k) {
    ASSERT_NEAR(products[k], as[k][0] * bs[k][0] + as[k][1] * bs[k][1] + as[k][2] * bs[k][2], 1e-13);
    for (int i = 0; i < 3; ++i) {
      ASSERT_NEAR(crossed[k][i],
                  as[k][(i + 1) % 3] * bs[k][(i + 2) % 3] - as[k][(i + 2) % 3] * bs[k][(i + 1) % 3], 1e-13);
    }
  }
}

template <class Number>
struct Root {
  Number value, square;
};

struct HeronsMethod {
  template <class Number>
  MELTEMI_INLINE Root<Number> operator()(const Number& x) const {
    Number root = x;
    for (int pass = 0; pass < 9 && anywhere(root * root > x); ++pass)
      root = where(root * root > x, 0.5 * (root + x * reciprocal(root)), root);
    return {root, root * root};
  }
};

TEST(BroadcastUnit, APackwiseFunctionLoopsAndAnEmptyFieldCountsAsZero) {
  const auto x = random_field(small_sphere<double>(21).centers(), 11);
  const auto roots =
      evaluate(x.space(), packwise(HeronsMethod{}, or_zero(x) + or_zero(decltype(x){}))).values();
  const auto numbers = x.values();
  for (std::size_t k = 0; k < numbers.size(); ++k) {
    ASSERT_NEAR(roots[k].value, std::sqrt(numbers[k]), 1e-15);
    ASSERT_NEAR(roots[k].square, numbers[k], 2e-15);
  }
}

/// It would never end for a zero.
struct DoubleUntilLarge {
  template <class Number>
  MELTEMI_INLINE Number operator()(Number x) const {
    while (anywhere(x < 64)) x = where(x < 64, 2 * x, x);
    return x;
  }
};

TEST(BroadcastUnit, APackwiseLoopSeesNothingBeyondTheColumn) {
  for (const int levels : awkward_level_counts) {
    const ColumnGrid<float> grid(Context(), Levels::uniform(levels, 1), 3);
    const auto x = random_field(grid.centers(), 1);
    const auto error = to_faces(packwise(DoubleUntilLarge{}, x) - 64 * x, extrapolate());
    EXPECT_EQ(maximum(abs(error)), 0) << levels;
  }
}

TEST(BroadcastUnit, ExtremesKeepANanOnEitherSide) {
  const ColumnGrid<double> grid(Context(), Levels::uniform(3, 1));
  const auto nan = evaluate(grid.centers(), std::nan(""));
  for (const double found : {sum(max(0, nan)), sum(max(nan, 0)), sum(min(0, nan)), sum(min(nan, 0)),
                             meltemi::max(0.0, std::nan("")), meltemi::min(0.0, std::nan(""))})
    EXPECT_TRUE(std::isnan(found));
}

TEST(BroadcastUnit, TheErrorFunctionIsThatOfCmath) {
  const ColumnGrid<float> grid(Context(), Levels::uniform(20, 4));
  const auto expected =
      tabulate(20, [](std::size_t k) { return std::erf(0.2 * k - 0.9) + 2 * std::erfc(0.2 * k + 0.1); });
  EXPECT_LT(
      relative_error(evaluate(grid.centers(), erf(height() - 1) + 2 * erfc(height())).values(), expected),
      1e-6);
}

template <class F>
struct CopyByElement {
  F to, from;
  MELTEMI_INLINE void operator()(const auto& element) const { element.store(to, from); }
};

TEST(BroadcastErrors, FieldsOfDifferentGridsAreNamed) {
  using F = CenterField<double, ExtrudedGrid<double>>;
  const auto grid = small_sphere<double>(4);
  const F heat(grid.centers(), "heat");
  const ExtrudedGrid<double> deep(grid.horizontal(), grid.levels(), Depth::deep);
  const ExtrudedGrid<double> higher(grid.horizontal(), Levels::uniform(4, 2));
  for (const auto& other : {small_sphere<double>(5), small_sphere<double>(4, 2), deep, higher}) {
    const F salt(other.centers(), "salt");
    EXPECT_THAT([&] { assign(heat, salt); }, refused_with("'salt' and 'heat' are on different grids"));
    EXPECT_THAT([&] { for_each_element("copy", grid, CopyByElement<F>{heat, salt}); },
                refused_with("'salt'", "different grids"));
  }
  const auto many = make_field(ColumnGrid<double>(grid.context(), grid.levels(), 6).centers(), "many");
  EXPECT_THAT([&] { assign(heat, many); }, refused_with("'many' and 'heat'"));
  EXPECT_THAT([&] { assign(heat, F{}); }, refused_with("empty field"));
  EXPECT_NO_THROW(assign(heat, F(small_sphere<double>(4).centers())));
}

TEST(ColumnGridUnit, AColumnHoldsNoHorizontalData) {
  const ColumnGrid<float> grid(Context(), Levels::uniform(70, 1));
  EXPECT_EQ(grid.centers().extents(), (Extents{70, 1, 1}));
  EXPECT_EQ(data_of(grid).mesh, nullptr);
  EXPECT_EQ(data_of(grid).tables.surface, nullptr);
  EXPECT_TRUE(data_of(grid).groups.interior.empty());
}

}  // namespace
}  // namespace meltemi::tests
