#include <array>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <meltemi/models/atmosphere/config/climaatmos_keys.hpp>
#include <meltemi/models/atmosphere/config/reading.hpp>

namespace meltemi::atmosphere::impl {
namespace {

using namespace driver::impl::key_rows;
using driver::Key;
using driver::impl::Rule;

constexpr Text julia = "specific to the Julia code";
constexpr Text direct = "the implicit system is always solved directly, with the analytic Jacobian";
constexpr Text with_output = "cloud cover is found whenever it is sampled";

// clang-format off
constexpr auto table = std::to_array<Key>({
  // Solvers
  inert("update_constrain_state_every", "step", "A", choice("step stage dss"), "When bounds are enforced",
        "they are enforced after each step"),
  inert("approximate_linear_solve_iters", "1", "A", whole(1), "Sweeps that solve implicit diffusion", direct),
  inert("use_krylov_method", "false", "N*", flag, "Solve with a Krylov method", direct),
  inert("use_dynamic_krylov_rtol", "false", "N*", flag, "Vary its tolerance as it goes", direct),
  inert("krylov_rtol", "0.1", "N*", number, "Its tolerance otherwise", direct),
  inert("eisenstat_walker_forcing_alpha", "2", "N*", number, "Power in the varying tolerance", direct),
  inert("jvp_step_adjustment", "1", "N*", number, "Factor on its differencing step", direct),
  inert("use_dense_jacobian", "false", "N*", flag, "Differentiate automatically, all entries", direct),
  inert("use_auto_jacobian", "false", "N*", flag, "Differentiate automatically, bands only", direct),
  inert("auto_jacobian_padding_bands", "~", "N*", whole(0), "Bands added to those", direct),

  // Input and output
  inert("reproducible_restart", "false", "A", flag, "Find cloud cover afresh at each step", "a restart always gives the bits of the unbroken run"),
  inert("debug_jacobian", "false", "N", flag, "Compare two Jacobians", julia),
  inert("reference_job_id", "~", "N", anything, "Job whose plots the CI makes", julia),
  inert("reproducibility_test", "false", "N", flag, "Save the last state for the CI", julia),
  inert("test_dycore_consistency", "false", "N", flag, "Poison caches, to find stale reads", julia),
  inert("debug_tendency_diagnostics", "false", "N", flag, "Write each process's tendency", julia),

  // Physics
  inert("radiation_reset_rng_seed", "false", "C", flag, "Reseed the sampling of clouds", "clouds are always drawn reproducibly"),
  inert("tracer_nonnegativity_method", "~", "C", anything, "How negative water is removed", "keep_non_negative removes it after each step"),
  inert("prognostic_tke", "false", "C", flag, "EDMF: step the energy of turbulence", "turbconv always steps it"),
  package("prescribe_clouds_in_radiation", "false", flag, "Radiation sees observed clouds"),
  package("aerosol_radiation", "false", flag, "Radiation sees aerosols"),
  package("prescribed_aerosols", "[]", list, "Aerosols taken from data"),
  package("time_varying_trace_gases", "[]", list, "Gases taken from data"),
  package("dt_subcol", "Inf", period, "Time between simulated satellite views"),
  package("cosp_n_subcolumns", "100", whole(1), "Subcolumns in such a view"),
  package("cosp_overlap", "maximum_random", text, "How their clouds line up"),
  package("amd_les", "false", flag, "Eddy viscosity by anisotropic minimum dissipation"),
  package("c_amd", "0.29", number, "Constant of that viscosity"),
  package("constant_horizontal_diffusion", "false", flag, "Second-order horizontal diffusion"),
  package("vertical_water_borrowing_species", "~", anything, "Species that may borrow from other levels"),
  package("cloud_nn_architecture", "arch_2layers_8nodes.jld2", text, "Weights of the learned cloud cover"),
  package("fixed_terminal_velocity_liquid", "true", flag, "Droplets fall at one speed"),
  package("fixed_terminal_velocity_ice", "true", flag, "Ice falls at one speed"),
  package("fixed_terminal_velocity_rain", "false", flag, "Rain falls at one speed"),
  package("fixed_terminal_velocity_snow", "true", flag, "Snow falls at one speed"),
  package("orographic_gravity_wave", "~", anything, "Drag by waves from unresolved terrain"),
  package("dt_ogw", "1800secs", positive_duration, "Time between updates of that drag"),
  package("non_orographic_gravity_wave", "false", flag, "Drag by other unresolved waves"),
  package("dt_nogw", "1800secs", positive_duration, "Time between updates of that drag"),
  package("nogw_beres_source", "false", flag, "Let convection launch those waves"),
  package("nogw_beres_heating_latent", "false", flag, "Size them by latent heat"),
  package("nogw_beres_detailed_diagnostics", "false", flag, "Write more about them"),
  package("external_forcing", "~", anything, "Tendencies imposed on a column"),
  package("external_forcing_file", "~", anything, "File that holds them"),
  package("cfsite_number", "site23", text, "Site to take from that file"),
  package("site_latitude", "17", number, "Latitude at which a reanalysis is read; a column takes `latitude`"),
  package("site_longitude", "-149", number, "Longitude at which it is read"),
  package("era5_diurnal_warming", "~", number, "Offset to its temperatures, K"),
  package("era5_initial_condition_dir", "~", anything, "Folder of ERA5 states to start from"),
  package("prescribed_flow", "~", anything, "Impose the wind instead of solving for it"),
  package("chemistry_model", "~", anything, "Chemical tracers"),
  package("updraft_number", "1", whole(1), "EDMF: plumes in a column"),
  package("edmfx_filter", "false", flag, "EDMF: clip impossible plumes"),
  package("edmfx_nh_pressure", "false", flag, "EDMF: pressure force on plumes"),
  package("edmfx_vertical_diffusion", "false", flag, "EDMF: vertical mixing of plumes"),
  package("edmfx_horizontal_diffusion", "false", flag, "EDMF: horizontal mixing of plumes"),
  package("edmfx_entr_model", "Generalized", partly_built("Generalized", "*"), "EDMF: how air joins a plume"),
  package("edmfx_detr_model", "Generalized", partly_built("Generalized", "*"), "EDMF: how air leaves a plume"),
  package("edmfx_mse_q_tot_upwinding", "first_order", text, "EDMF: scheme for a plume's energy and water"),
  package("edmfx_tracer_upwinding", "first_order", text, "EDMF: scheme for a plume's tracers"),
  package("edmfx_sgsflux_upwinding", "none", text, "EDMF: scheme for the transport by plumes"),
  package("edmfx_sgs_mass_flux", "false", flag, "EDMF: plumes move the resolved state"),
  package("edmfx_sgs_horizontal_diffusive_flux", "false", flag, "EDMF: eddies mix it horizontally"),

  // Only in the format of 2024
  of_2024(built("scalar_hyperdiffusion_coefficient", "~", "A", positive,
                "The vorticity coefficient over `hyperdiffusion_prandtl_number`, which it sets")),
  of_2024(built("energy_upwinding", "~", "A", upwinding_choices, "Sets `energy_q_tot_upwinding`")),
  of_2024(built("apply_limiter", "~", "A", flag, "Sets `apply_sem_quasimonotone_limiter`")),
  of_2024(unbuilt("split_ode", "true", "A", flag, "Step vertical sound waves implicitly")),
  of_2024(unbuilt("zero_tendency", "~", "A", anything, "Part of the state to hold still")),
  of_2024(inert("dt_save_to_sol", "1days", "N", period, "Time between states kept in memory", julia)),
  of_2024(inert("regression_test", "false", "N", flag, "Old name of `reproducibility_test`", julia)),
  of_2024(inert("perf_summary", "false", "N", flag, "Print timings", julia)),
  of_2024(inert("fps", "5", "N", number, "Speed of the CI's films", julia)),
  of_2024(built("forcing", "~", "B", choice("~ held_suarez"), "Sets `rad`")),
  of_2024(built("moist", "~", "B", choice("~ dry equil nonequil"), "`equil` sets `microphysics_model: 0M`, and `nonequil` sets `1M`")),
  of_2024(built("precip_model", "~", "B", partly_built("~ 0M 1M", "*"), "Must name the same scheme")),
  of_2024(inert("override_τ_precip", "true", "B", flag, "Remove condensate within one step", "precipitation_timescale has replaced it")),
  of_2024(built("surface_temperature", "~", "B", partly_built("~ ZonallySymmetric RCEMIPII", "*"), "Pattern of the ground's temperature; it must be that of the initial state")),
  of_2024(unbuilt("surface_thermo_state_type", "GCMSurfaceThermoState", "B", text, "How air at the ground is described")),
  of_2024(inert("smoothing_order", "3", "B", whole(0), "Width of the filter on terrain", "topography_damping_factor has replaced it")),
  of_2024(inert("dt_cloud_fraction", "3hours", "B", period, "Time between updates of cloud cover", with_output)),
  of_2024(inert("call_cloud_diagnostics_per_stage", "false", "B", flag, "Update it in each stage instead", with_output)),
  of_2024(package("ls_adv", "~", anything, "Advection imposed on a column")),
  of_2024(package("subsidence", "~", anything, "Descent imposed on a column")),
  of_2024(package("edmf_coriolis", "~", anything, "Geostrophic wind imposed on a column")),
  of_2024(package("implicit_sgs_advection", "false", flag, "EDMF: step plumes' advection implicitly")),
  of_2024(package("edmfx_upwinding", "none", text, "EDMF: scheme for all that a plume carries")),
});
// clang-format on

// Gives today's key the value that an old one implies.
void translate(LayeredConfig& config, std::string_view old_key, std::string_view key,
               const std::string& text) {
  if (!config.is_set(key)) {
    driver::impl::Value value = config.value(old_key);
    value.text = text;
    config.add(key, value);
  } else if (config.text(key) != text) {
    config.reject(old_key, fmt::format("contradicts {}: {}; remove one of them", key, config.text(key)));
  }
}

}  // namespace

std::span<const driver::Key> climaatmos_keys() { return table; }

std::vector<std::string_view> keys_of_2024_in(const LayeredConfig& config) {
  std::vector<std::string_view> names;
  for (const Key& key : table) {
    if (key.retired && config.is_set(key.name)) names.push_back(key.name);
  }
  return names;
}

void translate_keys_of_2024(LayeredConfig& config) {
  for (const auto& [old_key, key] : {std::pair{"energy_upwinding", "energy_q_tot_upwinding"},
                                     {"apply_limiter", "apply_sem_quasimonotone_limiter"},
                                     {"forcing", "rad"}}) {
    if (const std::string text = config.text(old_key); !text.empty()) translate(config, old_key, key, text);
  }
  const std::string moist = config.text("moist");
  const std::string scheme = moist == "equil" ? "0M" : (moist == "nonequil" ? "1M" : "dry");
  if (!moist.empty()) translate(config, "moist", "microphysics_model", scheme);
  if (scheme == "dry") {
    config.no_effect("precip_model", "moist is neither equil nor nonequil");
  } else if (config.text("precip_model") != scheme) {
    config.reject("moist", "needs precip_model: " + scheme);
  }
  if (const std::string& pattern = config.text("surface_temperature");
      !pattern.empty() && (pattern == "RCEMIPII") != config.text("initial_condition").starts_with("RCEMIPII"))
    config.reject("surface_temperature",
                  pattern == "RCEMIPII" ? "needs one of the initial states RCEMIPIIProfile_*"
                                        : "needs another initial state; those of RCEMIP go with RCEMIPII");
  if (!config.text("scalar_hyperdiffusion_coefficient").empty()) {
    translate(config, "scalar_hyperdiffusion_coefficient", "hyperdiffusion_prandtl_number",
              fmt::format("{}", config.real("vorticity_hyperdiffusion_coefficient") /
                                    config.real("scalar_hyperdiffusion_coefficient")));
  }
  if (const auto names = keys_of_2024_in(config); !names.empty()) {
    config.findings().notice(fmt::format(
        "This config has keys of the 2024 format ({}). It runs with today's physics and defaults.",
        fmt::join(names, ", ")));
  }
}

}  // namespace meltemi::atmosphere::impl
