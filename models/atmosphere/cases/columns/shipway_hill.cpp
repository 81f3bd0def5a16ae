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
  Case made = column_case("ShipwayHill2012", 3000, air, {});
  made.scenario = [rest = made.scenario, make = made.make](driver::Config& config) {
    Scenario scenario = rest(config);
    prefer(config, "disable_surface_flux_tendency", "true");
    Settings usual;
    usual.moisture.emplace();
    usual.domain.z_max = config.real("z_max");
    scenario.forcing = {
        .upward_wind = [](double t,
                          double /*z*/) { return t < 600 ? 1.5 * std::sin(std::numbers::pi * t / 600) : 0; },
        .temperature = {steady(
                            [start = make(config, usual)](double z) { return start(0, 0, z).temperature; }),
                        steady(uniform(1))},
        .is_kinematic = true};
    return scenario;
  };
  return made;
}

}  // namespace meltemi::atmosphere::impl
