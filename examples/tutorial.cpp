// The program of docs/tutorial.md, which quotes it. Each model is checked against its exact solution.
#include <cmath>
#include <cstdio>

#include <meltemi/models/driver/steppers/stepper.hpp>
#include <meltemi/operators/operators.hpp>

using namespace meltemi;

bool smoke_in_a_column() {
  const ColumnGrid<double> grid(Context(), Levels::uniform(100, 2000));
  const auto smoke = make_field(grid.centers(), "smoke");

  const double emission = 1e-6, mixing = 10, lifetime = 4000, dt = 10;
  const auto flux = -mixing * grad_z(smoke, set_gradient(-emission / mixing), set_gradient(0));
  for (int step = 0; step < 6000; ++step) assign(smoke, smoke - dt * (div_z(flux) + smoke / lifetime));

  const double depth = std::sqrt(mixing * lifetime);
  const auto exact = emission * depth / mixing * exp(-height() / depth);
  const double error = maximum(abs(smoke - exact)) / maximum(smoke);
  std::printf("The column holds %.4f kg/m2 of smoke; the error is %.1e.\n", integral(smoke), error);
  return error < 2e-3;
}

using Sphere = HorizontalGrid<double>;

struct Wave {
  SurfaceField<double, Sphere> h;
  SurfaceField<Covariant12<double>, Sphere> u;
  [[nodiscard]] auto fields() const { return std::tie(h, u); }
};

constexpr double radius = 6.371e6, gravity = 9.81, ocean_depth = 4000;

void tendency(const Wave& rate, const Wave& y, double /*t*/) {
  assign(rate.h, -ocean_depth * weak_div(y.u));
  assign(rate.u, -gravity * grad(y.h));
}

bool wave_on_the_sphere(const driver::Problem<Wave>& problem) {
  const Sphere grid(Context(), CubedSphere(radius, 6));
  const auto shape = power<2>(cos(latitude())) * cos(2 * longitude());
  const Wave y{evaluate(grid.surface(), shape, "height"),
               make_field<Covariant12<double>>(grid.surface(), "velocity")};

  const driver::Stepper stepper(driver::Scheme::ssprk3(), y, problem);
  const double dt = 200;
  const int steps = 432;
  for (int step = 0; step < steps; ++step) stepper.step(step * dt, dt);

  const double frequency = std::sqrt(6 * gravity * ocean_depth) / radius;
  const double error = maximum(abs(y.h - std::cos(frequency * steps * dt) * shape));
  std::printf("After a day the wave is %.3f m high; the error is %.1e m.\n", maximum(y.h), error);
  return error < 1e-3;
}

struct WaveKernel {
  Wave rate, y;
  KOKKOS_FUNCTION void operator()(const auto& element) const {
    const auto h = element[y.h];
    const auto u = element[y.u];
    element.store(rate.h, -ocean_depth * weak_div(u));
    element.store(rate.u, -gravity * grad(h));
  }
};

void fused_tendency(const Wave& rate, const Wave& y, double /*t*/) {
  for_each_element("wave", y.h.space().grid(), WaveKernel{rate, y});
}

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  bool right = smoke_in_a_column();
  right &= wave_on_the_sphere({.explicit_tendency = tendency});
  right &= wave_on_the_sphere({.explicit_tendency = fused_tendency});
  return right ? 0 : 1;
}
