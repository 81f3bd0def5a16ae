#include <meltemi/models/atmosphere/model/catalog.hpp>

// The processes and the initial states that the atmosphere comes with. Each is defined in a file of its own.
namespace meltemi::atmosphere::impl {

#define MELTEMI_CALL(name) name(),

// They are set up, updated and applied in this order.
// clang-format off
#define MELTEMI_PROCESSES(X) \
  X(prescribed_temperature) \
  X(rcemip_sea) \
  X(observed_surface) \
  X(slab_ocean) \
  X(land_and_ice) \
  X(betts_miller) \
  X(bulk_surface_fluxes) \
  X(monin_obukhov_fluxes) \
  X(diffusion_by_wind) \
  X(diffusion_by_height) \
  X(smagorinsky_lilly) \
  X(eddy_diffusion) \
  X(eddy_diffusion_with_plume) \
  X(zero_moment_microphysics) \
  X(one_moment_microphysics) \
  X(gray_radiation) \
  X(clear_sky_radiation) \
  X(all_sky_radiation) \
  X(all_sky_with_clear_radiation) \
  X(dycoms_radiation) \
  X(large_scale_forcing) \
  X(nudging) \
  X(rayleigh_sponge) \
  X(viscous_sponge) \
  X(constant_viscosity) \
  X(held_suarez) \
  X(linear_theory)
// clang-format on

#define MELTEMI_DECLARE(name) Process name();
MELTEMI_PROCESSES(MELTEMI_DECLARE)
#undef MELTEMI_DECLARE

std::vector<Process> bundled_processes() { return {MELTEMI_PROCESSES(MELTEMI_CALL)}; }

// clang-format off
#define MELTEMI_CASES(X) \
  X(decaying_profile) \
  X(isothermal_profile) \
  X(dry_baroclinic_wave) \
  X(moist_baroclinic_wave) \
  X(jablonowski_williamson) \
  X(constant_buoyancy_frequency) \
  X(inertia_gravity_wave) \
  X(straka) \
  X(density_current) \
  X(rising_bubble) \
  X(from_sounding) \
  X(from_file) \
  X(gabls) \
  X(soares) \
  X(bomex) \
  X(dycoms_rf01) \
  X(dycoms_rf02) \
  X(rico) \
  X(precipitating_column) \
  X(shipway_hill) \
  X(rcemip_295) \
  X(rcemip_300) \
  X(rcemip_305) \
  X(from_dephy)
// clang-format on

#define MELTEMI_DECLARE(name) Case name();
MELTEMI_CASES(MELTEMI_DECLARE)
#undef MELTEMI_DECLARE

std::vector<Case> bundled_cases() { return {MELTEMI_CASES(MELTEMI_CALL)}; }

}  // namespace meltemi::atmosphere::impl
