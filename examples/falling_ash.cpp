// A process of our own: volcanic ash that falls through twenty levels in each step.
#include <algorithm>
#include <iostream>

#include <meltemi/models/atmosphere/process.hpp>

using namespace meltemi;
using namespace meltemi::atmosphere;

template <class Grid>
void set_up_ash(Setup<Grid>& setup) {
  const int ash = setup.species("ash");
  assign(setup.state.tracers[ash], where(abs(height() - 9000) < 500, 1e-4 * setup.state.rho, 0));

  // It falls faster in thin air.
  const auto speed = setup.fall_speed("ash");
  const auto at_sea_level = setup.parameter("ash_fall_speed");
  setup.update([=](const Air<Grid>& air) { assign(speed, at_sea_level * sqrt(1.2 / air.y.rho)); });

  const auto dose = setup.field(setup.grid.surface(), "ash dose");
  const double dt = driver::seconds(setup.settings.dt);
  setup.after_step([=](const Air<Grid>& air) { assign(dose, dose + dt * at_bottom(air.y.tracers[ash])); },
                   {.mass = true, .energy = true, .species = true});

  setup.output("ashfall", setup.fallen("ash"));
  setup.output("dose", dose);
}

Process falling_ash() {
  return {.name = "falling ash",
          .when = {"ash", "true"},
          .switches = {driver::key("ash", "false", driver::rules::flag, "Let a layer of ash fall")},
          .parameters = {{"ash_fall_speed", 10, driver::rules::positive, "m s-1", "Its speed at sea level"}},
          .species = {{.variable = {"ash", "Mixing ratio of ash", "", "kg kg-1"}, .falls = true}},
          .fields = {held("ash dose", On::surface)},
          .variables = {{{"ashfall", "Ash on the ground", "", "kg m-2"}},
                        {{"dose", "Ash in the lowest cell, over time", "", "kg m-3 s"}}},
          .set_up = SetUp::of<ColumnGrid<double>>([](auto& setup) { set_up_ash(setup); })};
}

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  Extensions extensions;
  extensions.add_process(falling_ash());
  // 10 m/s for 100 s is twenty cells of 50 m. The air is held still, and no filter hides a negative value.
  const driver::ConfigSource config{
      .yaml =
          "{config: column, FLOAT_TYPE: Float64, z_max: 10000, z_elem: 200, z_stretch: false, dt: 100secs, "
          "ash: true, advection_test: true, keep_non_negative: false}"};

  driver::Simulation whole(definition(extensions), config);
  double least = 0;
  for (int step = 1; step <= 20; ++step) {
    whole.step();
    least = std::min(least, std::ranges::min(whole.diagnostic("ash")));
    if (step == 6) whole.save("ash.nc");
  }
  driver::Simulation continued(definition(extensions), config);
  continued.restore("ash.nc");
  continued.run_until(whole.time());

  const double drift = whole.drifts().at("ash");
  const double fallen = whole.diagnostic("ashfall").front();
  const bool same = continued.state_hash() == whole.state_hash() &&
                    continued.diagnostic("dose") == whole.diagnostic("dose") &&
                    continued.diagnostic("ashfall").front() == fallen;
  std::cout << fallen << " kg/m² has fallen. The least mixing ratio was " << least
            << ", the total drifted by " << drift << ", and the restart gave "
            << (same ? "the same" : "other") << " bits.\n";
  return least >= 0 && fallen > 0.04 && std::abs(drift) < 1e-13 && same ? 0 : 1;
}
