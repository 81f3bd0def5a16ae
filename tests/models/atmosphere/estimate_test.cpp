#include <meltemi/models/atmosphere/model/estimate.hpp>

#include "models/atmosphere/runs.hpp"

namespace meltemi::tests {
namespace {

// Kokkos's hooks are plain functions, so what they count has to be global.
double allocated = 0;

/// What the model holds after a step, as Kokkos reports it to a profiling tool.
double bytes_of_model(const Blueprint& blueprint) {
  namespace hooks = Kokkos::Tools::Experimental;
  using Kokkos::Tools::SpaceHandle;
  after_steps(blueprint, 1);  // Kokkos then keeps its scratch.
  allocated = 0;
  hooks::set_allocate_data_callback([](SpaceHandle /*space*/, const char* /*name*/, const void* /*address*/,
                                       std::uint64_t bytes) { allocated += static_cast<double>(bytes); });
  hooks::set_deallocate_data_callback([](SpaceHandle /*space*/, const char* /*name*/, const void* /*address*/,
                                         std::uint64_t bytes) { allocated -= static_cast<double>(bytes); });
  const auto model = after_steps(blueprint, 1);
  hooks::set_allocate_data_callback(nullptr);
  hooks::set_deallocate_data_callback(nullptr);
  return allocated;
}

const std::string all_physics =
    "microphysics_model: 0M, rad: gray, vert_diff: VerticalDiffusion, prognostic_surface: SlabOceanSST, ";
const std::string tracers = "tracers: [{name: a}, {name: b}, {name: c}], ";

TEST(EstimateUnit, IsWithinFivePercentOfWhatIsAllocated) {
  const std::string terrain = "topography: Hughes2023, viscous_sponge: true, rayleigh_sponge: true, ";
  const std::string limiter = "apply_sem_quasimonotone_limiter: true, ";
  const std::string long_step = "h_elem: 4, ode_algo: ForwardBackward, ";
  for (const std::string& yaml :
       {long_step, long_step + tracers + limiter, long_step + all_physics + terrain + tracers,
        long_step + "FLOAT_TYPE: Float64, nh_poly: 5, hyperdiff: ~, ", std::string("h_elem: 4, "),
        "h_elem: 4, " + all_physics + terrain + limiter,
        "h_elem: 4, ode_algo: ARS222, max_newton_iters_ode: 2, " + tracers,
        "h_elem: 4, ode_algo: SSP333, " + tracers + limiter,
        "config: column, ensemble_size: 2000, " + all_physics,
        long_step + "microphysics_model: 1M, turbconv: tke_plume, deep_convection: betts_miller, ",
        std::string("config: box, microphysics_model: 1M, smagorinsky_lilly: UVW, "),
        std::string("config: plane, x_elem: 300, x_max: 3e6, topography: Schar, initial_condition: "
                    "ConstantBuoyancyFrequencyProfile, check_steady_state: true, ")}) {
    const Blueprint blueprint = blueprint_from("{" + yaml + "z_elem: 63, dz_bottom: 100, dt: 1secs}");
    EXPECT_NEAR(atmosphere::impl::estimate(blueprint).bytes / bytes_of_model(blueprint), 1, 0.05) << yaml;
  }
}

TEST(EstimateUnit, KnowsWhichVariablesHaveLevels) {
  const Blueprint blueprint = blueprint_from("{" + all_physics + tracers + "config: column}");
  const auto model = make_model(blueprint);
  const auto with_levels = atmosphere::impl::estimate(blueprint).at_all_points;
  for (const atmosphere::Output& output : blueprint.variables()) {
    const std::string& name = output.variable.short_name;
    EXPECT_EQ(snapshot(*model, name).size() > 1, std::ranges::count(with_levels, name) > 0) << name;
  }
}

}  // namespace
}  // namespace meltemi::tests
