#include <algorithm>

#include <meltemi/models/atmosphere/config/variables.hpp>
#include <meltemi/models/driver/text/strings.hpp>

namespace meltemi::atmosphere::impl {

namespace {

std::vector<driver::Variable> variables_of_water() {
  return {{"hus", "Specific humidity, with condensate", "", "kg kg-1"},
          {"husv", "Specific humidity", "specific_humidity", "kg kg-1"},
          {"clw", "Cloud liquid water", "mass_fraction_of_cloud_liquid_water_in_air", "kg kg-1"},
          {"cli", "Cloud ice", "mass_fraction_of_cloud_ice_in_air", "kg kg-1"},
          {"hur", "Relative humidity", "relative_humidity", "1"},
          {"cl", "Cloud cover", "cloud_area_fraction_in_atmosphere_layer", "%"},
          {"hussfc", "Specific humidity on the lowest level, with condensate", "", "kg kg-1"},
          {"prw", "Water vapour path", "atmosphere_mass_content_of_water_vapor", "kg m-2"},
          {"lwp", "Liquid water path", "atmosphere_mass_content_of_cloud_liquid_water", "kg m-2"},
          {"iwp", "Ice water path", "atmosphere_mass_content_of_cloud_ice", "kg m-2"},
          {"clwvi", "Condensed water path", "atmosphere_mass_content_of_cloud_condensed_water", "kg m-2"},
          {"clivi", "Cloud ice path", "atmosphere_mass_content_of_cloud_ice", "kg m-2"},
          {"pr", "Upward flux of precipitation, so negative", "", "kg m-2 s-1"},
          {"prra", "Upward flux of rain, so negative", "", "kg m-2 s-1"},
          {"prsn", "Upward flux of snow, so negative", "", "kg m-2 s-1"},
          {"evspsbl", "Evaporation", "water_evapotranspiration_flux", "kg m-2 s-1"},
          {"hfls", "Upward latent heat flux at the surface", "surface_upward_latent_heat_flux", "W m-2"},
          {"watera", "Total water in the air", "", "kg"}};
}

}  // namespace

std::vector<driver::Variable> variables(const Settings& settings) {
  std::vector<driver::Variable> result = {
      {"ta", "Air temperature", "air_temperature", "K"},
      {"thetaa", "Potential temperature", "air_potential_temperature", "K"},
      {"pfull", "Air pressure", "air_pressure", "Pa"},
      {"rhoa", "Air density", "air_density", "kg m-3"},
      {"ua", "Eastward wind", "eastward_wind", "m s-1"},
      {"va", "Northward wind", "northward_wind", "m s-1"},
      {"wa", "Upward wind", "upward_air_velocity", "m s-1"},
      {"ke", "Specific kinetic energy", "specific_kinetic_energy_of_air", "m2 s-2"},
      {"rv", "Relative vorticity", "atmosphere_upward_relative_vorticity", "s-1"},
      {"zg", "Geopotential height", "geopotential_height", "m"},
      {"ha", "Specific enthalpy", "", "m2 s-2"},
      {"msea", "Moist static energy", "", "m2 s-2"},
      {"ps", "Surface pressure", "surface_air_pressure", "Pa"},
      {"mslp", "Sea-level pressure", "air_pressure_at_mean_sea_level", "Pa"},
      {"ts", "Surface temperature", "surface_temperature", "K"},
      {"tas", "Air temperature on the lowest level", "air_temperature", "K"},
      {"uas", "Eastward wind on the lowest level", "eastward_wind", "m s-1"},
      {"vas", "Northward wind on the lowest level", "northward_wind", "m s-1"},
      {"hfss", "Upward sensible heat flux at the surface", "surface_upward_sensible_heat_flux", "W m-2"},
      {"hfes", "Upward turbulent energy flux at the surface", "", "W m-2"},
      {"tauu", "Upward flux of eastward momentum at the surface", "", "Pa"},
      {"tauv", "Upward flux of northward momentum at the surface", "", "Pa"},
      {"massa", "Total mass of the air", "", "kg"},
      {"energya", "Total energy of the air", "", "J"}};
  if (settings.moisture) std::ranges::copy(variables_of_water(), std::back_inserter(result));
  if (settings.slab_ocean) result.push_back({"energyo", "Total heat of the ocean", "", "J"});
  if (settings.slab_ocean && settings.moisture)
    result.push_back({"watero", "Total water that the ocean has gained", "", "kg"});
  for (const Tracer& tracer : settings.tracers)
    result.push_back({tracer.name, "Mixing ratio of " + tracer.name, "", "1"});
  result.push_back({"orog", "Height of the ground", "surface_altitude", "m"});
  if (settings.check_steady_state) {
    result.insert(result.end(), {{"uapredicted", "Eastward wind of linear theory", "", "m s-1"},
                                 {"vapredicted", "Northward wind of linear theory", "", "m s-1"},
                                 {"wapredicted", "Upward wind of linear theory", "", "m s-1"},
                                 {"uaerror", "Eastward wind less that of linear theory", "", "m s-1"},
                                 {"vaerror", "Northward wind less that of linear theory", "", "m s-1"},
                                 {"waerror", "Upward wind less that of linear theory", "", "m s-1"}});
  }
  if (settings.radiation != Radiation::gray) return result;
  result.insert(
      result.end(),
      {{"rsd", "Downward shortwave flux", "downwelling_shortwave_flux_in_air", "W m-2"},
       {"rsu", "Upward shortwave flux", "upwelling_shortwave_flux_in_air", "W m-2"},
       {"rld", "Downward longwave flux", "downwelling_longwave_flux_in_air", "W m-2"},
       {"rlu", "Upward longwave flux", "upwelling_longwave_flux_in_air", "W m-2"},
       {"rsdt", "Downward shortwave flux at the top", "toa_incoming_shortwave_flux", "W m-2"},
       {"rsut", "Upward shortwave flux at the top", "toa_outgoing_shortwave_flux", "W m-2"},
       {"rlut", "Upward longwave flux at the top", "toa_outgoing_longwave_flux", "W m-2"},
       {"rsds", "Downward shortwave flux at the surface", "surface_downwelling_shortwave_flux_in_air",
        "W m-2"},
       {"rsus", "Upward shortwave flux at the surface", "surface_upwelling_shortwave_flux_in_air", "W m-2"},
       {"rlds", "Downward longwave flux at the surface", "surface_downwelling_longwave_flux_in_air", "W m-2"},
       {"rlus", "Upward longwave flux at the surface", "surface_upwelling_longwave_flux_in_air", "W m-2"}});
  return result;
}

std::vector<driver::Variable> all_variables() {
  Settings everything;
  everything.radiation = Radiation::gray;
  everything.terrain.shape = Topography::schar;
  everything.moisture = Moisture{};
  everything.slab_ocean = true;
  everything.check_steady_state = true;
  return variables(everything);
}

std::vector<std::string> names_with_levels(const Settings& settings) {
  std::vector<std::string> names = driver::impl::words(
      "ta thetaa pfull rhoa ua va wa ke rv zg ha msea hus husv clw cli hur cl rsd rsu rld rlu "
      "uapredicted vapredicted wapredicted uaerror vaerror waerror");
  for (const Tracer& tracer : settings.tracers) names.push_back(tracer.name);
  return names;
}

driver::DefaultSet default_set() {
  using driver::impl::words;
  const std::string hourly = " rsdt rsds rsut rsus rlds rlut rlus pr prra prsn prw";
  driver::DefaultSet set;
  set.averages = words(
      "ts ta tas uas vas thetaa msea pfull zg rhoa ua va wa hfes hfss "
      "hur hus cl clw cli hussfc evspsbl hfls lwp iwp clwvi clivi" +
      hourly);
  set.extremes = {"ts"};
  set.snapshots = {"orog"};
  set.sampled_hourly = words(hourly);
  return set;
}

}  // namespace meltemi::atmosphere::impl
