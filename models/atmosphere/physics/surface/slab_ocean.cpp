#include <meltemi/core/reductions/reduce.hpp>
#include <meltemi/models/atmosphere/process/setup.hpp>
#include <meltemi/models/driver/config/key_rows.hpp>

namespace meltemi::atmosphere::impl {
namespace {

/// The ocean's state is the heat that it has gained. Its temperature would be too coarse a sum in Float32.
template <class Grid>
void set_up(Setup<Grid>& setup) {
  const auto surface = setup.grid.surface();
  const auto temperature = setup.slots.ground.temperature;
  const auto first_temperature = setup.field(surface, "first temperature");
  assign(first_temperature, temperature);
  const auto capacity = setup.parameter("slab_ocean_depth") * setup.parameter("ocean_density") *
                        setup.parameter("ocean_specific_heat");
  // Checkpoints of format 1 lack the remainder.
  const Account<Grid> heat{setup.field(surface, "ocean heat"),
                           setup.field(surface, "remainder of ocean heat", [] {})};
  setup.slots.ground_heat = heat;

  const auto find_temperature = [=] { assign(temperature, first_temperature + heat.total / capacity); };
  setup.update_every(setup.settings.dt, [=](const Air<Grid>& /*air*/) { find_temperature(); });
  setup.after_restore(find_temperature);

  // In an ensemble, each member has its own totals.
  const auto output_total = [&](const char* name, const auto& per_area) {
    if (setup.settings.domain.members == 1)
      return setup.output_total(name, [=] { return integral(per_area); });
    setup.output_surface(name, [=](const auto& values, const auto& /*air*/) { assign(values, per_area); });
  };
  output_total("energyo", capacity * temperature);
  if (setup.settings.moisture) output_total("watero", -setup.slots.water_received.total);
}

}  // namespace

Process slab_ocean() {
  using namespace driver::impl::key_rows;
  return {
      .name = "the slab ocean",
      .when = {"prognostic_surface", "SlabOceanSST"},
      .switches =
          {
              // clang-format off
        built("prognostic_surface", "PrescribedSST", "B",
              partly_built("PrescribedSST SlabOceanSST", "",
                           "false=PrescribedSST PrescribedSurfaceTemperature=PrescribedSST true=SlabOceanSST "
                           "PrognosticSurfaceTemperature=SlabOceanSST"),
              "What sets the temperature of the ground"),
              // clang-format on
          },
      .parameters = {{"slab_ocean_depth", 40, positive, "m", "Depth of the mixed layer"},
                     {"ocean_density", 1020, positive, "kg m-3", "Density of its water"},
                     {"ocean_specific_heat", 4184, positive, "J kg-1 K-1", "Heat capacity of that"}},
      .fields = {held("ocean heat", On::surface), held("remainder of ocean heat", On::surface),
                 derived("first temperature", On::surface)},
      .variables = {{{"energyo", "Total heat of the ocean", "", "J"}},
                    {.variable = {"watero", "Total water that the ocean has gained", "", "kg"},
                     .needs_water = true}},
      .set_up = [](auto& setup) { set_up(setup); }};
}

}  // namespace meltemi::atmosphere::impl
