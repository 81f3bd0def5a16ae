#include <meltemi/models/atmosphere/thermodynamics/subgrid.hpp>

#include "models/atmosphere/runs.hpp"

namespace meltemi::tests {
namespace {

using atmosphere::Constants;
using Water = atmosphere::Water<double>;

const std::string all_physics =
    "microphysics_model: 0M, rad: gray, vert_diff: VerticalDiffusion, prognostic_surface: SlabOceanSST, ";
const std::string moist_wave = "h_elem: 3, dt: 300secs, initial_condition: MoistBaroclinicWave, ";
const std::string tracers =
    "tracers: [{name: even, background: 0.3}, {name: patch, peak: 1, shape: cylinder, x: 20, y: 40, radius: "
    "4e6}], ";

Blueprint in_double(const std::string& yaml) { return blueprint_from("{" + yaml + "FLOAT_TYPE: Float64}"); }

TEST(WaterAnalytic, SaturationHasItsTabulatedPressures) {
  const Water water{Constants{}};
  const auto pressure = [&](double T, double liquid) { return water.saturation(T, 1.0, liquid) * 461.5 * T; };
  EXPECT_NEAR(pressure(273.16, 1), 611.657, 1e-9);
  EXPECT_NEAR(pressure(293.15, 1), 2339, 5);
  EXPECT_NEAR(pressure(253.15, 0), 103.2, 0.3);
}

TEST(WaterProperty, AdjustmentRecoversTheStateThatGaveTheEnergy) {
  const Water water{Constants{}};
  for (int kelvin = 205; kelvin < 310; kelvin += 5) {
    for (const double saturations : {0.5, 1.01, 1.05}) {
      const double T = kelvin;
      const double most = water.saturation(T, 0.8);
      const double q = saturations * most;
      const double cloud = std::max(q - most, 0.0);
      const double energy = (1 - q) * water.dry_energy(T) + (q - cloud) * water.vapor_energy(T) +
                            cloud * water.condensate_energy(T, water.liquid_fraction(T));
      const auto air = water.adjust(energy, 0.8, q);
      // Each of the two Newton steps squares the error, times half the growth of saturation per kelvin.
      const double first_error = 2.4e6 * cloud / 750;
      EXPECT_NEAR(air.temperature, T, std::max(0.01, std::pow(0.025, 3) * std::pow(first_error, 4)))
          << saturations;
      EXPECT_NEAR(air.condensate, cloud, 1e-3 * most) << T;
    }
  }
}

// Cold air holds next to no vapour, so the excess is linear in the water.
TEST(SubgridAnalytic, EachOrderKeepsTheMeanOfWaterThatAllCondenses) {
  const Water water{Constants{}};
  for (int points = 1; points <= 5; ++points) {
    const auto means =
        atmosphere::Subgrid<double>(points, 0.6).means(water, 160.0, 1.0, 0.01, {0.001, 0.0}, 1.0);
    EXPECT_NEAR(means.cover, 1, 1e-14) << points;
    EXPECT_NEAR(means.excess, 0.01 - water.saturation(160.0, 1.0), 1e-15) << points;
  }
}

TEST(MoistConservation, MassEnergyAndWaterChangeOnlyByTheirSources) {
  for (const std::string& yaml :
       {moist_wave + all_physics +
            "implicit_diffusion: true, topography: DCMIP200, apply_sem_quasimonotone_limiter: true, ",
        moist_wave + all_physics +
            "topography: Hughes2023, implicit_diffusion: false, viscous_sponge: true, implicit_microphysics: "
            "false, ode_algo: ARS222, ",
        moist_wave + all_physics + "update_cache_every: stage, max_newton_iters_ode: 3, ode_algo: ARS222, ",
        all_physics + "config: column, implicit_diffusion: true, sgs_distribution: mean, dt: 1hours, "}) {
    const auto start = after_steps(in_double(yaml), 0);
    const auto end = after_steps(in_double(yaml), 20);
    const double water = snapshot(*end, "watera").at(0);
    EXPECT_GT(std::abs(water - snapshot(*start, "watera").at(0)), 1e-4 * water) << yaml;
    for (int k = 0; k < 2; ++k) EXPECT_NEAR(end->budget().at(k) / start->budget().at(k), 1, 1e-14) << yaml;
    EXPECT_NEAR(end->budget().at(2), start->budget().at(2), 1e-14 * water) << yaml;
    EXPECT_NEAR(water + snapshot(*end, "watero").at(0), snapshot(*start, "watera").at(0), 1e-14 * water)
        << yaml;
  }
}

TEST(MoistConservation, TheOceanGainsTheEnergyThatTheAirLoses) {
  const Blueprint blueprint =
      in_double(moist_wave +
                "microphysics_model: 0M, prognostic_surface: SlabOceanSST, topography: "
                "DCMIP200, deep_atmosphere: false, ");
  const auto start = after_steps(blueprint, 0);
  const auto end = after_steps(blueprint, 20);
  const auto gain = [&](const char* name) {
    return snapshot(*end, name).at(0) - snapshot(*start, name).at(0);
  };
  EXPECT_NEAR(gain("energyo") / gain("energya"), -1, 1e-8);
}

TEST(MoistProperty, AirWithoutWaterMovesAsDryAirDoes) {
  const std::string common = "h_elem: 3, ";
  const auto dry = snapshot(*after_steps(wave(common), 10), "ta");
  const auto moist = snapshot(*after_steps(wave(common + "microphysics_model: 0M"), 10), "ta");
  for (std::size_t k = 0; k < dry.size(); ++k) ASSERT_NEAR(moist[k], dry[k], 1e-9);
}

TEST(MoistUnit, SinglePrecisionFollowsDouble) {
  const std::string yaml = moist_wave + all_physics + "implicit_diffusion: true, topography: Hughes2023, ";
  const auto exact = snapshot(*after_steps(in_double(yaml), 10), "hus");
  const auto single = snapshot(*after_steps(blueprint_from("{" + yaml + "}"), 10), "hus");
  for (std::size_t k = 0; k < exact.size(); ++k) ASSERT_NEAR(single[k], exact[k], 2e-6);
}

TEST(MoistLarge, StepsAtAnyLevelCount) {
  for (const int levels : {2, 63, 64, 65, 70, 257, 1025, 4096}) {
    const Blueprint blueprint =
        in_double(all_physics + tracers +
                  "h_elem: 1, dt: 100secs, initial_condition: MoistBaroclinicWave, z_stretch: false, "
                  "implicit_diffusion: true, apply_sem_quasimonotone_limiter: true, z_elem: " +
                  std::to_string(levels) + ", ");
    const auto model = after_steps(blueprint, 0);
    const double water = model->budget().at(2);
    model->step({}, blueprint.settings.dt);
    EXPECT_NEAR(model->budget().at(2) / water, 1, 1e-13) << levels;
    EXPECT_FALSE(model->find_blow_up()) << levels;
  }
}

TEST(TracerProperty, AUniformOneStaysUniformAndTheLimiterKeepsBounds) {
  const auto run = [](const std::string& more) {
    return after_steps(wave(tracers + "h_elem: 3, topography: Hughes2023, " + more), 20);
  };
  const auto plain = run("vert_diff: VerticalDiffusion, viscous_sponge: true, max_newton_iters_ode: 2");
  const auto limited = run("apply_sem_quasimonotone_limiter: true");
  for (const auto& model : {plain, limited}) {
    for (const double ratio : snapshot(*model, "even")) ASSERT_NEAR(ratio, 0.3, 1e-13);
  }
  const auto overshoot = [](Runnable& model) {
    const auto [least, most] = std::ranges::minmax(snapshot(model, "patch"));
    return std::max(-least, most - 1);
  };
  EXPECT_GT(overshoot(*plain), 0.02);
  EXPECT_LT(overshoot(*limited), 0.1 * overshoot(*plain));
}

// With a frozen uniform wind, a patch comes round a periodic plane unchanged.
TEST(TracerConvergence, APatchReturnsEverMoreExactly) {
  const auto error = [](int elements, bool non_negative) {
    Blueprint blueprint = in_double(
        "config: plane, x_max: 1e4, z_elem: 2, z_stretch: false, advection_test: true, hyperdiff: ~, dt: "
        "2secs, "
        "initial_condition: ConstantBuoyancyFrequencyProfile, disable_surface_flux_tendency: true, z_max: "
        "200, "
        "tracers: [{name: bell, peak: 1, x: 5000, radius: 3000}], x_elem: " +
        std::to_string(elements) + ", ");
    blueprint.numerics.non_negative = non_negative;
    auto change = snapshot(*after_steps(blueprint, 500), "bell");
    std::ranges::transform(change, snapshot(*after_steps(blueprint, 0), "bell"), change.begin(),
                           std::minus());
    return largest(change);
  };
  EXPECT_LT(error(4, false), 0.1);
  for (const bool non_negative : {false, true})
    EXPECT_LT(error(12, non_negative), error(4, non_negative) / 5);
}

TEST(EnsembleProperty, EachMemberHasTheBitsOfItsLoneRun) {
  for (const std::string precision : {"Float32", "Float64"}) {
    const std::string yaml =
        "{" + all_physics +
        "config: column, implicit_diffusion: true, dt: 1hours, z_elem: 21, FLOAT_TYPE: " + precision;
    constexpr int members = 37;
    const Blueprint together = blueprint_from(yaml +
                                              ", ensemble_size: 37, ensemble: [{name: latitude, from: "
                                              "-30, to: 60}, {name: C_E, from: 0.001, to: 0.02}, "
                                              "{name: precipitation_timescale, from: 500, to: 9e3}, "
                                              "{name: sea_surface_warming, from: 4, to: -2}]}");
    const auto ensemble = after_steps(together, 50);
    for (const int member : {0, 17, 36}) {
      Blueprint alone = blueprint_from(yaml + "}");
      for (const auto& entry : together.settings.parameters.entries)
        set_parameter(alone, entry.parameter.name, entry.of_member(member, members));
      const auto lone = after_steps(alone, 50);
      for (const char* name : {"ta", "hus", "ts", "pr", "rlut"}) {
        const auto all = snapshot(*ensemble, name);
        const auto one = snapshot(*lone, name);
        ASSERT_EQ(all.size(), members * one.size());
        for (std::size_t level = 0; level < one.size(); ++level)
          EXPECT_EQ(all[level * members + member], one[level]) << name;
      }
    }
    EXPECT_GT(snapshot(*ensemble, "ts").at(12) - snapshot(*ensemble, "ts").back(), 20);
  }
}

TEST(EnsembleProperty, EveryParameterOfAProcessActsAndCanVary) {
  const std::string column =
      "config: column, dt: 10mins, z_elem: 20, dz_bottom: 200, latitude: 20, initial_condition: Sounding, "
      "sounding_file: " MELTEMI_TESTS_DIR
      "/../configs/soundings/tropical.csv, microphysics_model: 0M, rad: gray, "
      "prognostic_surface: SlabOceanSST, rayleigh_sponge: true, ";
  const auto outcome = [](Blueprint blueprint, std::size_t member) {
    blueprint.settings.constants.triple_pressure /= 2;  // so that it rains
    const auto model = after_steps(blueprint, 6);
    std::vector<double> values;
    for (const char* name : {"ta", "ua", "hus", "ts"}) {
      const auto all = snapshot(*model, name);
      for (std::size_t k = member; k < all.size(); k += blueprint.settings.domain.members)
        values.push_back(all[k]);
    }
    return values;
  };
  for (const std::string& yaml :
       {column + "vert_diff: VerticalDiffusion, ", column + "vert_diff: DecayWithHeightDiffusion, "}) {
    const Blueprint plain = in_double(yaml);
    const std::vector<double> usual = outcome(plain, 0);
    for (const atmosphere::Process* process : plain.processes) {
      for (const auto& [name, value, rule, units, meaning] : process->parameters) {
        if (!plain.settings.parameters.entry(name).why_no_effect.empty()) continue;
        const double other = name == "surface_wind_minimum" ? 30 : 0.9 * value + 1e-4 * (value == 0 ? 1 : 0);
        Blueprint pair = in_double(yaml + "ensemble_size: 2, ");
        pair.settings.parameters.entry(name).varied = {value, other};
        Blueprint alone = plain;
        set_parameter(alone, name, other);
        EXPECT_EQ(outcome(pair, 0), usual) << name;
        EXPECT_EQ(outcome(pair, 1), outcome(alone, 0)) << name;
        EXPECT_NE(outcome(pair, 1), usual) << name;
      }
    }
  }
}

}  // namespace
}  // namespace meltemi::tests
