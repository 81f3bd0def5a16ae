// Heat spreads over a periodic square. The driver makes a whole program of it:
//   own_model run --set h_elem=16 --set t_end=2days --set dt_save_state_to_disk=1days
#include <numbers>

#include <meltemi/models/driver/driver.hpp>
#include <meltemi/operators/operators.hpp>

using namespace meltemi;

struct State {
  SurfaceField<double, HorizontalGrid<double>> T;
  auto fields() const { return std::tie(T); }
};

driver::Model make_heat(const driver::Config& config) {
  const Interval side{.length = 1e6, .elements = config.integer("h_elem")};
  const HorizontalGrid<double> grid(Context(), Rectangle(side, side));
  const double kappa = config.real("diffusivity"), k = 2 * std::numbers::pi / side.length;
  const State y{
      evaluate(grid.surface(), 280 + sin(k * x_coordinate()) * sin(k * y_coordinate()), "temperature")};

  const auto diffusion = [=](const State& dy, const State& now, double) {
    assign(dy.T, kappa * laplacian(now.T));
  };
  const driver::Stepper<State> stepper(driver::Scheme::ssprk3(), y, {.explicit_tendency = diffusion});
  driver::Model model(y, [=](double t, double dt) { stepper.step(t, dt); });
  model.output("ta", y.T);
  model.budget("heat", [=] { return integral(y.T); }, 100);
  return model;
}

int main(int argc, char** argv) {
  using namespace driver;
  return driver::main(argc, argv,
                      {.name = "heat",
                       .keys = {key("h_elem", "8", rules::whole(1, 10000), "Elements on each side"),
                                key("diffusivity", "1e4", rules::positive, "Of heat, m²/s")},
                       .variables = {{"ta", "Temperature", "air_temperature", "K"}},
                       .make_float64 = make_heat});
}
