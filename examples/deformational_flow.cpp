// The flow of Nair and Lauritzen (2010) draws two cosine bells into filaments, and then restores them.
#include <cstdio>
#include <numbers>

#include <meltemi/models/driver/steppers/stepper.hpp>
#include <meltemi/operators/operators.hpp>

using namespace meltemi;
using std::numbers::pi;

struct Air {
  SurfaceField<double, HorizontalGrid<double>> density, tracer;
  [[nodiscard]] auto fields() const { return std::tie(density, tracer); }
};

// The sphere's radius and the flow's period are both 1.
auto wind_at(double t) {
  const auto lon = longitude() - 2 * pi * t;
  const auto lat = latitude();
  const double strength = 10 * std::cos(pi * t);
  return cos(lat) *
         east_north(2 * strength * power<2>(sin(lon)) * sin(lat) + 2 * pi, strength * sin(2 * lon));
}

auto bell_at(double lon) {
  const auto distance = acos(cos(latitude()) * cos(longitude() - lon));
  return where(distance < 0.5, 0.45 * (1 + cos(2 * pi * distance)), 0);
}

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const HorizontalGrid<double> grid(Context(), CubedSphere(1, 10));
  const auto start = evaluate(grid.surface(), 0.1 + bell_at(5 * pi / 6) + bell_at(7 * pi / 6));
  const Air air{evaluate(grid.surface(), 1, "density"), evaluate(grid.surface(), start, "tracer")};

  const auto wind = make_field<Contravariant12<double>>(grid.surface(), "wind");
  const auto transport = [&](const Air& rate, const Air& y, double t) {
    assign(wind, contravariant(wind_at(t)));
    assign(rate.density, -weak_div(y.density * wind));
    assign(rate.tracer, -weak_div(y.tracer * wind));
  };
  const QuasiMonotoneLimiter limiter(grid.surface());
  const auto limit = [&](const Air& y, const Air& before) {
    limiter.apply(y.tracer, y.density, before.tracer / before.density);
  };
  const driver::Stepper stepper(driver::Scheme::ssprk3(), air,
                                {.limited_tendency = transport, .limit = limit});
  // An Euler step must leave the density positive at every node, also before the DSS.
  const int steps = 3000;
  for (int step = 0; step < steps; ++step) stepper.step(1.0 * step / steps, 1.0 / steps);

  const auto ratio = air.tracer / air.density;
  const double drift = integral(air.tracer) / integral(start) - 1;
  const double error = integral(abs(ratio - start)) / integral(start);
  std::printf("Range %.12f to %.3f, mass drift %.1e, l1 error %.3f\n", minimum(ratio), maximum(ratio), drift,
              error);
  return minimum(ratio) > 0.1 - 1e-12 && maximum(ratio) < 1 && std::abs(drift) < 1e-12 && error < 0.2 ? 0 : 1;
}
