#include <algorithm>
#include <cmath>

#include <meltemi/models/atmosphere/cases/columns/column_case.hpp>

namespace meltemi::atmosphere::impl {

Profile hydrostatic(const CaseAir& air, const Settings& settings) {
  const Constants& c = settings.constants;
  const auto at = [air, c, is_moist = settings.moisture.has_value()](double z, double p) {
    constexpr double coldest = 190;  // K, for a lid far above the case's own
    const auto or_zero = [z](const CaseAir::OfHeight& profile) { return profile ? profile(z) : 0; };
    return InitialAir{
        std::max(air.theta(z) * std::pow(p / c.reference_pressure, c.gas_constant / c.heat_capacity),
                 coldest),
        p, or_zero(air.eastward_wind), or_zero(air.northward_wind),
        is_moist ? std::max(or_zero(air.humidity), 0.0) : 0};
  };
  constexpr int steps = 2000;
  const double dz = settings.domain.z_max / steps;
  std::vector<double> heights{0}, log_pressures{std::log(air.surface_pressure)};
  const auto slope = [&](double z, double log_p) {
    const InitialAir here = at(z, std::exp(log_p));
    return -c.gravity /
           (here.temperature * (c.gas_constant + (c.vapor_gas_constant - c.gas_constant) * here.humidity));
  };
  for (int step = 0; step < steps; ++step) {
    const double z = heights.back(), log_p = log_pressures.back();
    log_pressures.push_back(log_p + dz * slope(z + dz / 2, log_p + dz / 2 * slope(z, log_p)));
    heights.push_back(z + dz);
  }
  return [at, log_pressure = Piecewise(heights, log_pressures)](double /*x*/, double /*y*/, double z) {
    return at(z, std::exp(log_pressure(z)));
  };
}

void prefer_surface(driver::Config& config) { prefer(config, "surface_setup", "DefaultMoninObukhov"); }

Case column_case(const std::string& name, double z_max, const CaseAir& air, const Scenario& scenario) {
  return {.name = name,
          .suits = Suits::not_sphere,
          .keeps_theta = true,
          .scenario =
              [=](driver::Config& config) {
                prefer(config, "config", "column");
                prefer(config, "z_max", std::to_string(std::lround(z_max)));
                if (!config.is_set("dz_bottom")) prefer(config, "z_stretch", "false");
                prefer(config, "z_elem", "60");
                if (scenario.surface) prefer_surface(config);
                return scenario;
              },
          .check =
              [has_water = static_cast<bool>(air.humidity), name](driver::Config& config,
                                                                  const Settings& settings) {
                if (has_water && !settings.moisture)
                  layers_of(config).findings().notice("The air is dry, so the water of " + name +
                                                      " is left out.");
              },
          .make = [air](const driver::Config& /*config*/,
                        const Settings& settings) { return hydrostatic(air, settings); }};
}

}  // namespace meltemi::atmosphere::impl
