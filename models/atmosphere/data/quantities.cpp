#include <meltemi/models/atmosphere/data/quantities.hpp>

namespace meltemi::atmosphere::impl {
namespace {

using Units = std::vector<Unit>;

Units kelvins() {
  return {{"K kelvin kelvins degk degreek degreesk degreeskelvin"},
          {"degC c celsius degreec degreesc degreecelsius degreescelsius °c", 1, 273.15}};
}
Units speeds() {
  return {{"m/s ms-1 meter/second meters/second metres/second m/sec"},
          {"cm/s cms-1", 0.01},
          {"knots kt kts", 0.514444}};
}
Units pascals() { return {{"Pa pascal pascals n/m2 nm-2"}, {"hPa mb mbar millibar millibars", 100}}; }
Units fractions() { return {{"1 (0-1) 0-1 fraction proportion dimensionless ~"}, {"% percent", 0.01}}; }
Units heights(double gravity) {
  return {{"m gpm meter meters metre metres"}, {"m2/s2 m2s-2 j/kg jkg-1", 1 / gravity}, {"km", 1000}};
}

}  // namespace

// clang-format off
AirQuantities::AirQuantities(double gravity)
    : temperature{"temperature", "air_temperature", "ta t temperature temp air tmp", true, kelvins(), 80, 400, 200},
      eastward_wind{"eastward_wind", "eastward_wind", "ua u u_component_of_wind uwnd ucomp ugrd", true, speeds(), -350, 350, -350},
      northward_wind{"northward_wind", "northward_wind", "va v v_component_of_wind vwnd vcomp vgrd", true, speeds(), -350, 350, -350},
      humidity{"humidity", "specific_humidity", "hus q specific_humidity shum sphum qv spfh", true,
               {{"kg/kg kgkg-1 1 g/g"}, {"g/kg gkg-1", 1e-3}}, -0.005, 0.08, 1e-4},
      relative_humidity{"relative_humidity", "relative_humidity", "hur r rh relative_humidity rhum relhum rhumidity", true, fractions(), -0.2, 2.5, 0.1},
      height{"height", "altitude geopotential_height geopotential", "zg z geopotential hgt z3 gh height", true, heights(gravity), -2000, 150e3, 1000},
      pressure{"pressure", "air_pressure", "pfull p pres pressure", true, pascals(), 1e-6, 1200e2, 400e2},
      surface_pressure{"surface_pressure", "surface_air_pressure", "ps sp aps surface_pressure psfc", false, pascals(), 200e2, 1200e2, 800e2},
      log_surface_pressure{"log_surface_pressure", "log_surface_pressure", "lnsp", false, {{"1 ~ numeric"}}, 9.9, 11.7, 11},
      surface_height{"surface_height", "surface_altitude surface_geopotential geopotential", "orog phis z zsurf geosp geopotential_at_surface", false,
                     heights(gravity), -1000, 9000, -1000},
      sea_level_pressure{"sea_level_pressure", "air_pressure_at_mean_sea_level air_pressure_at_sea_level", "psl msl mslp slp prmsl mean_sea_level_pressure", false,
                         pascals(), 800e2, 1200e2, 800e2} {}

SurfaceQuantities::SurfaceQuantities()
    : sea_temperature{"sea_temperature", "sea_surface_temperature surface_temperature", "sst tos tosbcs sea_surface_temperature ts", false, kelvins(), 180, 340, 260},
      sea_ice{"sea_ice", "sea_ice_area_fraction", "siconc sic ci sea_ice_cover icec fice ice_cov", false, fractions(), -0.01, 1.01, 0},
      // Some masks number their kinds of land.
      land_mask{"land_mask", "land_area_fraction land_binary_mask", "lsm land_mask lsmask sftlf land_sea_mask landfrac land", false, fractions(), -0.01, 10, 0.5},
      ocean_heating{"ocean_heating", "heat_flux_into_sea_water_due_to_flux_adjustment", "qflux ocean_qflux hfcorr", false, {{"W/m2 wm-2"}}, -2000, 2000, -2000} {}
// clang-format on

}  // namespace meltemi::atmosphere::impl
