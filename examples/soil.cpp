// Richards' equation: steady rain soaks through soil to a water table, at sites on a map of conductivity.
// In Gardner's soil, conductivity and water both go as exp(α · head), and the steady state is known.
#include <cstdio>
#include <numbers>

#include <meltemi/models/driver/input/input_data.hpp>
#include <meltemi/operators/operators.hpp>

using namespace meltemi;

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const double depth = 2, alpha = 2, porosity = 0.4, rain = 5e-7, dt = 21600, degree = std::numbers::pi / 180;
  const std::vector<Coordinates> sites{
      {0, 60 * degree}, {15 * degree, 45 * degree}, {28 * degree, 41 * degree}};
  const ColumnGrid<double> grid(Context(), Levels::tanh(60, depth, 0.01).below_surface(), 3);
  const auto saturated = driver::read_field(
      grid.surface(),
      {.file = argc > 1 ? argv[1] : "soil_map.nc", .variable = "conductivity", .places = sites});

  const auto above_table = height() + depth;
  const auto head = evaluate(grid.centers(), -above_table, "pressure head");  // at rest, in metres
  const auto water = porosity * exp(alpha * head);
  const auto conductivity = saturated * exp(alpha * to_faces(head, set_value(0), extrapolate()));
  const auto upward_flux = [&](const auto& h) {
    return -conductivity * (component<0>(local(grad_z(h, set_value(0), extrapolate()))) + 1);
  };

  // Picard's iteration on the mixed form, which conserves water.
  const auto before = make_field(grid.centers());
  const auto next = center_unknown();
  double gain = -integral(water);
  for (int step = 0; step < 400; ++step) {
    assign(before, water);
    for (int iteration = 0; iteration < 20; ++iteration) {
      const auto outflow = div_z(where(at_faces(height()) < 0, upward_flux(next), -rain));
      assign(head, solve(water * (1 + alpha * (next - head)) - before + dt * outflow));
    }
    gain -= dt * sum(grid.surface(), rain + at_bottom(upward_flux(head)));
  }

  const auto steady = log(rain / saturated + (1 - rain / saturated) * exp(-alpha * above_table)) / alpha;
  const double error = maximum(abs(head - steady));
  const double leak = (gain + integral(water)) / integral(water);
  const double mapped = sum(saturated) / (1e-6 + 6.25e-6 + 11.02e-6);  // from the formula in the file's title
  std::printf("The head is within %.1e m of the steady one; %.1e of the water is unaccounted for.\n", error,
              leak);
  return error < 2e-3 && std::abs(leak) < 1e-6 && std::abs(mapped - 1) < 1e-9 ? 0 : 1;
}
