// One kernel of each kind, with a known answer, for the compilers and processors that the suite does not
// reach.
#include <cmath>
#include <cstdio>
#include <numbers>

#include <meltemi/operators/operators.hpp>

namespace {

using namespace meltemi;
using Grid = ExtrudedGrid<float>;
using Scalar = CenterField<float, Grid>;

constexpr double top = 1, pi = std::numbers::pi;

/// With this many operators, a GPU gives each thread one row of nodes.
struct ThreeLaplacians {
  Scalar result, f;
  KOKKOS_FUNCTION void operator()(const auto& element) const {
    const auto gradient = element[grad(f)];
    element.store(result, weak_div(gradient) + split_div(gradient, 1 + 0 * f) + laplacian(f));
  }
};

struct BackwardEulerStep {
  Scalar result, f;
  KOKKOS_FUNCTION void operator()(const auto& column) const {
    const auto x = center_unknown();
    column.store(result, solve(x - div_z(grad_z(x, extrapolate())) - column[f]));
  }
};

struct UpsideDown {
  KOKKOS_FUNCTION void operator()(auto result, auto f) const {
    for (int k = 0; k < f.size(); ++k) result[k] = f[f.size() - 1 - k];
  }
};

bool report(const char* kind, double error, double limit) {
  std::printf("%-14s error %.1e, limit %.1e\n", kind, error, limit);
  return error < limit;
}

bool all_kernels_are_right() {
  const Grid grid(HorizontalGrid<float>(Context(), CubedSphere(1, 6)), Levels::uniform(21, top));
  // An eigenfunction of both Laplacians, with the values -2 and -π².
  const Scalar f = evaluate(grid.centers(), sin(latitude()) * cos(pi * height()));
  const Scalar result = make_field(grid.centers());
  const auto distance_to = [&](const auto& exact) { return maximum(abs(result - exact)); };
  bool right = report("reduction", std::abs(integral(f * f) - 2 * pi / 3), 1e-4);

  assign(result, log(exp(f)));
  right &= report("pointwise", distance_to(f), 1e-6);
  assign(result, laplacian(f));
  dss(result);
  right &= report("element", distance_to(-2 * f), 5e-2);
  for_each_element("three Laplacians", grid, ThreeLaplacians{result, f});
  dss(result);
  right &= report("heavy element", distance_to(-6 * f), 15e-2);
  for_each_column("backward Euler", grid, BackwardEulerStep{result, f});
  right &= report("column", distance_to(f / (1 + pi * pi)), 1e-3);
  for_each_column("upside down", grid, UpsideDown{}, result, read_only(f));
  right &= report("plain column", distance_to(-f), 1e-6);

  const Scalar density = evaluate(grid.centers(), 1 + 0 * f);
  assign(result, 1.01 * f);
  QuasiMonotoneLimiter(grid.centers()).apply(result, density, f);
  return report("limiter", maximum(result) - maximum(f), 1e-6) && right;
}

}  // namespace

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  return all_kernels_are_right() ? 0 : 1;
}
