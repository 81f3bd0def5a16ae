#pragma once

#include <meltemi/models/atmosphere/data/data_files.hpp>

namespace meltemi::atmosphere::impl {

/// Geopotential is turned into height with this gravity.
struct AirQuantities {
  explicit AirQuantities(double gravity);

  Quantity temperature, eastward_wind, northward_wind, humidity, relative_humidity, height, pressure;
  Quantity surface_pressure, log_surface_pressure, surface_height, sea_level_pressure;
  static constexpr std::string_view names =
      "temperature eastward_wind northward_wind humidity relative_humidity height pressure surface_pressure "
      "log_surface_pressure surface_height sea_level_pressure";
};

struct SurfaceQuantities {
  SurfaceQuantities();

  Quantity sea_temperature, sea_ice, land_mask, ocean_heating;
  static constexpr std::string_view names = "sea_temperature sea_ice land_mask ocean_heating";
};

}  // namespace meltemi::atmosphere::impl
