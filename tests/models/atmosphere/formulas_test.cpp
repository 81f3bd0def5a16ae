// The formulas of the moist physics, against numbers that others have computed, and against their own laws.
#include <random>

#include <gtest/gtest.h>

#include <meltemi/models/atmosphere/physics/microphysics/subgrid_conversions.hpp>
#include <meltemi/models/atmosphere/physics/surface/ground_air.hpp>
#include <meltemi/models/atmosphere/physics/surface/similarity.hpp>

#include "support/reference.hpp"

namespace meltemi::tests {
namespace {

using namespace atmosphere;
using namespace atmosphere::impl;

template <class Real>
constexpr ConversionParameters<Real> usual{10, 10, 1000, 5e-4, 100, 1e-6, 0.8, 0.1, 1, 0.1};

template <class Real>
OneMoment<Real> one_moment() {
  return {Water<Real>(Constants{}), 9.81, 273.15};
}

struct ColumnsReference : ReferenceTest {
  ColumnsReference() : ReferenceTest("columns") {}
};

TEST_F(ColumnsReference, RatesAreThoseOfCloudMicrophysics) {
  using Rates = Transfers<double>;
  const std::map<std::string, double Rates::*> members{
      {"rain_collects_liquid", &Rates::rain_collects_liquid},
      {"snow_collects_liquid", &Rates::snow_collects_liquid},
      {"rain_collects_ice", &Rates::rain_collects_ice},
      {"rain_frozen_by_ice", &Rates::rain_frozen_by_ice},
      {"rain_to_snow_collisions", &Rates::snow_collects_rain},
      {"snow_melt", &Rates::snow_melt},
      {"vapour_to_snow", &Rates::vapor_to_snow},
      {"vapour_to_liquid", &Rates::vapor_to_liquid}};
  const Table table = this->table("microphysics_rates");
  int checked = 0;
  for (std::size_t row = 0; row < table["T_K"].size(); ++row) {
    const auto found = members.find(table.text("process")[row]);
    if (found == members.end()) continue;  // an option that is not built
    const auto at = [&](const char* column) { return table[column][row]; };
    const Rates rates = one_moment<double>().transfers<double>(
        usual<double>, at("rho_kg_m3"), at("T_K"), at("q_tot"),
        {at("q_cloud_liquid"), at("q_cloud_ice"), at("q_rain"), at("q_snow")}, 0);
    EXPECT_NEAR(rates.*found->second / at("rate_1_s"), 1, at("relative_tolerance")) << found->first;
    ++checked;
  }
  EXPECT_EQ(checked, 9);
}

TEST(OneMomentAnalytic, RainAndSnowFallAtTheirSpeeds) {
  EXPECT_NEAR((fall_speed<RainLaws, double>(raindrops(1.2 * 5e-4, 1.2, 9.81))), 5.4076, 1e-4);
  EXPECT_NEAR((fall_speed<SnowLaws, double>(snowflakes<double>(1.2 * 5e-4))), 0.8676, 1e-4);
}

TEST(OneMomentProperty, AnyStepKeepsAllPartsOfTheWaterNonNegative) {
  std::mt19937 random(1);
  const auto between = [&](float low, float high) {
    return std::uniform_real_distribution(low, high)(random);
  };
  const auto amount = [&] { return random() % 3 == 0 ? 0 : std::pow(10.F, between(-15, -2)); };
  for (int trial = 0; trial < 5000; ++trial) {
    const SubgridConversions<float> convert{one_moment<float>(), {3, 0.6}, std::pow(10.F, between(-1, 4)), 2};
    const float T = between(170, 315), rho = between(0.01, 1.4), liquid = amount(), ice = amount(),
                rain = amount(), snow = amount();
    const float q = std::min(between(0, 1.5) * convert.scheme.water.saturation(T, rho), 0.04F) + liquid +
                    ice + rain + snow;
    const auto next =
        convert(usual<float>, rho, T, q, {between(0, 0.2) * q, between(0, 2)}, liquid, ice, rain, snow);
    ASSERT_TRUE(next.liquid >= 0 && next.ice >= 0 && next.rain >= 0 && next.snow >= 0) << trial;
    ASSERT_LE(next.liquid + next.ice + next.rain + next.snow, q * 1.000001F) << trial;
  }
}

TEST(OneMomentAnalytic, ALongStepComesToSaturationWithoutPassingIt) {
  SubgridConversions<double> convert{one_moment<double>(), {1, 0}, 600, 3};
  convert.scheme.acts.rain_autoconversion = false;
  const Water<double>& water = convert.scheme.water;
  for (const auto& [humidity, cloud] : {std::pair{1.05, 0.0}, {0.98, 1e-3}}) {
    const double T = 295, vapor = humidity * water.saturation(T, 1.1);
    const double change =
        convert(usual<double>, 1.1, T, vapor + cloud, {}, cloud, 0.0, 0.0, 0.0).liquid - cloud;
    EXPECT_NEAR((vapor - change) / water.saturation(T + change * water.vaporization / 1004.5, 1.1), 1, 5e-4);
  }
}

template <class Real>
void expect_solved_fluxes(const Table& table) {
  const DryAir<Real> air{Constants{}};
  const Water<Real> water{Constants{}};
  ASSERT_GT(table["T_K"].size(), 20);
  for (std::size_t row = 0; row < table["T_K"].size(); ++row) {
    const auto at = [&](const char* column) { return Real(table[column][row]); };
    const AirSample<Real> above{at("rho_kg_m3"), at("T_K"), at("q_tot"), 0};
    AirSample<Real> below{0, at("T_surface_K"), at("q_surface"), 0};
    below.density =
        density_below(air, above.density, above.temperature * water.virtual_factor(above.vapor, Real(0)),
                      at("height_m"), below.temperature * water.virtual_factor(below.vapor, Real(0)));
    const auto speeds = Similarity<Real>({at("height_m"), at("z0m_m"), at("z0h_m"),
                                          std::hypot(at("u_m_s"), at("v_m_s")), 1, 0, 1000})
                            .for_contrast(buoyancy_contrast(air, water, above, below));
    const Real evaporation = below.density * speeds.heat * (below.vapor - above.vapor);
    const Real sensible = below.density * speeds.heat *
                              (air.cp * (below.temperature - above.temperature) - air.g * at("height_m")) +
                          evaporation * water.cp_vapor * (below.temperature - water.T0);
    const auto expect = [&](const char* column, double value, double slack = 0) {
      EXPECT_NEAR(value, at(column), std::max(1e-3 * std::abs(at(column)), slack))
          << column << " in row " << row;
    };
    expect("ustar_m_s", std::sqrt(speeds.momentum * speeds.wind));
    expect("drag_coefficient", speeds.momentum / speeds.wind);
    expect("heat_conductance_m_s", speeds.heat);
    expect("evaporation_kg_m2_s", evaporation);
    expect("latent_W_m2", water.vaporization * evaporation, 0.01);
    expect("sensible_W_m2", sensible, 0.01);
  }
}

TEST_F(ColumnsReference, FluxesAreThoseOfSurfaceFluxes) {
  expect_solved_fluxes<float>(table("surface_fluxes"));
  expect_solved_fluxes<double>(table("surface_fluxes"));
}

TEST(SimilarityProperty, AGivenFluxLeadsToTheSameLayerAsItsContrast) {
  for (const double roughness : {1e-5, 0.1, 1.0}) {
    for (const double wind : {0.0, 3.0, 15.0}) {
      for (const double buoyancy : {-0.3, -0.01, 1e-3}) {
        const Similarity<double> layer({15, roughness, roughness / 5, wind, 1, 1.2, 1000});
        const auto solved = layer.for_contrast(buoyancy), given = layer.for_flux(-solved.heat * buoyancy);
        EXPECT_NEAR(given.momentum / solved.momentum, 1, 2e-3) << roughness << " " << wind << " " << buoyancy;
        EXPECT_NEAR(given.wind / solved.wind, 1, 1e-3);
      }
    }
  }
}

TEST(SimilarityAnalytic, InCalmAirTheWindIsThatOfTheGusts) {
  const auto speeds = Similarity<double>({15, 1e-4, 1e-4, 0, 0.1, 1.2, 1000}).for_contrast(-0.1);
  EXPECT_NEAR(speeds.wind, 1.2 * std::cbrt(1000 * 0.1 * speeds.heat), 1e-4);
}

}  // namespace
}  // namespace meltemi::tests
