#include <meltemi/models/atmosphere/stepping/step_limit.hpp>

#include "models/atmosphere/runs.hpp"

namespace meltemi::tests {
namespace {

using std::chrono::seconds;

Blueprint with_scheme(const std::string& scheme, const std::string& yaml) {
  return blueprint_from("{FLOAT_TYPE: Float64, ode_algo: " + scheme + ", " + yaml + "}");
}
Blueprint forward_backward(const std::string& yaml) { return with_scheme("ForwardBackward", yaml); }

const std::string frictionless = "disable_surface_flux_tendency: true, ";
const std::string dry_wave = frictionless + "h_elem: 3, initial_condition: DryBaroclinicWave, ";
const std::string moist_planet =
    "h_elem: 3, initial_condition: MoistBaroclinicWave, microphysics_model: 0M, sgs_distribution: mean, rad: "
    "gray, "
    "vert_diff: VerticalDiffusion, prognostic_surface: SlabOceanSST, topography: DCMIP200, viscous_sponge: "
    "true, "
    "rayleigh_sponge: true, ";
const std::string tracers =
    "tracers: [{name: even, background: 0.3}, {name: patch, peak: 1, shape: cylinder, x: 20, y: 40, radius: "
    "4e6}], ";

std::vector<double> after(Blueprint blueprint, driver::Duration dt, driver::Duration length,
                          const char* name) {
  blueprint.settings.dt = dt;
  return snapshot(*after_steps(blueprint, static_cast<int>(length / dt)), name);
}

double distance(std::vector<double> a, const std::vector<double>& b) {
  std::ranges::transform(a, b, a.begin(), std::minus());
  return largest(a);
}

// The two schemes share their equations, and neither their stages nor their vertical solve.
TEST(ForwardBackwardConvergence, ApproachesWhatArs343Gives) {
  struct Case {
    std::string yaml;
    driver::Duration dt;
    std::vector<const char*> names;
  };
  for (const auto& [yaml, dt, names] :
       {Case{dry_wave + tracers + "tracer_upwinding: third_order, energy_q_tot_upwinding: third_order",
             seconds(1200),
             {"ua", "ta", "patch"}},
        Case{moist_planet + "energy_q_tot_upwinding: third_order", seconds(1200), {"ua", "ta", "hus"}},
        Case{frictionless +
                 "config: plane, x_elem: 8, x_max: 25600, z_max: 6400, z_elem: 16, z_stretch: false, "
                 "initial_condition: StrakaDensityCurrent, viscosity: 75, energy_q_tot_upwinding: none",
             seconds(2),
             {"ua", "wa"}}}) {
    const auto run = [&](Blueprint blueprint, int refinement) {
      blueprint.settings.dt = dt / refinement;
      return after_steps(blueprint, 18 * refinement);
    };
    const auto start = after_steps(forward_backward(yaml), 0);
    const auto reference = run(with_scheme("ARS343", yaml), 8);
    const auto coarse = run(forward_backward(yaml), 1);
    const auto fine = run(forward_backward(yaml), 4);
    for (const char* name : names) {
      const auto from_reference = [&](Runnable& model) {
        return distance(snapshot(model, name), snapshot(*reference, name));
      };
      // Not a quarter, since neither step resolves the vertical sound that rings in the reference.
      EXPECT_LT(from_reference(*fine), from_reference(*coarse) / 2) << name << " of " << yaml;
      EXPECT_LT(from_reference(*fine), 0.03 * from_reference(*start)) << name << " of " << yaml;
    }
  }
}

TEST(ForwardBackwardConservation, TotalsChangeOnlyByTheirSources) {
  for (const std::string& yaml :
       {dry_wave + "dt: 1hours, nh_poly: 2",
        moist_planet + "dt: 30mins, apply_sem_quasimonotone_limiter: true",
        moist_planet + "dt: 5mins, implicit_diffusion: false",
        std::string(
            "config: box, x_elem: 3, y_elem: 2, x_max: 25e3, y_max: 25e3, topography: Cosine3D, dt: 8secs, "
            "initial_condition: ConstantBuoyancyFrequencyProfile")}) {
    const auto start = after_steps(forward_backward(yaml), 0);
    const auto end = after_steps(forward_backward(yaml), 20);
    for (int k = 0; k < 2; ++k) EXPECT_NEAR(end->budget().at(k) / start->budget().at(k), 1, 1e-14) << yaml;
    if (start->budget().size() > 2) {
      EXPECT_NEAR(end->budget()[2], start->budget()[2], 1e-14 * snapshot(*end, "watera").at(0)) << yaml;
    }
  }
}

TEST(ForwardBackwardProperty, AUniformTracerStaysUniformAndTheLimiterKeepsBounds) {
  const auto run = [](const std::string& more) {
    return after_steps(forward_backward(dry_wave + tracers + "topography: Hughes2023, dt: 20mins, " + more),
                       10);
  };
  const auto plain = run("vert_diff: VerticalDiffusion, viscous_sponge: true");
  const auto limited = run("apply_sem_quasimonotone_limiter: true");
  for (const auto& model : {plain, limited}) {
    for (const double ratio : snapshot(*model, "even")) ASSERT_NEAR(ratio, 0.3, 1e-13);
  }
  const auto overshoot = [](Runnable& model) { return std::ranges::max(snapshot(model, "patch")) - 1; };
  EXPECT_GT(overshoot(*plain), 0.02);
  EXPECT_LT(overshoot(*limited), 0.1 * overshoot(*plain));
}

TEST(ForwardBackwardProperty, BitsDoNotDependOnTiling) {
  const Blueprint blueprint = forward_backward(moist_planet + tracers + "z_elem: 17");
  const auto hashes = [&](const DeviceLimits& limits) {
    return hashes_after_steps<TerrainGrid<double>>(blueprint, 2, limits);
  };
  const auto expected = hashes(DeviceLimits::cpu());
  EXPECT_EQ(hashes(DeviceLimits::cuda()), expected);
  EXPECT_EQ(hashes(cramped_limits()), expected);
}

// At this step the current crosses several thin cells.
TEST(ForwardBackwardUnit, DividesAStepThatTheFlowOutruns) {
  const Blueprint blueprint =
      forward_backward(frictionless +
                       "config: plane, x_elem: 8, x_max: 25600, z_max: 6400, z_elem: 400, z_stretch: false, "
                       "initial_condition: StrakaDensityCurrent");
  const std::vector<double> w = after(blueprint, seconds(5), seconds(300), "wa");
  const std::vector<double> with_short_steps = after(blueprint, seconds(1), seconds(300), "wa");
  EXPECT_GT(largest(with_short_steps) * 5 / 16, 2.5);
  EXPECT_LT(distance(w, with_short_steps), 0.1 * largest(with_short_steps));
}

// The same current carries a layer of tracer across several cells in a step.
TEST(ForwardBackwardProperty, TracersKeepTheirBoundsInFastVerticalFlow) {
  const Blueprint blueprint =
      forward_backward(frictionless +
                       "config: plane, x_elem: 8, x_max: 25600, z_max: 6400, z_elem: 400, z_stretch: false, "
                       "initial_condition: StrakaDensityCurrent, apply_sem_quasimonotone_limiter: true, "
                       "keep_non_negative: false, "
                       "tracers: [{name: layer, peak: 1, shape: cylinder, z: 2500, depth: 500}]");
  const std::vector<double> layer = after(blueprint, seconds(5), seconds(200), "layer");
  EXPECT_GT(distance(layer, after(blueprint, seconds(5), seconds(0), "layer")), 0.9);
  EXPECT_GT(std::ranges::min(layer), -0.02);
  EXPECT_LT(std::ranges::max(layer), 1.02);
}

TEST(ForwardBackwardUnit, TakesMoreEulerStepsForMoreHyperdiffusion) {
  const Blueprint usual = forward_backward(dry_wave + "dt: 1hours");
  Blueprint strong = usual;
  strong.numerics.hyperdiffusion->coefficient *= 5;
  EXPECT_EQ(atmosphere::impl::euler_steps_of_hyperdiffusion(usual.settings, usual.numerics), 1);
  EXPECT_EQ(atmosphere::impl::euler_steps_of_hyperdiffusion(strong.settings, strong.numerics), 5);
  const std::vector<double> wind = after(strong, std::chrono::hours(1), std::chrono::hours(48), "ua");
  strong.numerics.stepper = atmosphere::impl::Stepper::ars343;
  const std::vector<double> reference = after(strong, seconds(300), std::chrono::hours(48), "ua");
  EXPECT_LT(distance(wind, reference),
            0.3 * distance(after(usual, std::chrono::hours(1), std::chrono::hours(48), "ua"), reference));
}

TEST(ForwardBackwardUnit, RefusesWhatItCannotDo) {
  for (const std::string yaml :
       {"config: column", "advection_test: true", "max_newton_iters_ode: 2", "update_cache_every: stage"})
    EXPECT_THAT([&] { forward_backward(yaml); }, refused_with("use ARS343")) << yaml;
}

}  // namespace
}  // namespace meltemi::tests
