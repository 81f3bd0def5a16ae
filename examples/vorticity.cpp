// The barotropic vorticity equation on the sphere. A Rossby-Haurwitz wave keeps its shape, and turns at a
// speed that is known.
#include <cstdio>

#include <meltemi/models/driver/steppers/stepper.hpp>
#include <meltemi/operators/operators.hpp>

using namespace meltemi;

struct Flow {
  SurfaceField<double, HorizontalGrid<double>> vorticity;
  [[nodiscard]] auto fields() const { return std::tie(vorticity); }
};

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const double radius = 6.371e6, rotation = 7.292e-5, spin = 7.848e-6, dt = 1200;
  const int m = 4, steps = 144;
  const HorizontalGrid<double> grid(Context(), CubedSphere(radius, 6));

  const auto wave = [&](double phase) {
    return power<m>(cos(latitude())) * sin(latitude()) * cos(m * longitude() - phase);
  };
  const auto exact = [&](double phase) {
    return spin * (2 * sin(latitude()) - (m + 1) * (m + 2) * wave(phase));
  };
  const double speed = (m * (m + 3) * spin - 2 * rotation) / ((m + 1) * (m + 2));
  const Flow flow{evaluate(grid.surface(), exact(0), "vorticity")};

  // Each solve starts from the last one's stream function.
  const EllipticSolver poisson(grid.surface(), [](const auto& psi) { return laplacian(psi); },
                               {.tolerance = 1e-6});
  const auto psi = make_field(grid.surface(), "stream function");
  const auto tendency = [&](const Flow& rate, const Flow& now, double /*t*/) {
    poisson.solve(psi, now.vorticity);
    const auto wind = cross(upward(1), grad(psi));
    assign(rate.vorticity, -dot(wind, grad(now.vorticity + 2 * rotation * sin(latitude()))));
  };
  const driver::Stepper stepper(driver::Scheme::ssprk3(), flow, {.explicit_tendency = tendency});
  for (int step = 0; step < steps; ++step) stepper.step(step * dt, dt);

  const double quarter_turn = std::acos(0);
  const double phase =
      std::atan2(-integral(flow.vorticity * wave(quarter_turn)), -integral(flow.vorticity * wave(0)));
  const double found = phase / (m * steps * dt);
  const auto expected = exact(m * speed * steps * dt);
  const double error =
      std::sqrt(integral(power<2>(flow.vorticity - expected)) / integral(power<2>(flow.vorticity)));
  std::printf("The wave turns at %.5e rad/s, against %.5e; its vorticity is off by %.1e.\n", found, speed,
              error);
  return std::abs(found / speed - 1) < 1e-3 && error < 0.005 ? 0 : 1;
}
