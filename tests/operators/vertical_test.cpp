#include <meltemi/operators/operators.hpp>

#include "support/fields.hpp"

namespace meltemi::tests {
namespace {

using Columns = ColumnGrid<double>;

class VerticalReference : public ReferenceTest {
 protected:
  void SetUp() override {
    ReferenceTest::SetUp();
    if (!IsSkipped()) grid.emplace(Context(), Levels(table("column_faces")["z"]));
  }
  template <class Space>
  [[nodiscard]] Table table_on(const Space& /*space*/) const {
    return table(Space::position == Position::face ? "column_faces" : "column_centers");
  }
  auto input(const auto& space, const std::string& name) const {
    auto field = make_field(space, name);
    field.set_values(table_on(space)[name]);
    return field;
  }
  void expect(const auto& space, const std::string& name, const auto& expression) const {
    EXPECT_LT(relative_error(evaluate(space, expression).values(), table_on(space)[name]), 1e-13) << name;
  }
  std::optional<Columns> grid;
};

auto up(const auto& vector) { return component<0>(local(vector)); }

TEST_F(VerticalReference, OperatorsToCentresMatchClimaCore) {
  const auto centers = grid->centers();
  const auto a = input(grid->faces(), "a"), m = input(grid->faces(), "m"), w = input(grid->faces(), "w");
  expect(centers, "interp", to_centers(a));
  expect(centers, "winterp", to_centers(m * a) / to_centers(m));
  expect(centers, "grad", up(grad_z(a)));
  expect(centers, "grad_value", up(grad_z(a, set_value(1.5), set_value(0.75))));
  expect(centers, "div", div_z(upward(w)));
  expect(centers, "div_value", div_z(covariant(upward(w)), set_value(0.25), set_value(W<double>{-0.5})));
  expect(centers, "div_divergence", div_z(w, set_divergence(1e-3), set_divergence(-2e-3)));
  const auto c = input(centers, "a");
  expect(centers, "divgrad_value", div_z(grad_z(c, set_value(1.5), set_value(0.75))));
  expect(centers, "divgrad_gradient", div_z(grad_z(c, set_gradient(2e-3), set_gradient(-1e-3))));
  EXPECT_NEAR(integral(c), table("column_integrals")["sum_centers"][0], 1e-9);
  EXPECT_NEAR(integral(a), table("column_integrals")["sum_faces"][0], 1e-9);
}

TEST_F(VerticalReference, OperatorsToFacesMatchClimaCore) {
  const auto faces = grid->faces();
  const auto a = input(grid->centers(), "a"), w = input(grid->centers(), "w"),
             q = input(grid->centers(), "q");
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

  const auto velocity = input(faces, "w");
  for (const auto& [name, scheme] : {std::pair{"upwind1", Upwinding::first_order},
                                     {"upwind3_third", Upwinding::third_order},
                                     {"vanleer_extrema", Upwinding::van_leer}}) {
    expect(faces, name, interior(velocity * upwind(q, velocity, scheme, 60)));
  }
}

TEST(VerticalConvergence, StencilsAreOfSecondOrderOnStretchedLevels) {
  const auto errors = [](int cells) {
    const Columns grid(Context(),
                       Levels(tabulate(cells + 1, [&](double k) { return std::expm1(k / cells); })));
    const auto c = at_centers(sin(height()));
    const auto f = at_faces(sin(height()));
    return std::array{maximum(grid.centers(), abs(to_centers(f) - sin(height()))),
                      maximum(grid.centers(), abs(div_z(f) - cos(height()))),
                      maximum(grid.faces(), interior(abs(up(grad_z(c, extrapolate())) - cos(height()))))};
  };
  for (int k = 0; k < 3; ++k) EXPECT_NEAR(std::log2(errors(64)[k] / errors(128)[k]), 2, 0.1) << k;
}

TEST(VerticalConvergence, UpwindingReachesItsOrder) {
  const auto error = [](int cells, Upwinding scheme, double speed) {
    const Columns grid(Context(), Levels::uniform(cells, 1));
    const auto cell_means = evaluate(grid.centers(), div_z(at_faces(exp(height()))));
    return integral(interior(abs(upwind(cell_means, evaluate(grid.faces(), speed), scheme) - exp(height()))));
  };
  for (const auto& [scheme, order] : {std::pair{Upwinding::first_order, 1},
                                      {Upwinding::none, 2},
                                      {Upwinding::van_leer, 2},
                                      {Upwinding::third_order, 3}}) {
    for (const double speed : {-1, 1})
      EXPECT_NEAR(std::log2(error(64, scheme, speed) / error(128, scheme, speed)), order, 0.1);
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
