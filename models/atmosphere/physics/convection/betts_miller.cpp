#include <meltemi/models/atmosphere/physics/convection/betts_miller.hpp>
#include <meltemi/models/driver/config/key_rows.hpp>

namespace meltemi::atmosphere::impl {
namespace {

template <class Grid>
void set_up(Setup<Grid>& setup) {
  using Real = typename Grid::Real;
  using Rain = Fallout<Real>;
  const Grid& grid = setup.grid;
  const Constants& constants = setup.settings.constants;
  const auto rain = setup.template field<Rain>(grid.surface(), "convective rain");
  const Sources<Grid> sources{.energy = setup.field(grid.centers(), "convective heating"),
                              .water = setup.field(grid.centers(), "convective moistening"),
                              .energy_from_ground = rain.member(&Rain::energy),
                              .water_from_ground = rain.member(&Rain::water)};
  setup.slots.sources.push_back(sources);
  setup.slots.showers = {rain.member(&Rain::water), rain.member(&Rain::snow)};
  const BettsMiller<Real> scheme{Water<Real>(constants), Real(constants.freezing_temperature),
                                 Real(driver::seconds(setup.settings.dt))};
  const auto parameters = setup.template parameters<BettsMillerParameters>("convection_timescale",
                                                                           "convection_relative_humidity");
  setup.update([=](const Air<Grid>& air) {
    for_each_column("deep convection", air.y.rho.space().grid(), scheme, sources.energy, sources.water, rain,
                    air_cells(air), read_only(parameters), scratch(), scratch());
  });
  setup.output("prc", rain.member(&Rain::water));
}

}  // namespace

Process betts_miller() {
  using namespace driver::impl::key_rows;
  return {
      .name = "deep convection",
      .when = {"deep_convection", "betts_miller"},
      .switches =
          {
              // clang-format off
        built("deep_convection", "~", "", choice("~"), "Deep convection, for grids that cannot resolve it"),
              // clang-format on
          },
      .parameters = {{"convection_timescale", 7200, positive, "s", "Time in which it relaxes the air"},
                     {"convection_relative_humidity", 0.7, fraction, "1", "Humidity that it relaxes to"}},
      .fields = {derived("convective heating", On::centers), derived("convective moistening", On::centers),
                 derived("convective rain", On::surface, 3)},
      .variables = {{{"prc", "Upward flux of convective precipitation, so negative", "", "kg m-2 s-1"},
                     On::surface,
                     Written::averaged_often}},
      .roles = {Role::reads_clouds},
      .check =
          [](driver::Config& config, const Settings& settings) {
            if (!settings.moisture)
              config.reject("deep_convection", "needs moist air; choose a microphysics_model");
          },
      .set_up = [](auto& setup) { set_up(setup); }};
}

}  // namespace meltemi::atmosphere::impl
