#include <array>

#include <meltemi/models/atmosphere/cases/case.hpp>
#include <meltemi/models/atmosphere/cases/profiles.hpp>

namespace meltemi::atmosphere::impl {
namespace {

/// The wind of a small vortex.
std::array<double, 2> wave_trigger(double lon, double lat, double z) {
  constexpr double pi = std::numbers::pi;
  constexpr double reach = 1.0 / 6;
  constexpr double top = 15000;
  if (z > top || std::abs(lat - center_lat) >= reach) return {};
  const double cos_lon = std::cos(lon - center_lon);
  const double angle = angle_from_center(lon, lat);
  if (angle == 0 || angle >= reach) return {};
  const double taper = 1 - 3 * to_the<2>(z / top) + 2 * to_the<3>(z / top);
  const double phase = pi * angle / (2 * reach);
  const double strength =
      16 / (3 * std::numbers::sqrt3) * taper * to_the<3>(std::cos(phase)) * std::sin(phase) / std::sin(angle);
  return {strength * (std::sin(center_lat) * std::cos(lat) - std::cos(center_lat) * std::sin(lat) * cos_lon),
          strength * std::cos(center_lat) * std::sin(lon - center_lon)};
}

/// The balanced jets of Ullrich, Melvin, Jablonowski and Staniforth (2014).
InitialAir air_at(const Constants& c, bool deep, bool perturb, double lon, double lat, double z) {
  constexpr double T_equator = 310;
  constexpr double T_pole = 240;
  constexpr double T_mean = 275;
  constexpr double lapse_rate = 0.005;
  constexpr double B = (T_mean - T_pole) / (T_mean * T_pole);
  constexpr double C = 2.5 * (T_equator - T_pole) / (T_equator * T_pole);
  const double a = c.planet_radius;
  const double r = deep ? 1 + z / a : 1;
  const double axis_distance = r * std::cos(lat);
  const double s = to_the<2>(c.gravity * z / (2 * c.gas_constant * T_mean));
  const double bell = std::exp(-s);
  const double growth = std::expm1(lapse_rate * z / T_mean);
  const double contrast = B - C * (to_the<3>(axis_distance) - 0.6 * to_the<5>(axis_distance));

  const double T = 1 / (r * r * ((1 + growth) / T_mean + contrast * (1 - 2 * s) * bell));
  const double p = c.sea_level_pressure *
                   std::exp(-c.gravity / c.gas_constant * (growth / lapse_rate + contrast * z * bell));
  const double U =
      3 * c.gravity / a * C * z * bell * T * (to_the<2>(axis_distance) - to_the<4>(axis_distance));
  const double spin = std::abs(c.rotation_rate) * a * axis_distance;
  const double jet = std::sqrt(spin * spin + a * axis_distance * U) - spin;
  const auto trigger = perturb ? wave_trigger(lon, lat, z) : std::array{0.0, 0.0};
  return {T, p, jet + trigger[0], trigger[1]};
}

/// The same jets, whose temperature is now the virtual one, under a moist belt around the equator.
InitialAir moistened(const Constants& c, InitialAir dry, double lat) {
  const double aloft = (dry.pressure - c.sea_level_pressure) / 34000;
  dry.humidity = dry.pressure > 1e4
                     ? 0.018 * std::exp(-to_the<4>(lat / (2 * std::numbers::pi / 9)) - aloft * aloft)
                     : 1e-12;
  dry.temperature /= 1 + 0.608 * dry.humidity;
  return dry;
}

Profile dry_profile(const driver::Config& config, const Settings& settings) {
  return std::bind_front(air_at, settings.constants, settings.domain.deep_atmosphere,
                         config.flag("perturb_initstate"));
}

}  // namespace

Case dry_baroclinic_wave() {
  return {.name = "DryBaroclinicWave", .suits = Suits::sphere, .has_disturbance = true, .make = dry_profile};
}

Case moist_baroclinic_wave() {
  return {.name = "MoistBaroclinicWave",
          .suits = Suits::sphere,
          .has_disturbance = true,
          .check =
              [](driver::Config& config, const Settings& settings) {
                if (!settings.moisture && config.is_valid("microphysics_model"))
                  config.reject("initial_condition", "needs microphysics_model: 0M or 1M");
              },
          .make = [](const driver::Config& config, const Settings& settings) -> Profile {
            return [c = settings.constants, dry = dry_profile(config, settings)](
                       double x, double y, double z) { return moistened(c, dry(x, y, z), y); };
          }};
}

}  // namespace meltemi::atmosphere::impl
