#include <numbers>

#include <meltemi/models/atmosphere/physics/surface/rcemip_sea.hpp>
#include <meltemi/models/atmosphere/physics/surface/sea.hpp>
#include <meltemi/models/atmosphere/process/scenario.hpp>
#include <meltemi/models/atmosphere/process/setup.hpp>

namespace meltemi::atmosphere::impl {
namespace {

/// Empty unless the case has its own.
Scenario::Series temperature_of_case(const Settings& settings) {
  return settings.scenario && settings.scenario->surface ? settings.scenario->surface->temperature : nullptr;
}

template <class Grid>
void set_up(Setup<Grid>& setup) {
  const Ground<Grid>& ground = setup.slots.ground;
  if (const Scenario::Series of_case = temperature_of_case(setup.settings)) {
    const auto set_for = [of_case, temperature = ground.sea_temperature,
                          warming = setup.parameter("sea_surface_warming")](double t) {
      assign(temperature, of_case(t) + warming);
    };
    setup.slots.prescribe_sea = set_for;
    set_for(driver::seconds(setup.settings.t_start));
    if (!has_slab_ocean(setup.config)) setup.update([=](const Air<Grid>& air) { set_for(air.time); });
    return;
  }
  const auto width = std::numbers::pi / 180 * setup.parameter("ground_temperature_width");
  const auto lapse_rate = (setup.settings.domain.is_sphere() ? 1 : 0) * setup.parameter("ground_lapse_rate");
  assign(ground.sea_temperature,
         setup.parameter("ground_temperature_pole") +
             setup.parameter("ground_temperature_contrast") * exp(-0.5 * power<2>(ground.latitude / width)) -
             lapse_rate * ground.height + setup.parameter("sea_surface_warming"));
}

std::vector<Parameter> parameters() {
  using namespace driver::rules;
  return {
      {"ground_temperature_pole", 271, positive, "K", "Temperature of the ground, far from the equator"},
      {"ground_temperature_contrast", 29, between(-200, 200), "K", "What the equator has more"},
      {"ground_temperature_width", 26, positive, "degrees", "Standard deviation of that bell in latitude"},
      {"ground_lapse_rate", 0.0065, number, "K m-1", "Its fall with the height of the ground, on the sphere"},
      sea_surface_warming()};
}

void check(driver::Config& /*config*/, Settings& settings) {
  if (!settings.domain.is_sphere())
    settings.parameters.no_effect("ground_lapse_rate", "the domain is not a sphere");
  for (const Parameter& parameter : parameters()) {
    if (!settings.has(Role::feels_ground)) {
      settings.parameters.no_effect(parameter.name, "there is neither radiation nor a surface flux");
    } else if (temperature_of_case(settings) && parameter.name != "sea_surface_warming") {
      settings.parameters.no_effect(parameter.name, "the case sets the temperature of the ground");
    }
  }
}

}  // namespace

/// An ocean starts from it.
Process prescribed_temperature() {
  return {.name = "the ground's temperature",
          .parameters = parameters(),
          .is_on =
              [](const driver::Config& config, const Settings& /*settings*/) {
                return !has_rcemip_sea(config) && config.text("sea_temperature_file").empty();
              },
          .check = check,
          .set_up = [](auto& setup) { set_up(setup); }};
}

}  // namespace meltemi::atmosphere::impl
