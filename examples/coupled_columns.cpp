// Two simulations in one program. The first is a column over a slab ocean. The second has no ocean, and gets
// the first one's sea temperature after each step, as from a coupler. So its air must follow the first one's.
#include <iostream>

#include <meltemi/models/atmosphere/process.hpp>

using namespace meltemi;
using namespace meltemi::atmosphere;

/// The ground takes the temperature of a held field, which a program can set.
Process given_sea_temperature() {
  return {.name = "the given sea temperature",
          .fields = {held("sea temperature", On::surface)},
          .roles = {Role::sets_ground},
          .set_up = SetUp::of<ColumnGrid<double>>([](auto& setup) {
            const auto given = setup.field(setup.grid.surface(), "sea temperature");
            assign(given, setup.slots.ground.sea_temperature);
            setup.update([=](const auto& air) { assign(air.slots.ground.temperature, given); });
          })};
}

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const std::string column =
      "config: column\nFLOAT_TYPE: Float64\nmicrophysics_model: 0M\nvert_diff: VerticalDiffusion\nt_end: "
      "2days\n";
  Extensions coupled;
  coupled.add_process(given_sea_temperature());
  driver::Simulation with_ocean(definition(), {.yaml = column + "prognostic_surface: SlabOceanSST"});
  driver::Simulation follower(definition(coupled), {.yaml = column});

  const double first = with_ocean.diagnostic("ts").front();
  while (!with_ocean.has_ended()) {
    with_ocean.step();
    follower.step();
    follower.set("sea temperature", with_ocean.diagnostic("ts"));
  }

  const double cooling = first - follower.diagnostic("ts").front();
  const bool same = follower.state_hash() == with_ocean.state_hash();
  std::cout << "The sea has cooled by " << cooling << " K, and the two columns have "
            << (same ? "the same" : "other") << " bits.\n";
  return cooling > 0.01 && same ? 0 : 1;
}
