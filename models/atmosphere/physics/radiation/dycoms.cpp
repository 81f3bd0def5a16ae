#include <meltemi/models/atmosphere/physics/column_air.hpp>
#include <meltemi/models/atmosphere/physics/radiation/scheme_key.hpp>

namespace meltemi::atmosphere::impl {
namespace {

template <class Real>
struct DycomsParameters {
  Real top_cooling, base_warming, absorption, divergence;
};

/// The longwave radiation of Stevens et al. (2005): it cools a cloud's top, warms its base, and above it
/// offsets subsidence.
template <class Real>
struct DycomsRadiation {
  Real heat_capacity;

  MELTEMI_OUT_OF_LINE void operator()(Out<Real> heating, Out<Real> from_above, Out<Real> from_ground,
                                      AirCells<Real> cells, const DycomsParameters<Real>& p) const {
    constexpr Real at_inversion = 8e-3;  // kg/kg
    Real path = 0, inversion = 0, density = 0;
    for (int k = 0; k < cells.size(); ++k) {
      const AirCell<Real> cell = cells[k];
      path += cell.mass * cell.liquid;
      if (k == 0 || cell.water() >= at_inversion || cells[k - 1].water() < at_inversion) continue;
      const AirCell<Real> below = cells[k - 1];
      const Real share = (below.water() - at_inversion) / (below.water() - cell.water());
      inversion = below.height + share * (cell.height - below.height);
      density = below.density + share * (cell.density - below.density);
    }
    const auto upward = [&](Real z, Real path_below) {
      const Real above = max(z - inversion, Real(0));
      return p.top_cooling * exp(-p.absorption * (path - path_below)) +
             p.base_warming * exp(-p.absorption * path_below) +
             density * heat_capacity * p.divergence * cbrt(above) * (above / 4 + inversion);
    };
    Real path_below = 0, flux = from_ground[0] = upward(0, 0);
    for (int k = 0; k < cells.size(); ++k) {
      const AirCell<Real> cell = cells[k];
      path_below += cell.mass * cell.liquid;
      const Real next = upward(cell.height + cell.thickness / 2, path_below);
      heating[k] = (flux - next) / cell.volume();
      flux = next;
    }
    from_above[0] = -flux;
  }
};

template <class Grid>
void set_up(Setup<Grid>& setup) {
  const Grid& grid = setup.grid;
  const Sources<Grid> sources{.energy = setup.field(grid.centers(), "radiative heating"),
                              .energy_from_above = setup.field(grid.surface(), "radiation from above"),
                              .energy_from_ground = setup.field(grid.surface(), "radiation from the ground")};
  setup.slots.sources.push_back(sources);
  setup.slots.radiative_heating = sources.energy;
  setup.update([=,
                scheme = DycomsRadiation<typename Grid::Real>{typename Grid::Real(
                    setup.settings.constants.heat_capacity)},
                parameters = setup.template parameters<DycomsParameters>(
                    "dycoms_top_cooling", "dycoms_base_warming", "dycoms_absorption", "dycoms_divergence")](
                   const Air<Grid>& air) {
    for_each_column("DYCOMS radiation", air.y.rho.space().grid(), scheme, sources.energy,
                    sources.energy_from_above, sources.energy_from_ground, air_cells(air),
                    read_only(parameters));
  });
}

void check(driver::Config& config, const Settings& settings) {
  if (!settings.moisture) config.reject("rad", "needs moist air; choose a microphysics_model");
  if (settings.domain.has_terrain()) config.reject("rad", "needs flat ground");
}

}  // namespace

Process dycoms_radiation() {
  using namespace driver::rules;
  return {
      .name = "the radiation of DYCOMS",
      .when = {"rad", "DYCOMS"},
      .switches = {radiation_key},
      .parameters = {{"dycoms_top_cooling", 70, non_negative, "W m-2", "What the top of a thick cloud loses"},
                     {"dycoms_base_warming", 22, non_negative, "W m-2", "What its base gains"},
                     {"dycoms_absorption", 85, non_negative, "m2 kg-1", "Absorption by its liquid"},
                     {"dycoms_divergence", 3.75e-6, number, "s-1",
                      "The divergence whose warming it offsets above the inversion"}},
      .fields = {derived("radiative heating", On::centers), derived("radiation from above", On::surface),
                 derived("radiation from the ground", On::surface)},
      .roles = {Role::reads_clouds},
      .check = check,
      .set_up = SetUp::of<ExtrudedGrid<float>, ExtrudedGrid<double>, ColumnGrid<float>, ColumnGrid<double>>(
          [](auto& setup) { set_up(setup); })};
}

}  // namespace meltemi::atmosphere::impl
