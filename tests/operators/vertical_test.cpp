#include <meltemi/operators/operators.hpp>

#include "support/column_reference.hpp"

namespace meltemi::tests {
namespace {

using Columns = ColumnGrid<double>;

TEST_F(VerticalReference, OperatorsToCentresMatchClimaCore) {
  const auto centers = grid->centers();
  const auto a = input(grid->faces(), "a"), m = input(grid->faces(), "m"), w = input(grid->faces(), "w");
  expect(centers, "interp", to_centers(a));
  expect(centers, "winterp", weighted_to_centers(m, a));
  expect(centers, "grad", up(grad_z(a)));
  expect(centers, "grad_value", up(grad_z(a, set_value(1.5), set_value(0.75))));
  expect(centers, "grad_extrap", up(grad_z(a, extrapolate())));
  expect(centers, "div_extrap", div_z(w, extrapolate()));
  expect(centers, "dz", thickness());
  expect(centers, "z", height());
  expect(centers, "div", div_z(upward(w)));
  expect(centers, "div_value", div_z(covariant(upward(w)), set_value(0.25), set_value(W<double>{-0.5})));
  expect(centers, "div_divergence", div_z(w, set_divergence(1e-3), set_divergence(-2e-3)));
  const auto c = input(centers, "a");
  expect(centers, "divgrad_value", div_z(grad_z(c, set_value(1.5), set_value(0.75))));
  expect(centers, "divgrad_gradient", div_z(grad_z(c, set_gradient(2e-3), set_gradient(-1e-3))));
  expect(centers, "advect_value", advect_z(w, c, set_value(1.5), set_value(0.75)));
  expect(centers, "advect_extrap", advect_z(covariant(upward(w)), c, extrapolate()));
  EXPECT_NEAR(evaluate(grid->surface(), column_integral(c)).values()[0],
              table("column_integrals")["integral_definite"][0], 1e-9);
  EXPECT_NEAR(integral(c), table("column_integrals")["sum_centers"][0], 1e-9);
  EXPECT_NEAR(integral(a), table("column_integrals")["sum_faces"][0], 1e-9);
}

TEST_F(VerticalReference, OperatorsToFacesMatchClimaCore) {
  const auto faces = grid->faces();
  const auto a = input(grid->centers(), "a"), w = input(grid->centers(), "w"),
             m = input(grid->centers(), "m");
  expect(faces, "dz", thickness());
  expect(faces, "integral_indefinite", integral_below(a));
  expect(faces, "winterp_value", weighted_to_faces(m, a, set_value(1.5), set_value(0.75)));
  expect(faces, "winterp_gradient", weighted_to_faces(m, a, set_gradient(2e-3), set_gradient(-1e-3)));
  expect(faces, "winterp_extrap", weighted_to_faces(m, a, extrapolate()));
  expect(faces, "interp_value", to_faces(a, set_value(1.5), set_value(0.75)));
  expect(faces, "interp_gradient", to_faces(a, set_gradient(2e-3), set_gradient(-1e-3)));
  expect(faces, "interp_extrap", to_faces(a, extrapolate()));
  expect(faces, "grad_value", up(grad_z(a, set_value(1.5), set_value(0.75))));
  expect(faces, "grad_gradient", up(grad_z(a, set_gradient(2e-3), set_gradient(-1e-3))));
  expect(faces, "div_value", div_z(w, set_value(0.25), set_value(-0.5)));
  expect(faces, "div_divergence", div_z(w, set_divergence(1e-3), set_divergence(-2e-3)));

  const auto u = input(grid->centers(), "u"), v = input(grid->centers(), "v");
  const auto by_value =
      local(curl_z(east_north(u, v), set_value(UV<double>{0.5, 3}), set_value(UV<double>{1, 2.5})));
  const auto by_curl =
      local(curl_z(east_north(u, v), set_curl(UV<double>{1e-3, -2e-3}), set_curl(UV<double>{3e-3, 4e-3})));
  expect(faces, "curl_value_east", component<0>(by_value));
  expect(faces, "curl_value_north", component<1>(by_value));
  expect(faces, "curl_curl_east", component<0>(by_curl));
  expect(faces, "curl_curl_north", component<1>(by_curl));
}

TEST(VerticalConvergence, StencilsAreOfSecondOrderOnStretchedLevels) {
  const auto errors = [](int cells) {
    const Columns grid(Context(),
                       Levels(tabulate(cells + 1, [&](double k) { return std::expm1(k / cells); })));
    const auto z = height();
    const auto c = evaluate(grid.centers(), sin(z)), weight = evaluate(grid.centers(), 1 + z);
    const auto f = evaluate(grid.faces(), sin(z));
    const auto ends = at_faces(sin(z));
    const auto error = [](const auto& difference) { return maximum(abs(difference)); };
    return std::array{error(to_centers(f) - c),
                      error(to_faces(c, set_gradient(1), set_value(ends)) - f),
                      error(weighted_to_centers(2 + f, f) - c),
                      error(weighted_to_faces(weight, c, set_value(ends)) - f),
                      error(div_z(f) - cos(z)),
                      error(interior(up(grad_z(c, extrapolate())) - cos(z))),
                      error(interior(component<1>(local(curl_z(east_north(c, 0), extrapolate()))) - cos(z))),
                      integral(abs(advect_z(f, c, extrapolate()) - c * cos(z))),
                      error(integral_below(c) - (1 - cos(z)))};
  };
  const auto coarse = errors(64), fine = errors(128);
  for (std::size_t k = 0; k < fine.size(); ++k) EXPECT_NEAR(std::log2(coarse[k] / fine[k]), 2, 0.1) << k;
}

TEST(VerticalUnit, EachEndTakesItsOwnConditionDownToOneCell) {
  const std::vector<double> expected[] = {{-0.0}, {-1, -1}, {3, 3, -4}};
  for (int n = 1; n <= 3; ++n) {
    const Columns grid(Context(), Levels::uniform(n, n));
    const auto flux = evaluate(grid.faces(), power<2>(height()));
    EXPECT_EQ(evaluate(grid.centers(), div_z(flux, extrapolate(), set_value(0))).values(), expected[n - 1]);
  }
}

TEST(VerticalProperty, StencilsEqualPlainLoopsAtAnyLevelCount) {
  for (const int n : awkward_level_counts) {
    const auto grid = small_sphere<double>(n);
    const auto c = random_field(grid.centers(), 1);
    const auto ground = random_field(grid.surface(), 2);
    const auto cs = c.values(), grounds = ground.values();
    const auto diffusion = tabulate(cs.size(), [&](std::size_t k) {
      const double below = k % n == 0 ? 2 * grounds[k / n] - cs[k] : cs[k - 1];
      const double above = (k + 1) % n == 0 ? cs[k] : cs[k + 1];
      return (above - 2 * cs[k] + below) * n * n;
    });
    EXPECT_LT(
        relative_error(evaluate(grid.centers(), div_z(grad_z(c, set_value(ground), extrapolate()))).values(),
                       diffusion),
        1e-11)
        << n;

    const auto rising = evaluate(grid.faces(), 1);
    const auto from_below = tabulate(cs.size() / n * (n + 1), [&](std::size_t k) {
      return cs[k / (n + 1) * n + std::max<std::size_t>(k % (n + 1), 1) - 1];
    });
    for (const Upwinding scheme : {Upwinding::first_order, Upwinding::third_order, Upwinding::van_leer}) {
      const auto carried = evaluate(grid.faces(), upwind(c, rising, scheme, 0));
      if (scheme == Upwinding::first_order || n <= 2) {
        EXPECT_EQ(carried.values(), from_below) << n;
      }
      EXPECT_FALSE(first_not_finite(carried)) << n;
    }
  }
}

auto diffusion_of(const auto& f) { return div_z(grad_z(f, extrapolate())); }

template <class F>
struct DiffuseInPlace {
  F field;
  MELTEMI_INLINE void operator()(const auto& work) const {
    work.store(field, div_z(grad_z(field, extrapolate())));
  }
};

TEST(AliasingUnit, AStencilSeesTheOldValuesOfItsOwnTarget) {
  const auto grid = small_sphere<double>(257);
  const auto f = random_field(grid.centers(), 3, "heat");
  const auto expected = evaluate(grid.centers(), diffusion_of(f));
  assign(f, diffusion_of(f));
  EXPECT_EQ(f.values(), expected.values());

  const auto pair = random_field<UV<double>>(grid.centers(), 4);
  assign(expected, diffusion_of(pair.component(1)));
  assign(pair.component(1), diffusion_of(component<1>(pair)));
  EXPECT_LT(relative_error(pair.component(1).values(), expected.values()), 1e-14);

  assign(expected, div(grad(f)));
  assign(f, div(grad(f)));
  EXPECT_EQ(f.values(), expected.values());

  const DiffuseInPlace<CenterField<double, ExtrudedGrid<double>>> kernel{f};
  EXPECT_THAT([&] { for_each_element("diffuse", grid, kernel); }, refused_with("stores to 'heat'"));
  EXPECT_THAT([&] { for_each_column("diffuse", grid, kernel); }, refused_with("stores to 'heat'"));
}

template <std::size_t First, std::size_t Count>
auto nested_terms(const auto& f) {
  if constexpr (Count == 2) {
    return div_z(to_faces(exp(-f[First]), extrapolate()) *
                 grad_z(f[First + 1] / (1 + f[First]), set_value(1)));
  } else {
    return nested_terms<First, Count / 4 * 2>(f) +
           nested_terms<First + Count / 4 * 2, Count - Count / 4 * 2>(f);
  }
}

TEST(ExpressionLarge, FortyFieldsWithNestedOperatorsOutgrowTheKernelArguments) {
  const auto grid = small_sphere<double>(9);
  std::vector<CenterField<double, ExtrudedGrid<double>>> f;
  for (unsigned k = 0; k < 40; ++k) f.push_back(random_field(grid.centers(), k));
  const auto all = nested_terms<0, 40>(f);
  static_assert(sizeof(all) > 4096);

  const auto expected = make_field(grid.centers());
  for (std::size_t k = 0; k < 40; k += 2) assign(expected, expected + nested_terms<0, 2>(&f[k]));
  EXPECT_LT(relative_error(evaluate(grid.centers(), all).values(), expected.values()), 1e-14);
}

}  // namespace
}  // namespace meltemi::tests
