#include <meltemi/models/atmosphere/physics/radiation/fluxes.hpp>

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

}  // namespace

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

template <class Grid>
void set_up_radiation(Setup<Grid>& setup, driver::Duration interval,
                      const std::function<void(const RadiativeFluxes<Grid>&, const Air<Grid>&)>& find) {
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
  setup.update_every(interval, [=](const Air<Grid>& air) {
    find(fluxes, air);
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

#define MELTEMI_INSTANTIATE(Grid)     \
  template void set_up_radiation(     \
      Setup<Grid>&, driver::Duration, \
      const std::function<void(const RadiativeFluxes<Grid>&, const Air<Grid>&)>&);
MELTEMI_ATMOSPHERE_GRIDS(MELTEMI_INSTANTIATE)

}  // namespace meltemi::atmosphere::impl
