#include <numbers>

#include <meltemi/models/driver/interface/runnable.hpp>

#include "models/atmosphere/runs.hpp"

namespace meltemi::tests {
namespace {

using Sphere = ExtrudedGrid<double>;

struct Budget {
  double mass;
  double energy;
};

Budget budget_of(const std::shared_ptr<Runnable>& model) {
  const std::vector<double> totals = model->budget();
  return {totals.at(0), totals.at(1)};
}

/// The two-stream equations have this solution when the net flux is the same at all heights.
struct GrayEquilibrium {
  static constexpr double mu = 0.65, stefan_boltzmann = 5.67e-8;

  static double depth(double s) { return 1.66 * 7.2 * (0.2 * s + 0.8 * std::pow(s, 4)); }
  static double sunlight(double s) {
    return 442 * (std::exp(-0.22 * s * s / mu) - 0.38 * std::exp(-0.22 / mu - 0.44 * (1 - s * s)));
  }
  static double sunlight_integral(double sigma) {
    double total = 0;
    for (int k = 0; k < 1000; ++k) {
      total += sunlight(sigma * (k + 0.5) / 1000) * (depth(sigma * (k + 1) / 1000) - depth(sigma * k / 1000));
    }
    return total;
  }
  static double temperature(double s) {
    const double net =
        (2 * stefan_boltzmann * std::pow(300, 4) - sunlight(0) - sunlight(1) - sunlight_integral(1)) /
        (2 + depth(1));
    const double slope = (sunlight(s + 1e-6) - sunlight(s - 1e-6)) / (depth(s + 1e-6) - depth(s - 1e-6));
    return std::pow(
        (sunlight(0) + net * (1 + depth(s)) + sunlight_integral(s) - slope) / (2 * stefan_boltzmann), 0.25);
  }
};

TEST(GrayColumnAnalytic, ReachesRadiativeEquilibriumOnBothGrids) {
  ASSERT_NEAR(GrayEquilibrium::temperature(0.5), 251.56, 0.01);
  for (const std::string grid : {"z_elem: 70, z_max: 70000, dz_bottom: 100, dz_top: 10000",
                                 "z_elem: 50, z_max: 60000, dz_bottom: 30, dt_rad: 3hours"}) {
    SCOPED_TRACE(grid);
    const Blueprint blueprint = blueprint_from(
        "{config: column, FLOAT_TYPE: Float64, initial_condition: IsothermalProfile, "
        "rad: gray, dt: 3hours, disable_surface_flux_tendency: true, " +
        grid + "}");
    const Budget start = budget_of(after_steps(blueprint, 0));
    const auto model = after_steps(blueprint, 654 * 8);
    const std::vector<double> T = snapshot(*model, "ta"), p = snapshot(*model, "pfull");
    const double ps = snapshot(*model, "ps").at(0);
    for (std::size_t k = 0; k < T.size(); ++k)
      EXPECT_NEAR(T[k], GrayEquilibrium::temperature(p[k] / ps), 0.5) << k;
    for (const auto& [name, flux] :
         {std::pair{"rlut", 166.75}, {"rlds", 462.06}, {"rsds", 315.09}, {"rsut", 77.11}}) {
      EXPECT_NEAR(snapshot(*model, name).at(0), flux, 0.3) << name;
    }
    EXPECT_NEAR(budget_of(model).mass / start.mass, 1, 1e-12);
    EXPECT_NEAR(budget_of(model).energy / start.energy, 1, 1e-12);
  }
}

TEST(WaveUnit, TheJetHasItsPublishedValues) {
  for (const auto& [deep, T, p, u] :
       {std::tuple{false, 229.704, 26239.2, 27.892}, {true, 229.001, 26251.1, 27.811}}) {
    const auto air = profile_of(wave(deep ? "" : "deep_atmosphere: false"))(-2, std::numbers::pi / 4, 10000);
    EXPECT_NEAR(air.temperature, T, 1e-3);
    EXPECT_NEAR(air.pressure, p, 0.1);
    EXPECT_NEAR(air.eastward_wind, u, 1e-3);
  }
  const auto model = after_steps(wave("h_elem: 2, z_elem: 30, dz_bottom: 100"), 0);
  EXPECT_THAT(snapshot(*model, "ps", false), testing::Each(testing::DoubleNear(101325, 0.1)));
}

TEST(WaveConservation, MassAndEnergyChangeOnlyByTheirSources) {
  for (const std::string more :
       {"", "deep_atmosphere: false, nh_poly: 4, ode_algo: ARS222",
        "nh_poly: 2, ode_algo: SSP333, z_stretch: false, energy_q_tot_upwinding: third_order",
        "rad: gray, dt_rad: 1hours"}) {
    const Blueprint blueprint = blueprint_from(
        "{FLOAT_TYPE: Float64, initial_condition: DryBaroclinicWave, dt: 400secs, h_elem: 3, "
        "disable_surface_flux_tendency: " +
        std::string(more.starts_with("rad") ? "false, " : "true, ") + more + "}");
    const Budget start = budget_of(after_steps(blueprint, 0));
    const Budget end = budget_of(after_steps(blueprint, 50));
    EXPECT_NEAR(end.mass / start.mass, 1, 1e-14) << more;
    EXPECT_NEAR(end.energy / start.energy, 1, 1e-14) << more;
  }
}

TEST(WaveConvergence, TheUnperturbedJetBecomesSteadyAsTheGridIsRefined) {
  const auto spurious_wind = [](int refinement) {
    Blueprint blueprint = wave("deep_atmosphere: false, perturb_initstate: false, z_stretch: false");
    blueprint.settings.domain.h_elem = 3 * refinement;
    blueprint.settings.domain.z_elem = 15 * refinement;
    blueprint.settings.dt /= refinement;
    return largest(snapshot(*after_steps(blueprint, 27 * refinement), "va"));
  };
  EXPECT_GT(std::log2(spurious_wind(1) / spurious_wind(2)), 1.8);
}

TEST(AtmosphereProperty, ASphereAtRestDoesWhatOneColumnDoes) {
  const std::string common = "{FLOAT_TYPE: Float64, perturb_initstate: false, deep_atmosphere: false, ";
  const auto sphere =
      after_steps(blueprint_from(common + "h_elem: 1, disable_surface_flux_tendency: true}"), 10);
  const auto column =
      after_steps(blueprint_from(common + "config: column, disable_surface_flux_tendency: true}"), 10);
  EXPECT_LT(largest(snapshot(*sphere, "ua")), 1e-10);
  for (const std::string name : {"ta", "rhoa"}) {
    const std::vector<double> profile = snapshot(*column, name);
    EXPECT_LT(relative_error(snapshot(*sphere, name),
                             tabulate(960, [&](std::size_t k) { return profile[k / 96]; })),
              1e-13)
        << name;
  }
}

TEST(AtmosphereProperty, BitsDoNotDependOnTiling) {
  for (const std::string more : {"z_elem: 33", "z_elem: 5, nh_poly: 4"}) {
    const Blueprint blueprint = wave("h_elem: 2, rad: gray, " + more);
    const auto hashes = [&](const DeviceLimits& limits) {
      return hashes_after_steps<Sphere>(blueprint, 3, limits);
    };
    const auto expected = hashes(DeviceLimits::cpu());
    EXPECT_EQ(hashes(DeviceLimits::cuda()), expected) << more;
    EXPECT_EQ(hashes(cramped_limits()), expected) << more;
  }
}

// The table holds every 41st point of a CPU run. MELTEMI_RENEW=1 writes it again.
TEST(AtmosphereRegression, EveryBackEndGivesTheCpuStateAfterTwentySteps) {
  const std::string path = MELTEMI_TESTS_DIR "/models/atmosphere/wave_on_cpu.csv";
  const auto model = after_steps(wave("h_elem: 3"), 20);
  std::map<std::string, std::vector<double>> state;
  for (const std::string name : {"rhoa", "ta", "ua", "va", "wa"}) {
    const std::vector<double> all = snapshot(*model, name);
    state[name] = tabulate(all.size() / 41, [&](std::size_t k) { return all[41 * k]; });
  }
  if (std::getenv("MELTEMI_RENEW") != nullptr) write_table(path, state);
  for (const auto& [name, values] : state)
    EXPECT_LT(relative_error(values, Table(path)[name]), 1e-10) << name;
}

// The model's kernels are the heaviest there are: the most registers and the most scratch.
TEST(AtmosphereLarge, StepsAtAnyLevelCount) {
  for (const int levels : {2, 63, 64, 65, 70, 257, 1024, 1025, 4096}) {
    const Blueprint blueprint =
        wave("h_elem: 1, z_stretch: false, rad: gray, z_elem: " + std::to_string(levels));
    const Budget start = budget_of(after_steps(blueprint, 0));
    const auto model = after_steps(blueprint, 1);
    EXPECT_NEAR(budget_of(model).energy / start.energy, 1, 1e-13) << levels;
    EXPECT_THAT(largest(snapshot(*model, "va")), testing::AllOf(testing::Gt(1e-3), testing::Lt(5))) << levels;
  }
}

TEST(AtmosphereUnit, SinglePrecisionFollowsDouble) {
  Blueprint blueprint = wave("h_elem: 3");
  const auto exact = after_steps(blueprint, 20);
  blueprint.settings.domain.single_precision = true;
  const auto rounded = after_steps(blueprint, 20);
  for (const std::string name : {"ta", "rhoa", "ua"})
    EXPECT_LT(relative_error(snapshot(*rounded, name), snapshot(*exact, name)), 1e-4) << name;
}

TEST(AtmosphereUnit, ABlowUpIsFoundAndPlaced) {
  Blueprint blueprint = wave("h_elem: 3");
  EXPECT_FALSE(after_steps(blueprint, 1)->find_blow_up());
  blueprint.settings.dt = std::chrono::hours(24);
  EXPECT_THAT(after_steps(blueprint, 20)->find_blow_up().value_or(""),
              testing::ContainsRegex("density .* level .* latitude"));
}

TEST(AtmosphereUnit, ProbesReduceEveryVariable) {
  const Blueprint blueprint = wave(
      "h_elem: 1, rad: gray, dt_rad: 400secs, microphysics_model: 0M, tracers: [{name: smoke, peak: 1, "
      "depth: 9e3}]");
  const auto model = make_model(blueprint);
  for (const atmosphere::Output& output : blueprint.variables()) {
    const driver::Variable& variable = output.variable;
    const driver::impl::OutputLayout nodes{.native = true, .points = {}};
    const std::array probes{model->probe(variable.short_name, Reduction::average, nodes),
                            model->probe(variable.short_name, Reduction::minimum, nodes),
                            model->probe(variable.short_name, Reduction::maximum, nodes)};
    std::array<std::vector<double>, 2> samples;
    for (int k = 0; k < 2; ++k) {
      model->step({}, blueprint.settings.dt);
      samples[k] = snapshot(*model, variable.short_name);
      for (const auto& probe : probes) probe->sample(k);
    }
    const auto expected = [&](double (*reduce)(double, double)) {
      return tabulate(samples[0].size(), [&](std::size_t k) { return reduce(samples[0][k], samples[1][k]); });
    };
    EXPECT_LT(relative_error(probes[0]->send()({}), expected([](double a, double b) { return (a + b) / 2; })),
              1e-14)
        << variable.short_name;
    EXPECT_EQ(probes[1]->send()({}), expected([](double a, double b) { return std::min(a, b); }))
        << variable.short_name;
    EXPECT_EQ(probes[2]->send()({}), expected([](double a, double b) { return std::max(a, b); }))
        << variable.short_name;
  }
}

TEST(AtmosphereUnit, DiagnosticsObeyTheirDefinitions) {
  const Blueprint jets = wave("h_elem: 12, deep_atmosphere: false, perturb_initstate: false");
  const auto model = after_steps(jets, 0);
  const auto profile = profile_of(jets);
  const auto T = snapshot(*model, "ta"), p = snapshot(*model, "pfull"), z = snapshot(*model, "zg"),
             u = snapshot(*model, "ua");
  const auto expect = [&](const std::string& name, std::size_t count, const auto& formula) {
    EXPECT_LT(relative_error(snapshot(*model, name), tabulate(count, formula)), 1e-13) << name;
  };
  expect("rhoa", T.size(), [&](std::size_t k) { return p[k] / (287 * T[k]); });
  expect("thetaa", T.size(), [&](std::size_t k) { return T[k] * std::pow(1e5 / p[k], 2.0 / 7); });
  expect("ha", T.size(), [&](std::size_t k) { return 1004.5 * (T[k] - 273.16); });
  expect("msea", T.size(), [&](std::size_t k) { return 1004.5 * (T[k] - 273.16) + 9.81 * z[k]; });
  expect("ke", T.size(), [&](std::size_t k) { return u[k] * u[k] / 2; });
  expect("tas", T.size() / 10, [&](std::size_t k) { return T[k]; });

  // For a zonal wind, the vorticity is -d(u cos φ)/dφ / (a cos φ). It has a cusp on each pole.
  const auto grid = model->probe("rv", Reduction::snapshot, {.native = true, .points = {}})->grid();
  const auto degrees = tabulate(T.size() / 10, grid.coordinates.back().value_at);
  const std::vector<double> vorticity = snapshot(*model, "rv");
  const auto expected = tabulate(T.size(), [&](std::size_t k) {
    const double lat = degrees[k % degrees.size()] * std::numbers::pi / 180;
    const auto spin = [&](double at) { return profile(0, at, z[k]).eastward_wind * std::cos(at); };
    return std::abs(lat) > 1.4 ? vorticity[k]
                               : (spin(lat - 1e-5) - spin(lat + 1e-5)) / (2e-5 * 6.371e6 * std::cos(lat));
  });
  EXPECT_LT(relative_error(vorticity, expected), 0.01);
}

}  // namespace
}  // namespace meltemi::tests
