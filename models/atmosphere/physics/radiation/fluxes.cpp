#include <meltemi/models/atmosphere/physics/radiation/fluxes.hpp>
#include <meltemi/models/atmosphere/physics/radiation/scheme_key.hpp>

namespace meltemi::atmosphere::impl {
namespace {

template <class Grid>
MELTEMI_INLINE auto net_upward(const RadiativeFluxes<Grid>& fluxes) {
  return (fluxes.longwave_up - fluxes.longwave_down) + (fluxes.shortwave_up - fluxes.shortwave_down);
}

template <class Grid>
struct NetAtEnds {
  Sources<Grid> sources;
  RadiativeFluxes<Grid> fluxes;

  MELTEMI_INLINE void operator()(const auto& column) const {
    column.store(sources.energy_from_above, -at_top(net_upward(fluxes)));
    column.store(sources.energy_from_ground, at_bottom(net_upward(fluxes)));
  }
};

std::vector<Storage> radiation_fields() {
  return {held("longwave up", On::faces),
          held("longwave down", On::faces),
          held("shortwave up", On::faces),
          held("shortwave down", On::faces),
          held("radiative heating", On::centers),
          derived("radiation from above", On::surface),
          derived("radiation from the ground", On::surface)};
}

std::vector<Output> radiation_variables() {
  return {
      {{"rsd", "Downward shortwave flux", "downwelling_shortwave_flux_in_air", "W m-2"}, On::centers},
      {{"rsu", "Upward shortwave flux", "upwelling_shortwave_flux_in_air", "W m-2"}, On::centers},
      {{"rld", "Downward longwave flux", "downwelling_longwave_flux_in_air", "W m-2"}, On::centers},
      {{"rlu", "Upward longwave flux", "upwelling_longwave_flux_in_air", "W m-2"}, On::centers},
      {{"rsdt", "Downward shortwave flux at the top", "toa_incoming_shortwave_flux", "W m-2"},
       On::surface,
       Written::averaged_often},
      {{"rsut", "Upward shortwave flux at the top", "toa_outgoing_shortwave_flux", "W m-2"},
       On::surface,
       Written::averaged_often},
      {{"rlut", "Upward longwave flux at the top", "toa_outgoing_longwave_flux", "W m-2"},
       On::surface,
       Written::averaged_often},
      {{"rsds", "Downward shortwave flux at the surface", "surface_downwelling_shortwave_flux_in_air",
        "W m-2"},
       On::surface,
       Written::averaged_often},
      {{"rsus", "Upward shortwave flux at the surface", "surface_upwelling_shortwave_flux_in_air", "W m-2"},
       On::surface,
       Written::averaged_often},
      {{"rlds", "Downward longwave flux at the surface", "surface_downwelling_longwave_flux_in_air", "W m-2"},
       On::surface,
       Written::averaged_often},
      {{"rlus", "Upward longwave flux at the surface", "surface_upwelling_longwave_flux_in_air", "W m-2"},
       On::surface,
       Written::averaged_often}};
}

}  // namespace

Process with_shared_parts(Process scheme) {
  using namespace driver::impl::key_rows;
  const auto put_first = [](auto& list, const auto& shared) {
    list.insert(list.begin(), shared.begin(), shared.end());
  };
  scheme.switches = {radiation_key};
  put_first(scheme.keys, std::vector<driver::Key>{
                             // clang-format off
        built("dt_rad", "~", "B", positive_duration, "Time between updates of the radiative fluxes; by default an hour, or for `gray` 6 hours or less in thin air"),
        built("add_isothermal_boundary_layer", "true", "B", flag, "Let the air above the lid absorb and emit"),
                             // clang-format on
                         });
  put_first(scheme.fields, radiation_fields());
  put_first(scheme.variables, radiation_variables());
  scheme.roles.push_back(Role::feels_ground);
  add_sunlight(scheme);
  return scheme;
}

template <class Grid>
void set_up_radiation(Setup<Grid>& setup, driver::Duration interval, const FindRadiation<Grid>& find) {
  const Grid grid = setup.grid;
  // Checkpoints of format 1 lack the heating.
  const auto lacks_heating = std::make_shared<bool>(false);
  const RadiativeFluxes<Grid> fluxes{
      setup.field(grid.faces(), "longwave up"), setup.field(grid.faces(), "longwave down"),
      setup.field(grid.faces(), "shortwave up"), setup.field(grid.faces(), "shortwave down"),
      setup.field(grid.centers(), "radiative heating", [lacks_heating] { *lacks_heating = true; })};
  const Sources<Grid> sources{.energy = fluxes.heating,
                              .energy_from_above = setup.field(grid.surface(), "radiation from above"),
                              .energy_from_ground = setup.field(grid.surface(), "radiation from the ground")};
  setup.slots.sources.push_back(sources);
  setup.slots.radiative_heating = fluxes.heating;

  const auto find_ends = [=] {
    for_each_column("radiation at the ends", grid, NetAtEnds<Grid>{sources, fluxes});
  };
  setup.update_every(interval, [=, find_sun = set_up_sunlight(setup, held_for(interval, setup.settings.dt))](
                                   const Air<Grid>& air) {
    find(fluxes, air, find_sun(air));
    find_ends();
  });
  setup.after_restore([=] {
    if (std::exchange(*lacks_heating, false)) assign(fluxes.heating, convergence(net_upward(fluxes)));
    find_ends();
  });

  const auto output = [&](const std::string& name, const FaceField<typename Grid::Real, Grid>& flux) {
    setup.output_profile(
        name, [flux](const auto& values, const auto& /*air*/) { assign(values, to_centers(flux)); });
    setup.output(name + "s", flux.level(0));
    if (name != "rld") setup.output(name + "t", flux.level(grid.levels().cells()));
  };
  output("rsd", fluxes.shortwave_down);
  output("rsu", fluxes.shortwave_up);
  output("rld", fluxes.longwave_down);
  output("rlu", fluxes.longwave_up);
}

#define MELTEMI_INSTANTIATE(Grid) \
  template void set_up_radiation(Setup<Grid>&, driver::Duration, const FindRadiation<Grid>&);
MELTEMI_ATMOSPHERE_GRIDS(MELTEMI_INSTANTIATE)

}  // namespace meltemi::atmosphere::impl
