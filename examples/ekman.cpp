// The Ekman spiral: friction at the ground turns a geostrophic wind.
#include <cstdio>

#include <meltemi/models/driver/steppers/stepper.hpp>
#include <meltemi/operators/operators.hpp>

using namespace meltemi;

struct Wind {
  CenterField<double, ColumnGrid<double>> u, v;
  [[nodiscard]] auto fields() const { return std::tie(u, v); }
};

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const double f = 5e-5, viscosity = 0.01, geostrophic = 1, dt = 100;
  const ColumnGrid<double> grid(Context(), Levels::uniform(60, 200));
  const Wind wind{evaluate(grid.centers(), geostrophic, "u"), make_field(grid.centers(), "v")};

  const auto friction = [&](const auto& x, double aloft) {
    return div_z(viscosity * grad_z(x, set_value(0), set_value(aloft)));
  };
  const auto tendency = [&](const Wind& rate, const Wind& y, double /*t*/) {
    assign(rate.u, friction(y.u, geostrophic) + f * y.v);
    assign(rate.v, friction(y.v, 0) - f * (y.u - geostrophic));
  };
  const driver::Stepper stepper(driver::Scheme::ssprk3(), wind, {.explicit_tendency = tendency});
  for (int step = 0; step < 15000; ++step) stepper.step(step * dt, dt);

  const auto s = height() / std::sqrt(2 * viscosity / f);
  const double error = maximum(
      max(abs(wind.u - geostrophic * (1 - exp(-s) * cos(s))), abs(wind.v - geostrophic * exp(-s) * sin(s))));
  std::printf("The cross-isobar wind peaks at %.3f m/s; the largest error is %.4f m/s.\n", maximum(wind.v),
              error);
  return error < 0.01 ? 0 : 1;
}
