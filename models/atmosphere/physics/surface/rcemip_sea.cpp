#include <numbers>

#include <meltemi/models/atmosphere/physics/surface/rcemip_sea.hpp>
#include <meltemi/models/atmosphere/physics/surface/sea.hpp>
#include <meltemi/models/atmosphere/process/setup.hpp>

namespace meltemi::atmosphere::impl {
namespace {

/// The mock Walker circulation of RCEMIP-II. A column has the mean.
template <class Grid>
void set_up(Setup<Grid>& setup) {
  constexpr double turn = 2 * std::numbers::pi, latitudes_of_a_wave = 54;
  const Domain& domain = setup.settings.domain;
  const double on_sphere = domain.is_sphere() ? 1 : 0,
               in_box = domain.is_sphere() || domain.is_column() ? 0 : 1;
  const auto wave = on_sphere * cos(360 / latitudes_of_a_wave * setup.slots.ground.latitude) -
                    in_box * cos(turn * site_longitude<Grid>() / setup.parameter("SST_wavelength"));
  assign(setup.slots.ground.sea_temperature, setup.parameter("SST_mean") +
                                                 0.5 * setup.parameter("SST_delta") * wave +
                                                 setup.parameter("sea_surface_warming"));
}

void check(driver::Config& /*config*/, Settings& settings) {
  if (settings.domain.is_sphere()) settings.parameters.no_effect("SST_wavelength", "the domain is a sphere");
  if (!settings.domain.is_column()) return;
  settings.parameters.no_effect({"SST_delta", "SST_wavelength"}, "the domain is a column");
}

}  // namespace

Process rcemip_sea() {
  using namespace driver::rules;
  return {.name = "the sea of RCEMIP",
          .parameters = {{"SST_mean", 300, positive, "K",
                          "Its mean temperature; by default, that in the name of the initial state"},
                         {"SST_delta", 1.25, number, "K", "The range of that"},
                         {"SST_wavelength", 6e6, positive, "m", "Its period along x"},
                         sea_surface_warming()},
          .is_on =
              [](const driver::Config& config, const Settings& /*settings*/) {
                return has_rcemip_sea(config) && config.text("sea_temperature_file").empty();
              },
          .check = check,
          .set_up = [](auto& setup) { set_up(setup); }};
}

}  // namespace meltemi::atmosphere::impl
