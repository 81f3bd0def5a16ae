#include <meltemi/operators/dss/dss.hpp>
#include <meltemi/operators/spectral/spectral.hpp>

#include "support/fields.hpp"

namespace meltemi::tests {
namespace {

using Surface = HorizontalGrid<double>;
using Numbers = SurfaceField<double, Surface>;
using Winds = SurfaceField<UV<double>, Surface>;

auto unit_x() { return cos(latitude()) * cos(longitude()); }
auto unit_y() { return cos(latitude()) * sin(longitude()); }
auto unit_z() { return sin(latitude()); }

/// The part of a Cartesian vector that lies along the sphere.
auto tangential(const auto& x, const auto& y, const auto& z) {
  return east_north(cos(longitude()) * y - sin(longitude()) * x,
                    cos(latitude()) * z - sin(latitude()) * (cos(longitude()) * x + sin(longitude()) * y));
}

auto continuous(const Surface& grid, const auto& expression) {
  auto field = evaluate(grid.surface(), expression);
  dss(field);
  return field;
}

Numbers laplacian_of(const Numbers& f) { return continuous(f.space().grid(), laplacian(f)); }
Winds laplacian_of(const Winds& u) {
  return continuous(u.space().grid(), local(weak_grad(div(u))) - local(weak_curl(curl(u))));
}

/// All operators on f and u, under the names of the reference's columns.
std::map<std::string, Numbers> all_operators(const Numbers& f, const Winds& u) {
  const Surface& grid = f.space().grid();
  std::map<std::string, Numbers> results{{"f", f},
                                         {"div", continuous(grid, div(u))},
                                         {"wdiv", continuous(grid, weak_div(u))},
                                         {"curl", continuous(grid, component<0>(local(curl(u))))},
                                         {"wcurl", continuous(grid, component<0>(local(weak_curl(u))))},
                                         {"splitdiv", continuous(grid, split_div(u, f))},
                                         {"lap", laplacian_of(f)},
                                         {"lap2", laplacian_of(laplacian_of(f))}};
  const auto add = [&](const std::string& name, const Winds& vectors) {
    results.emplace(name + "_east", vectors.component(0));
    results.emplace(name + "_north", vectors.component(1));
  };
  // These three are averaged in covariant and contravariant components, the others in local ones.
  add("grad", evaluate(grid.surface(), local(continuous(grid, grad(f)))));
  add("wgrad", evaluate(grid.surface(), local(continuous(grid, weak_grad(f)))));
  add("curlk", evaluate(grid.surface(), local(continuous(grid, curl(upward(f))))));
  add("wcurlk", continuous(grid, local(weak_curl(upward(f)))));
  add("graddiv", continuous(grid, local(weak_grad(div(u)))));
  add("veclap", laplacian_of(u));
  add("veclap2", laplacian_of(laplacian_of(u)));
  return results;
}

using SpectralReference = ReferenceTest;

TEST_F(SpectralReference, SphereOperatorsMatchClimaCore) {
  for (const auto& [name, map] :
       {std::pair{"sphere_bilinear", ElementMap::bilinear}, {"sphere_intrinsic", ElementMap::equiangular}}) {
    const Table reference = table(name);
    const Surface grid(Context(), CubedSphere(2, 3, map));
    const auto X = evaluate(grid.surface(), unit_x()), Y = evaluate(grid.surface(), unit_y()),
               Z = evaluate(grid.surface(), unit_z());
    const auto f =
        evaluate(grid.surface(), sin(2 * X + 0.7 * Y + 0.3) * cos(1.3 * Z - 0.4) + 0.5 * X * Y + 0.2 * Z);
    const auto u = evaluate(
        grid.surface(),
        tangential(sin(1.1 * Y + 2 * Z + 0.2), cos(1.7 * X - 0.6 * Z + 0.5), X * Y + sin(0.9 * Z + X)));

    const std::array ours{X.values(), Y.values(), Z.values()};
    const std::array theirs{reference["X"], reference["Y"], reference["Z"]};
    std::vector<std::size_t> row_of(ours[0].size(), theirs[0].size());
    for (std::size_t k = 0; k < row_of.size(); ++k) {
      for (std::size_t row = 0; row < theirs[0].size(); ++row) {
        const auto apart = [&](int axis) { return ours[axis][k] - theirs[axis][row]; };
        if (std::hypot(apart(0), apart(1), apart(2)) < 1e-9) row_of[k] = row;
      }
    }
    for (const auto& [column, field] : all_operators(f, u)) {
      const std::vector<double> rows = reference[column];
      const auto expected = tabulate(row_of.size(), [&](std::size_t k) { return rows.at(row_of[k]); });
      EXPECT_LT(relative_error(field.values(), expected), 1e-11) << name << ' ' << column;
    }

    const GllRule rule(4);
    const auto areas = evaluate(grid.surface(), jacobian()).values();
    std::vector<double> mass(theirs[0].size());
    for (std::size_t k = 0; k < areas.size(); ++k)
      mass.at(row_of[k]) += areas[k] * rule.weight[k % 4] * rule.weight[k / 4 % 4];
    EXPECT_LT(relative_error(mass, reference["mass"]), 1e-11) << name;
  }
}

/// RMS errors on the unit sphere for f = XY, a spherical harmonic of degree 2, and u = ∇f + 2 curl(f k).
std::map<std::string, double> harmonic_errors(int per_edge, int degree) {
  const Surface grid(Context(), CubedSphere(1, per_edge), degree);
  const auto f = evaluate(grid.surface(), unit_x() * unit_y());
  const auto slope = evaluate(grid.surface(), tangential(unit_y(), unit_x(), 0));
  const Numbers east = slope.component(0), north = slope.component(1);
  const auto u = evaluate(grid.surface(), slope + 2 * east_north(north, -east));
  const auto advection = evaluate(grid.surface(), dot(u, slope) - 6 * f * f);
  const std::map<std::string, std::pair<double, Numbers>> exact{{"div", {-6, f}},
                                                                {"wdiv", {-6, f}},
                                                                {"curl", {12, f}},
                                                                {"wcurl", {12, f}},
                                                                {"splitdiv", {1, advection}},
                                                                {"grad_east", {1, east}},
                                                                {"wgrad_north", {1, north}},
                                                                {"curlk_east", {1, north}},
                                                                {"wcurlk_north", {-1, east}},
                                                                {"lap", {-6, f}},
                                                                {"graddiv_east", {-6, east}},
                                                                {"veclap_north", {-6, u.component(1)}}};
  const auto results = all_operators(f, u);
  std::map<std::string, double> errors;
  for (const auto& [name, answer] : exact)
    errors[name] = std::sqrt(integral(power<2>(results.at(name) - answer.first * answer.second)));
  return errors;
}

TEST(SpectralConvergence, EachDerivativeCostsOneOrder) {
  for (int degree = 2; degree <= 7; ++degree) {
    const int coarse = degree <= 4 ? 8 : 4;
    const auto fine = harmonic_errors(2 * coarse, degree);
    for (const auto& [name, error] : harmonic_errors(coarse, degree)) {
      const bool second_derivative =
          name == "lap" || name.starts_with("graddiv") || name.starts_with("veclap");
      EXPECT_GT(std::log2(error / fine.at(name)), degree - (second_derivative ? 1.2 : 0.2))
          << name << ", degree " << degree;
    }
  }
  EXPECT_GT(std::log2(harmonic_errors(8, 1).at("div") / harmonic_errors(16, 1).at("div")), 0.8);
}

TEST(SpectralProperty, EachLevelGivesWhatASurfaceGives) {
  for (const int degree : {3, 2}) {
    for (const int levels : awkward_level_counts) {
      const auto grid = small_sphere<double>(levels, 1, degree);
      const auto f = random_field(grid.faces(), 1);
      const auto u = random_field<UV<double>>(grid.faces(), 2);
      const auto all = [](const auto& x, const auto& v) {
        return split_div(v, x) + laplacian(x) + component<0>(local(weak_curl(v)));
      };
      const auto result = evaluate(grid.faces(), all(f, u));
      dss(result);
      for (const int v : {0, levels / 2, levels - 1, levels}) {
        const auto expected = continuous(grid.horizontal(), all(f.level(v), u.level(v)));
        EXPECT_LT(relative_error(result.level(v).values(), expected.values()), 1e-13)
            << v << " of " << levels;
      }
    }
  }
}

TEST(SpectralProperty, WeakOperatorsAreAdjointsAndConserve) {
  const ExtrudedGrid<double> grid(Surface(Context(), CubedSphere(2, 2)), Levels::tanh(5, 1, 0.1),
                                  Depth::deep);
  const auto f = random_field(grid.centers(), 3);
  const auto u = random_field<UV<double>>(grid.centers(), 4);
  EXPECT_NEAR(integral(f * weak_div(u)), -integral(dot(u, grad(f))), 1e-11);
  EXPECT_NEAR(integral(split_div(u, f)), 0, 1e-12);
  EXPECT_LT(maximum(norm_squared(curl(grad(f)))), 1e-24);
}

}  // namespace
}  // namespace meltemi::tests
