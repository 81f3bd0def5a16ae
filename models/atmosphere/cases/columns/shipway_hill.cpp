#include <cmath>
#include <numbers>

#include <meltemi/models/atmosphere/cases/columns/column_case.hpp>

namespace meltemi::atmosphere::impl {

/// The kinematic column of Shipway and Hill (2012): for ten minutes, a given updraught lifts water through
/// air of a fixed temperature.
Case shipway_hill() {
  const std::vector<double> heights{0, 740, 3260};
  const Piecewise theta(heights, {297.9, 297.9, 312.66}), mixing_ratio(heights, {15e-3, 13.8e-3, 2.4e-3});
  const CaseAir air{100700, [=](double z) { return theta.extrapolated(z); },
                    [=](double z) { return 1 - 1 / (1 + mixing_ratio.extrapolated(z)); }};
  const auto updraught = [](double t, double /*z*/) {
    return t < 600 ? 1.5 * std::sin(std::numbers::pi * t / 600) : 0;
  };
  const auto as_at_start = [air](const Settings& settings) {
    return Scenario::Nudging{
        steady([start = hydrostatic(air, settings)](double z) { return start(0, 0, z).temperature; }),
        steady(uniform(1))};
  };
  Case made = column_case("ShipwayHill2012", 3000, air,
                          {.forcing = {{.upward_wind = updraught, .held_temperature = as_at_start}}});
  made.scenario = [rest = made.scenario](driver::Config& config) {
    prefer(config, "disable_surface_flux_tendency", "true");
    return rest(config);
  };
  return made;
}

}  // namespace meltemi::atmosphere::impl
