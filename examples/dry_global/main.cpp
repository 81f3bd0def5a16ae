// One day of a baroclinic wave on a coarse sphere.
#include <cstdio>

#include "model.hpp"

int main(int argc, char** argv) {
  using namespace dry_global;
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Grid grid(HorizontalGrid<double>(Context(), CubedSphere(radius, 4), 4), Levels::uniform(10, 30000));
  const State y = baroclinic_wave(grid);
  const double mass = integral(y.rho), energy = integral(y.energy);

  const driver::Stepper stepper(driver::Scheme::ssp333(), y, Equations(grid).problem({.iterations = 10}));
  const int steps = 216;
  const double dt = 400;
  const Kokkos::Timer timer;
  for (int step = 0; step < steps; ++step) stepper.step(step * dt, dt);
  grid.context().wait();
  std::printf("%.2f ms a step\n", 1000 * timer.seconds() / steps);

  const double drift =
      std::max(std::abs(integral(y.rho) / mass - 1), std::abs(integral(y.energy) / energy - 1));
  const double northward = maximum(component<1>(local(y.u)));
  std::printf("Mass and energy drift by %.1e; the greatest northward wind is %.10f m/s.\n", drift, northward);
  const double from_climacore = 5.1617975864824839;
  return drift < 1e-13 && std::abs(northward - from_climacore) < 1e-8 ? 0 : 1;
}
