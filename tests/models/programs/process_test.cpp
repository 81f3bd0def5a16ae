// Processes as a user would write them.
#include <cmath>
#include <numeric>

#include <meltemi/models/atmosphere/process.hpp>

#include "program.hpp"

namespace meltemi::test {
namespace {

using namespace atmosphere;
using driver::Simulation;
using testing::HasSubstr;
using Column = ColumnGrid<double>;

template <class Generic>
SetUp on_two_grids(const Generic& set_up) {
  return SetUp::of<Column, TerrainGrid<double>>(set_up);
}

driver::Definition with(const Process& process) {
  Extensions extensions;
  extensions.add_process(process);
  return definition(extensions);
}

Simulation run_of(const Process& process, const std::string& yaml) {
  return {with(process),
          {.yaml = "{FLOAT_TYPE: Float64, disable_surface_flux_tendency: true, " + yaml + "}"}};
}

const std::string hilly =
    "h_elem: 2, topography: Hughes2023, initial_condition: DryBaroclinicWave, dt: 10mins, z_stretch: false, ";

Process hail() {
  return {.name = "hail",
          .parameters = {{"hail_speed", 10, driver::rules::positive, "m s-1", "Of its fall"}},
          .species = {{.variable = {"hail", "Hail", "", "1"}, .falls = true}},
          .variables = {{{"hailfall", "Hail on the ground", "", "kg m-2"}}},
          .set_up = on_two_grids([](auto& setup) {
            assign(setup.state.tracers[setup.species("hail")], where(abs(height() - 18e3) < 2e3, 1e-3, 0));
            assign(setup.fall_speed("hail"), setup.parameter("hail_speed"));
            setup.output("hailfall", setup.fallen("hail"));
          })};
}

// A step of the implicit upwind scheme moves the centre of mass by just the speed times the step.
TEST(ProcessAnalytic, ASpeciesFallsAtItsSpeedAndStaysPositive) {
  Simulation column = run_of(
      hail(),
      "config: column, z_max: 20e3, z_elem: 400, z_stretch: false, dt: 100secs, keep_non_negative: false, "
      "ensemble_size: 2, ensemble: [{name: hail_speed, values: [10, 2]}]");
  column.step();
  const std::vector<double> amounts = column.get("tracer hail"), z = column.coordinates("hail").at("z");
  for (const auto& [first, speed] : {std::pair{0, 10}, {400, 2}}) {
    const auto member = std::span(amounts).subspan(first, 400);
    EXPECT_NEAR(std::inner_product(z.begin(), z.end(), member.begin(), 0.0) /
                    std::reduce(member.begin(), member.end()),
                18e3 - 100 * speed, 0.01);
    EXPECT_GT(std::ranges::min(member.first(350)), 0);
  }
}

TEST(ProcessConservation, WhatFallsOutOfADeepAtmosphereLiesOnTheGround) {
  for (const std::string scheme : {"ARS343", "ForwardBackward"}) {
    Simulation globe = run_of(hail(), hilly + "tracers: [{name: even, background: 1}], ode_algo: " + scheme);
    globe.step(20);
    EXPECT_NEAR(globe.drifts().at("hail"), 0, 1e-14) << scheme;
    EXPECT_GT(std::ranges::min(globe.diagnostic("hailfall")), 1) << scheme;
    EXPECT_LT(std::ranges::max(globe.diagnostic("hail")), 1e-8) << scheme;
    EXPECT_THAT(globe.diagnostic("even"), testing::Each(testing::DoubleNear(1, 1e-13))) << scheme;
  }
}

/// The wind and the tracers decay at this rate, and the air is heated by 1 W/kg.
Process implicit_decay(double rate) {
  return {.name = "decay",
          .roles = {Role::acts_implicitly},
          .set_up = on_two_grids([rate](auto& setup) {
            setup.implicit_step([rate](const auto& rates, const auto& air, double span) {
              assign(rates.u, rates.u - rate / (1 + span * rate) * air.y.u);
              assign(rates.tracers, rates.tracers - rate / (1 + span * rate) * air.y.tracers);
              assign(rates.energy, rates.energy + air.y.rho);
            });
          })};
}

TEST(ProcessAnalytic, AnImplicitStepIsAccurateWhenSlowAndStableWhenStiff) {
  for (const std::string more : {"", ", vert_diff: DecayWithHeightDiffusion, microphysics_model: 0M"}) {
    Simulation column = run_of(implicit_decay(1e-4),
                               "config: column, dt: 100secs, initial_condition: "
                               "ConstantBuoyancyFrequencyProfile, z_max: 1e4, z_stretch: false, "
                               "tracers: [{name: even, background: 1}]" +
                                   more);
    const double energy = column.diagnostic("energya").at(0), mass = column.diagnostic("massa").at(0);
    column.run_until(1e4);
    EXPECT_THAT(column.diagnostic("ua"), testing::Each(testing::DoubleNear(10 / std::numbers::e, 1e-5)))
        << more;
    const std::vector<double> tracer = column.get("tracer even");
    EXPECT_NEAR(1e3 * std::reduce(tracer.begin(), tracer.end()) / mass, 1 / std::numbers::e, 1e-7) << more;
    EXPECT_NEAR((column.diagnostic("energya").at(0) - energy) / mass, 1e4, 1e-6) << more;
  }
  for (const std::string scheme : {"ARS343", "ForwardBackward"}) {
    Simulation globe =
        run_of(implicit_decay(1), hilly + "tracers: [{name: even, background: 1}], ode_algo: " + scheme);
    globe.run_until(3000);
    EXPECT_THAT(globe.diagnostic("even"), testing::Each(testing::DoubleNear(0, 1e-9))) << scheme;
  }
}

/// Keeps the air under 280 K, and remembers what that has taken.
Process thermostat() {
  return {.name = "the thermostat",
          .when = {"thermostat", "true"},
          .switches = {driver::key("thermostat", "false", driver::rules::flag, "Cap the temperature")},
          .keys = {driver::key("warmest", "280", driver::rules::positive, "At this")},
          .fields = {held("heat removed", On::centers)},
          .variables = {{{"removed", "Heat removed", "", "J m-2"}, On::surface, Written::averaged}},
          .set_up = SetUp::of<Column>([](auto& setup) {
            const auto removed = setup.field(setup.grid.centers(), "heat removed");
            setup.after_step([=, warmest = setup.config.real("warmest")](const auto& air) {
              const auto excess = air.thermo.air.cv * air.y.rho * max(air.thermo.temperature - warmest, 0);
              assign(removed, removed + excess);
              assign(air.y.energy, air.y.energy - excess);
            });
            setup.output_surface("removed", [=](const auto& values, const auto& /*air*/) {
              assign(values, column_integral(removed));
            });
          })};
}

TEST(ProcessUnit, ActsAfterTheStepAndItsHeldFieldSurvivesARestart) {
  ScratchFolder folder;
  const std::string yaml = "config: column, thermostat: true";
  Simulation whole = run_of(thermostat(), yaml);
  const double energy = whole.diagnostic("energya").at(0);
  whole.step(3);
  whole.save(folder / "three.nc");
  whole.step(3);
  EXPECT_NEAR(std::ranges::max(whole.diagnostic("ta")), 280, 1e-10);
  EXPECT_NEAR(whole.diagnostic("removed").at(0) / (energy - whole.diagnostic("energya").at(0)), 1, 1e-12);
  Simulation rest = run_of(thermostat(), yaml + ", restart_file: " + (folder / "three.nc").string());
  rest.step(3);
  EXPECT_EQ(rest.diagnostic("removed"), whole.diagnostic("removed"));
}

TEST(ProcessUnit, TheCommandLineKnowsItsKeysAndVariables) {
  Program program;
  program.models = {with(thermostat())};
  ASSERT_EQ(program.command({"keys"}), 0);
  EXPECT_THAT(program.printed,
              testing::AllOf(HasSubstr("| `warmest` | `280` |"),
                             HasSubstr("| the thermostat | `thermostat: true` | `removed` |")));
  const std::string yaml =
      "{config: column, FLOAT_TYPE: Float64, t_end: 2hours, warmest: 270, check_conservation: true}";
  ASSERT_EQ(program.run("off", yaml), 0) << program.complaint;
  EXPECT_THAT(program.printed, HasSubstr("warmest has no effect: the thermostat is off"));
  ASSERT_EQ(program.run("on", yaml, {"thermostat=true"}), 0) << program.complaint;
  EXPECT_THAT(program.printed, HasSubstr("does not test energy"));
  EXPECT_GT(program.values("on/removed_1h_average.nc", "removed").at(0), 1e6);
}

TEST(ProcessUnit, TheTimeOfAContinuedRunIsThatOfItsCheckpoint) {
  ScratchFolder folder;
  double seen = 0;
  const Process clock{.name = "clock", .set_up = SetUp::of<Column>([&](auto& setup) {
                                         setup.update([&](const auto& air) { seen = air.time; });
                                       })};
  run_of(clock, "config: column, t_start: 1days").save(folder / "later.nc");
  run_of(clock, "config: column, restart_file: " + (folder / "later.nc").string()).step();
  EXPECT_EQ(seen, 86400 + 600);
}

TEST(ProcessUnit, MistakesAreNamed) {
  const auto doing = [](const std::function<void(atmosphere::Setup<Column>&)>& set_up) {
    return Process{.name = "mine", .set_up = SetUp::of<Column>(set_up)};
  };
  const std::pair<Process, const char*> cases[] = {
      {doing([](auto& setup) { setup.field(setup.grid.centers(), "x"); }),
       "List 'x' among the fields of 'mine'"},
      {doing([](auto& setup) { static_cast<void>(setup.parameter("C_H")); }), "among the parameters"},
      {doing([](auto& setup) { setup.output("x", setup.state.rho); }), "among the variables"},
      {doing([](auto& setup) { static_cast<void>(setup.fall_speed("x")); }), "no species 'x'"},
      {doing([](auto& setup) { setup.implicit_step({}); }), "Role::acts_implicitly"},
      {{.name = "mine"}, "runs on a ColumnGrid<double>"},
      {{.name = "mine", .when = {"absent", "true"}}, "List it among its switches"},
      {{.name = "mine", .keys = {driver::key("h_elem", "6", driver::rules::positive, "")}},
       "a key h_elem already"},
      {{.name = "mine", .parameters = {{"C_H", 1, driver::rules::positive, "1", ""}}},
       "with another default"},
      {{.name = "mine", .variables = {{{"ta", "", "", "1"}}}}, "a variable ta already"},
      {{.name = "mine", .variables = {{{"rlut", "", "", "1"}}}}, "a variable rlut already"}};
  for (const auto& each : cases)
    EXPECT_THAT(refusal([&] { run_of(each.first, "config: column, rad: gray"); }), HasSubstr(each.second));
}

}  // namespace
}  // namespace meltemi::test
