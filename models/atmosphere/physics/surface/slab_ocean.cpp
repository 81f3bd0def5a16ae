#include <numbers>

#include <meltemi/core/reductions/reduce.hpp>
#include <meltemi/models/atmosphere/physics/surface/carried.hpp>
#include <meltemi/models/atmosphere/physics/surface/observed.hpp>
#include <meltemi/models/driver/config/key_rows.hpp>

namespace meltemi::atmosphere::impl {
namespace {

constexpr double default_depth = 40, default_density = 1020, default_specific_heat = 4184;

bool has_transport(const driver::Config& config, const Settings& settings) {
  return settings.domain.is_sphere() && (!config.text("ocean_heating_file").empty() ||
                                         settings.parameters["ocean_heat_transport_amplitude"] != 0);
}

/// Currents move heat, and add none: the mean over the sea is taken out of the formula. A file is taken as it
/// is.
template <class Grid>
void set_up_transport(Setup<Grid>& setup, const Account<Grid>& heat) {
  const Ground<Grid>& ground = setup.slots.ground;
  const auto surface = setup.grid.surface();
  const auto sea = 1 - or_zero(ground.land);
  const auto of_formula = setup.field(surface, "heating by currents"),
             of_file = setup.field(surface, "heating from a file");
  const auto scaled =
      power<2>(ground.latitude / (std::numbers::pi / 180 * setup.parameter("ocean_heat_transport_width")));
  assign(of_formula, -setup.parameter("ocean_heat_transport_amplitude") * (1 - 2 * scaled) * exp(-scaled) /
                         max(cos(ground.latitude), 0.1));
  assign(of_formula,
         of_formula - integral(surface, sea * of_formula) / std::max(integral(surface, sea), 1.0));
  setup.update_every(setup.settings.dt,
                     [=, dt = driver::seconds(setup.settings.dt),
                      read = reader_of(setup, SurfaceData::ocean_heating, of_file)](const Air<Grid>& air) {
                       if (air.elapsed == 0) return;
                       if (read) read(air.time - dt / 2);
                       assign(heat.remainder, heat.remainder + dt * sea * (of_formula + of_file));
                     });
}

void check(driver::Config& config, Settings& settings) {
  check_surface_file(config, SurfaceData::ocean_heating);
  if (settings.domain.is_sphere()) return;
  if (!config.text("ocean_heating_file").empty()) config.reject("ocean_heating_file", "needs config: sphere");
  settings.parameters.no_effect({"ocean_heat_transport_amplitude", "ocean_heat_transport_width"},
                                "the domain is not a sphere");
}

/// The ocean's state is the heat that it has gained. Its temperature would be too coarse a sum in Float32.
template <class Grid>
void set_up(Setup<Grid>& setup) {
  const auto surface = setup.grid.surface();
  const auto temperature = setup.slots.ground.sea_temperature;
  const auto first_temperature = setup.field(surface, "first temperature");
  // Heat is counted from the same temperature in each run of a chain.
  const auto& prescribe = setup.slots.prescribe_sea;
  if (prescribe) prescribe(0);
  assign(first_temperature, temperature);
  const auto capacity = setup.parameter("slab_ocean_depth") * setup.parameter("ocean_density") *
                        setup.parameter("ocean_specific_heat");
  // Checkpoints of format 1 lack the remainder.
  const Account<Grid> heat{setup.field(surface, "ocean heat"),
                           setup.field(surface, "remainder of ocean heat", [] {})};
  setup.slots.ground_heat = heat;
  if (carry_over(setup, heat.total, "ocean heat")) {
    const SavedRun saved(setup.config.text("initial_checkpoint"));
    const double before = saved.parameter("slab_ocean_depth", default_depth) *
                          saved.parameter("ocean_density", default_density) *
                          saved.parameter("ocean_specific_heat", default_specific_heat);
    assign(heat.total, heat.total * capacity / before);
  } else if (prescribe) {
    prescribe(driver::seconds(setup.settings.t_start));
    assign(heat.total, capacity * (temperature - first_temperature));
  }
  if constexpr (Grid::GridShape::has_nodes) {
    if (has_transport(setup.config, setup.settings)) set_up_transport(setup, heat);
  }

  const auto find_temperature = [=] {
    assign(temperature, first_temperature + (heat.total + heat.remainder) / capacity);
  };
  setup.update_every(setup.settings.dt, [=](const Air<Grid>& /*air*/) { find_temperature(); });
  setup.after_restore(find_temperature);

  // In an ensemble, each member has its own totals.
  const auto output_total = [&](const char* name, const auto& per_area) {
    if (setup.settings.domain.members == 1)
      return setup.output_total(name, [=] { return integral(per_area); });
    setup.output_surface(name, [=](const auto& values, const auto& /*air*/) { assign(values, per_area); });
  };
  const auto sea = 1 - or_zero(setup.slots.ground.land);
  output_total("energyo", sea * capacity * temperature);
  if (setup.settings.moisture) output_total("watero", -sea * setup.slots.water_received.total);
}

}  // namespace

Process slab_ocean() {
  using namespace driver::impl::key_rows;
  std::vector<driver::Key> keys = surface_file_keys();
  keys.push_back(built("ocean_heating_file", "~", "", file,
                       "NetCDF file of the heat that currents bring to the slab, in W/m²"));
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
      .keys = keys,
      .parameters = {{"slab_ocean_depth", default_depth, positive, "m", "Depth of the mixed layer"},
                     {"ocean_density", default_density, positive, "kg m-3", "Density of its water"},
                     {"ocean_specific_heat", default_specific_heat, positive, "J kg-1 K-1",
                      "Heat capacity of that"},
                     {"ocean_heat_transport_amplitude", 0, number, "W m-2",
                      "Heat that currents take from the equator, and carry polewards"},
                     {"ocean_heat_transport_width", 16, between(1, 45), "degrees", "Width of that pattern"}},
      .fields = {held("ocean heat", On::surface), held("remainder of ocean heat", On::surface),
                 derived("first temperature", On::surface), derived("heating by currents", On::surface),
                 derived("heating from a file", On::surface)},
      .variables = {{{"energyo", "Total heat of the ocean", "", "J"}},
                    {.variable = {"watero", "Total water that has left the air over the sea", "", "kg"},
                     .needs_water = true}},
      .check = check,
      .set_up = [](auto& setup) { set_up(setup); }};
}

}  // namespace meltemi::atmosphere::impl
