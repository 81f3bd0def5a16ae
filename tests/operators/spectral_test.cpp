#include <numbers>

#include <meltemi/operators/dss/dss.hpp>
#include <meltemi/operators/spectral/spectral.hpp>

#include "support/sphere.hpp"

namespace meltemi::tests {
namespace {

using Surface = HorizontalGrid<double>;
using Numbers = SurfaceField<double, Surface>;
using Winds = SurfaceField<UV<double>, Surface>;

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
    const auto f = reference_number(grid);
    const auto u = reference_wind(grid);
    const std::vector<std::size_t> row_of = matching_rows(reference, grid.surface());
    for (const auto& [column, field] : all_operators(f, u)) {
      EXPECT_LT(error_against(reference[column], row_of, field), 1e-11) << name << ' ' << column;
    }
    EXPECT_LT(relative_error(mass_of_rows(grid.surface(), row_of), reference["mass"]), 1e-11) << name;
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

TEST(SpectralConvergence, OnALineAsOnARectangle) {
  const auto errors = [](const auto& mesh, int degree) {
    const Surface grid(Context(), mesh, degree);
    const auto x = x_coordinate();
    const auto results = all_operators(evaluate(grid.surface(), sin(x)),
                                       evaluate(grid.surface(), east_north(cos(x), sin(2 * x))));
    const auto error = [&](const char* name, const auto& exact) {
      return maximum(abs(results.at(name) - exact));
    };
    EXPECT_LT(error("grad_north", 0), 1e-12);
    return std::array{error("grad_east", cos(x)), error("wdiv", -sin(x)), error("curl", 2 * cos(2 * x)),
                      error("splitdiv", cos(2 * x))};
  };
  constexpr double period = 2 * std::numbers::pi;
  for (int degree = 1; degree <= 7; ++degree) {
    const auto coarse = errors(Line({period, 16}), degree), fine = errors(Line({period, 32}), degree);
    const auto wide = errors(Rectangle({period, 16}, {5, 2}), degree);
    for (std::size_t k = 0; k < fine.size(); ++k) {
      EXPECT_GT(std::log2(coarse[k] / fine[k]), degree - 0.2) << k << ", degree " << degree;
      EXPECT_NEAR(coarse[k], wide[k], 1e-12) << k << ", degree " << degree;
    }
  }
}

TEST(BubbleUnit, EveryDegreeGivesTheTrueAreaOfTheSphere) {
  for (int degree = 1; degree <= 7; ++degree) {
    for (const int per_edge : {1, 2, 7}) {
      const Surface plain(Context(), CubedSphere(1, per_edge), degree);
      const Surface grid(Context(), CubedSphere(1, per_edge), degree, Bubble::on);
      EXPECT_NEAR(integral(grid.surface(), 1), 4 * std::numbers::pi, 1e-13) << grid.description();
      if (degree == 1) continue;
      // Nodes on the edges keep their Jacobian.
      EXPECT_EQ(evaluate(grid.surface(), jacobian()).values()[1],
                evaluate(plain.surface(), jacobian()).values()[1]);
    }
  }
  EXPECT_GT(std::abs(integral(Surface(Context(), CubedSphere(1, 2)).surface(), 1) - 4 * std::numbers::pi),
            1e-5);
}

}  // namespace
}  // namespace meltemi::tests
