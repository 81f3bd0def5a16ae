#include <meltemi/models/atmosphere/physics/surface/observed.hpp>
#include <meltemi/models/atmosphere/physics/surface/sea.hpp>
#include <meltemi/models/atmosphere/process/element_grids.hpp>
#include <meltemi/models/driver/config/key_rows.hpp>

namespace meltemi::atmosphere::impl {
namespace {

template <class Grid>
void set_up(Setup<Grid>& setup) {
  Ground<Grid>& ground = setup.slots.ground;
  const double start = driver::seconds(setup.settings.t_start);
  ground.land = setup.field(setup.grid.surface(), "land");
  ground.sea_ice = setup.field(setup.grid.surface(), "sea ice");
  if (const auto read_mask = reader_of(setup, SurfaceData::land_mask, ground.land)) read_mask(start);
  assign(ground.land, where(ground.land >= 0.5, 1, 0));
  setup.output("sftlf", ground.land);

  const auto read_temperature = reader_of(setup, SurfaceData::sea_temperature, ground.sea_temperature);
  if (!read_temperature) return;
  const auto set_sea = [=, temperature = ground.sea_temperature,
                        warming = setup.parameter("sea_surface_warming")](double time) {
    read_temperature(time);
    assign(temperature, temperature + warming);
  };
  setup.slots.prescribe_sea = set_sea;
  if (has_slab_ocean(setup.config)) return;
  setup.update([=, read_ice = reader_of(setup, SurfaceData::sea_ice, ground.sea_ice)](const Air<Grid>& air) {
    set_sea(air.time);
    if (read_ice) read_ice(air.time);
  });
}

void check(driver::Config& config, Settings& settings) {
  for (const auto which : {SurfaceData::sea_temperature, SurfaceData::sea_ice, SurfaceData::land_mask}) {
    if (!config.text(key_of(which)).empty() && !settings.domain.is_sphere())
      config.reject(key_of(which), "needs config: sphere");
    if (!settings.has(Role::feels_ground))
      config.no_effect(key_of(which), "there is neither radiation nor a surface flux");
    check_surface_file(config, which);
  }
  if (has_slab_ocean(config))
    config.no_effect("sea_ice_file", "a slab ocean has ice where it is below freezing");
  if (config.text("sea_temperature_file").empty() && !config.text("sea_ice_file").empty())
    config.reject("sea_ice_file", "needs sea_temperature_file");
}

}  // namespace

Process observed_surface() {
  using namespace driver::impl::key_rows;
  return {.name = "the observed surface",
          .switches =
              {
                  // clang-format off
        built("sea_temperature_file", "~", "", file, "NetCDF file of the sea's temperature: constant, monthly or dated"),
        built("sea_ice_file", "~", "", file, "The same of the sea ice. Without it, there is ice where the sea is near freezing"),
        built("land_mask_file", "~", "", file, "NetCDF file that says where there is land"),
                  // clang-format on
              },
          .keys = surface_file_keys(),
          .parameters = {sea_surface_warming()},
          .fields = {derived("land", On::surface), derived("sea ice", On::surface)},
          .variables = {{{"sftlf", "Land, as 1, and sea, as 0", "land_binary_mask", "1"}}},
          .is_on =
              [](const driver::Config& config, const Settings& /*settings*/) {
                return has_land_or_ice(config) || !config.text("sea_ice_file").empty();
              },
          .check = check,
          .set_up = on_element_grids([](auto& setup) { set_up(setup); })};
}

}  // namespace meltemi::atmosphere::impl
