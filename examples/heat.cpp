// The heat equation in one column, stepped by Crank-Nicolson at a hundred times the explicit limit.
#include <cstdio>
#include <numbers>

#include <meltemi/operators/operators.hpp>

using namespace meltemi;

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const double depth = 1000, diffusivity = 10, ground = 280, dt = 500;
  const int steps = 100;
  const ColumnGrid<double> grid(Context(), Levels::uniform(100, depth));

  // The ground keeps its temperature, and no heat crosses the top.
  const auto heating = [&](const auto& T) {
    return div_z(diffusivity * grad_z(T, set_value(ground), set_gradient(0)));
  };
  const double k = std::numbers::pi / (2 * depth);
  const auto exact = [&](double t) {
    return ground + 10 * std::exp(-diffusivity * k * k * t) * sin(k * height());
  };

  const auto T = evaluate(grid.centers(), exact(0), "temperature");
  const auto T_new = center_unknown();
  for (int step = 0; step < steps; ++step) {
    assign(T, solve(T_new - T - dt / 2 * (heating(T_new) + heating(T))));
  }

  const double error = maximum(abs(T - exact(steps * dt)));
  std::printf("The top has cooled from 290 K to %.4f K; the largest error is %.1e K.\n", maximum(T), error);
  return error < 1e-4 ? 0 : 1;
}
