#include <numbers>

#include <meltemi/models/atmosphere/cases/profiles.hpp>
#include <meltemi/models/atmosphere/diagnostics/mountain_waves.hpp>

#include "models/atmosphere/runs.hpp"

namespace meltemi::tests {
namespace {

using std::numbers::pi;

Blueprint in_double(const std::string& yaml) { return blueprint_from("{FLOAT_TYPE: Float64, " + yaml + "}"); }
Blueprint frictionless(const std::string& yaml) {
  return in_double("disable_surface_flux_tendency: true, " + yaml);
}

TEST(TerrainConservation, MassAndEnergyChangeOnlyByTheirSources) {
  for (const std::string yaml :
       {"h_elem: 3, topography: DCMIP200, initial_condition: DryBaroclinicWave, rad: gray, rayleigh_sponge: "
        "true, dt: 300secs",
        "h_elem: 3, topography: Hughes2023, mesh_warp_type: Linear, bubble: true, nh_poly: 2, dt: 300secs",
        "config: box, x_elem: 3, y_elem: 2, x_max: 25e3, y_max: 25e3, topography: Cosine3D, dt: 4secs, "
        "initial_condition: ConstantBuoyancyFrequencyProfile",
        "config: plane, x_max: 51200, z_max: 6400, initial_condition: StrakaDensityCurrent, viscosity: 75, "
        "dt: 4secs"}) {
    const auto start = after_steps(in_double(yaml), 0)->budget();
    const auto end = after_steps(in_double(yaml), 30)->budget();
    for (int k = 0; k < 2; ++k) EXPECT_NEAR(end.at(k) / start.at(k), 1, 1e-14) << yaml;
  }
}

TEST(TerrainLarge, StepsAtAnyLevelCount) {
  for (const int levels : {2, 63, 64, 65, 70, 257, 1025, 4096}) {
    const Blueprint blueprint = wave(
        "h_elem: 2, z_stretch: false, topography: Hughes2023, rayleigh_sponge: true, "
        "viscous_sponge: true, rad: held_suarez, z_elem: " +
        std::to_string(levels));
    const auto model = after_steps(blueprint, 0);
    const double mass = model->budget().at(0);
    model->step({}, blueprint.settings.dt);
    EXPECT_NEAR(model->budget().at(0) / mass, 1, 1e-13) << levels;
    EXPECT_FALSE(model->find_blow_up()) << levels;
  }
}

// Rotation turns the wind northward, and the waves then carry that component.
TEST(PlaneProperty, GivesWhatABoxOneElementWideGives) {
  const auto run = [](const std::string& geometry) {
    Blueprint blueprint = frictionless(
        "x_elem: 10, x_max: 100e3, topography: Schar, dt: 5secs, viscous_sponge: true, "
        "initial_condition: ConstantBuoyancyFrequencyProfile, " +
        geometry);
    set_parameter(blueprint, "f_plane_coriolis_frequency", 1e-3);
    set_parameter(blueprint, "kappa_2_sponge", 1e4);
    return after_steps(blueprint, 40);
  };
  const auto plane = run("config: plane"), box = run("config: box, y_elem: 1, y_max: 10e3");
  for (const std::string name : {"ta", "ua", "va", "wa"}) {
    const auto in_plane = snapshot(*plane, name);
    const auto widened =
        tabulate(4 * in_plane.size(), [&](std::size_t k) { return in_plane[k / 16 * 4 + k % 4]; });
    EXPECT_LT(relative_error(snapshot(*box, name), widened), 1e-10) << name;
  }
  EXPECT_NEAR(largest(snapshot(*plane, "va")), 10 * std::sin(0.2), 0.05);
}

TEST(TerrainConvergence, AirAtRestStaysNearerToRestOnAFinerGrid) {
  const auto wind = [](int refinement) {
    Blueprint blueprint = frictionless(
        "config: plane, x_max: 25e3, z_max: 10e3, z_stretch: false, topography: Cosine2D, "
        "perturb_initstate: false, discrete_hydrostatic_balance: true, dt: 4secs");
    blueprint.settings.domain.x_elem = 4 * refinement;
    blueprint.settings.domain.z_elem = 10 * refinement;
    blueprint.settings.dt /= refinement;
    return largest(snapshot(*after_steps(blueprint, 100 * refinement), "ua"));
  };
  EXPECT_GT(std::log2(wind(4) / wind(8)), 1.8);
}

TEST(BalanceUnit, ADiscretelyBalancedColumnMakesNoSound) {
  const std::string column =
      "config: column, z_elem: 30, dz_bottom: 100, dt: 10secs, discrete_hydrostatic_balance: ";
  EXPECT_GT(largest(snapshot(*after_steps(frictionless(column + "false"), 10), "wa")), 1e-3);
  EXPECT_LT(largest(snapshot(*after_steps(frictionless(column + "true"), 10), "wa")), 1e-10);
}

TEST(ProfileUnit, AnalyticStatesAreHydrostatic) {
  using namespace atmosphere::impl;
  const atmosphere::Constants c;
  const std::function<atmosphere::InitialAir(double)> profiles[] = {
      std::bind_front(profile_of(in_double("initial_condition: JablonowskiWilliamson, topography: "
                                           "JablonowskiWilliamson, deep_atmosphere: false")),
                      0, 0.7),
      [&](double z) { return mountain_flow(c, z); }, [&](double z) { return neutral(c, 600, z); }};
  for (const auto& at : profiles) {
    for (const double z : {0.0, 5e3, 15e3, 28e3, 40e3}) {
      const double gradient = std::log(at(z + 1).pressure / at(z - 1).pressure) / 2;
      EXPECT_NEAR(gradient * c.gas_constant * at(z).temperature, -c.gravity, 1e-6) << z;
    }
  }
  EXPECT_NEAR(mountain_flow(c, 40e3).temperature, 100, 1e-10);
}

Blueprint steady_jets(int h_elem, int z_elem) {
  Blueprint blueprint = frictionless(
      "initial_condition: JablonowskiWilliamson, topography: JablonowskiWilliamson, "
      "deep_atmosphere: false, perturb_initstate: false, z_stretch: false, z_max: 20e3");
  blueprint.settings.domain.h_elem = h_elem;
  blueprint.settings.domain.z_elem = z_elem;
  return blueprint;
}

TEST(JablonowskiWilliamsonConvergence, TheJetsBecomeSteadyAsTheGridIsRefined) {
  const auto spurious_wind = [](int refinement) {
    Blueprint blueprint = steady_jets(3 * refinement, 8 * refinement);
    blueprint.settings.dt /= refinement;
    return largest(snapshot(*after_steps(blueprint, 12 * refinement), "va"));
  };
  EXPECT_GT(std::log2(spurious_wind(1) / spurious_wind(2)), 1.8);
}

// It takes these levels to resolve the inversion over the poles.
TEST(JablonowskiWilliamsonConvergence, TheSurfacePressureIsUniform) {
  const auto error = [](int levels) {
    const auto ps = snapshot(*after_steps(steady_jets(2, levels), 0), "ps");
    return relative_error(ps, std::vector(ps.size(), 1e5));
  };
  EXPECT_GT(std::log2(error(32) / error(64)), 2);
}

TEST(MountainWavesUnit, FollowTheGroundConserveMassAndTiltUpstream) {
  const double k = 2 * pi / 25e3, l = 2 * pi / 40e3;
  const auto ground = tabulate(48, [&](std::size_t n) {
    const std::size_t row = n / 8;
    return std::cos(k * 25e3 * static_cast<double>(n % 8) / 8) *
           (25 + 10 * std::sin(l * 40e3 * static_cast<double>(row) / 6));
  });
  const atmosphere::impl::MountainWaves waves(ground, {8, 6}, {25e3, 40e3}, 10, 0.01);
  const double x = 3e3, y = 7e3, z = 2e3;
  EXPECT_NEAR(waves.at(x, y, 0)[2], -10 * k * std::sin(k * x) * (25 + 10 * std::sin(l * y)), 1e-14);
  EXPECT_NEAR(waves.at(x, 0, z)[2], -250 * k * std::sin(k * x + std::sqrt(1e-6 - k * k) * z), 1e-14);
  const double divergence = waves.at(x + 1, y, z)[0] - waves.at(x - 1, y, z)[0] + waves.at(x, y + 1, z)[1] -
                            waves.at(x, y - 1, z)[1] + waves.at(x, y, z + 1)[2] - waves.at(x, y, z - 1)[2];
  EXPECT_NEAR(divergence, 0, 1e-10);
}

}  // namespace
}  // namespace meltemi::tests
