#include <cmath>
#include <fstream>

#include <meltemi/layouts/errors.hpp>
#include <meltemi/models/driver/simulation/simulation.hpp>

#include "program.hpp"

namespace meltemi::test {
namespace {

using driver::Simulation;
using testing::Contains;
using testing::HasSubstr;

const std::string planet =
    "{h_elem: 2, z_elem: 6, initial_condition: MoistBaroclinicWave, microphysics_model: 0M, rad: gray, "
    "dt_rad: 2hours, "
    "prognostic_surface: SlabOceanSST, dt: 30mins, t_end: 3hours, FLOAT_TYPE: Float64}";

Simulation atmosphere_of(const std::string& yaml) { return {atmosphere::definition(), {.yaml = yaml}}; }

std::uint64_t hash_of_run(const Program& program, const std::string& name) {
  return std::stoull(program.summary(name, "state_hash").substr(1), nullptr, 16);
}

TEST(SimulationUnit, HasTheBitsOfTheCommandLineAndSharesItsCheckpoints) {
  Program program;
  ASSERT_EQ(program.run("whole", planet, {"dt_save_state_to_disk=90mins"}), 0) << program.complaint;
  Simulation first = atmosphere_of(planet);
  Simulation second = atmosphere_of(planet);
  first.step(3);
  std::ofstream(program.folder / "half.nc.partial") << "What a killed save has left.";
  first.save(program.folder / "half.nc");
  EXPECT_FALSE(first.has_ended());
  first.run_until(3 * 3600);
  EXPECT_TRUE(first.has_ended());
  EXPECT_EQ(first.state_hash(), hash_of_run(program, "whole"));
  for (const auto& [name, drift] : first.drifts()) EXPECT_NEAR(drift, 0, 1e-14) << name;

  second.restore(program.folder / "whole/day0.5400.nc");
  EXPECT_EQ(second.time(), 5400);
  second.step(3);
  EXPECT_EQ(second.state_hash(), first.state_hash());
  EXPECT_THAT(second.notices(), testing::IsEmpty());
  ASSERT_EQ(program.run("rest", planet, {"restart_file=" + (program.folder / "half.nc").string()}), 0)
      << program.complaint;
  EXPECT_EQ(hash_of_run(program, "rest"), first.state_hash());

  // Back in time, and forward again.
  first.restore(program.folder / "half.nc");
  first.step(3);
  EXPECT_EQ(first.state_hash(), second.state_hash());
}

TEST(SimulationUnit, SettingAFieldChangesAllThatFollowsFromIt) {
  Simulation simulation =
      atmosphere_of("{h_elem: 2, z_elem: 6, FLOAT_TYPE: Float64, prognostic_surface: SlabOceanSST}");
  EXPECT_THAT(simulation.field_names(), testing::IsSupersetOf({"density", "energy", "ocean heat"}));
  const std::vector<double> T = simulation.diagnostic("ta"), ts = simulation.diagnostic("ts");
  const std::vector<double> rho = simulation.get("density");
  EXPECT_EQ(simulation.diagnostic("rhoa"), rho);
  std::vector<double> energy = simulation.get("energy");
  for (std::size_t k = 0; k < energy.size(); ++k) energy[k] += 2 * 717.5 * rho[k];
  simulation.set("energy", energy);
  simulation.set("ocean heat", std::vector(ts.size(), 3 * 40 * 1020 * 4184.0));
  for (std::size_t k = 0; k < T.size(); k += 37) EXPECT_NEAR(simulation.diagnostic("ta")[k], T[k] + 2, 1e-10);
  EXPECT_NEAR(simulation.diagnostic("ts")[5], ts[5] + 3, 1e-10);

  const auto at = simulation.coordinates("ta");
  EXPECT_EQ(at.at("z").size() * at.at("lat").size(), T.size());
  EXPECT_NEAR(ts[5], 271 + 29 * std::exp(-0.5 * std::pow(at.at("lat")[5] / 26, 2)), 1e-10);
}

TEST(SimulationUnit, RunsAnyModelAndSaysWhichKeysItLeavesOut) {
  Simulation simulation(shallow_water::definition(), {.yaml = "{h_elem: 2, output_dir: unused}"});
  simulation.step(2);
  EXPECT_EQ(simulation.time(), 2 * simulation.dt());
  EXPECT_THAT(simulation.notices(), Contains(HasSubstr("output_dir has no effect")));
  EXPECT_FALSE(std::filesystem::exists("unused"));
}

TEST(SimulationUnit, RefusesBadCallsAndThenIsAsItWas) {
  ScratchFolder folder;
  EXPECT_THAT(refusal([] { atmosphere_of("h_elems: 2"); }), HasSubstr("did you mean h_elem"));
  Simulation column = atmosphere_of("{config: column, rad: gray}");
  column.step(2);
  const std::uint64_t hash = column.state_hash();
  atmosphere_of("config: column").save(folder / "dark.nc");
  atmosphere_of("{config: column, rad: gray, FLOAT_TYPE: Float64}").save(folder / "double.nc");
  const std::string notes = folder.write("notes.txt", "mine");
  const std::pair<std::function<void()>, const char*> cases[] = {
      {[&] { static_cast<void>(column.get("ta")); }, "there are: density"},
      {[&] { static_cast<void>(column.diagnostic("pful")); }, "did you mean pfull"},
      {[&] { column.set("energy", std::vector(3, 1.0)); }, "takes 10 values, not 3"},
      {[&] { column.set("energy", std::vector<double>(10, NAN)); }, "not all finite"},
      {[&] { column.run_until(0); }, "cannot step back"},
      {[&] { column.restore(folder / "dark.nc"); }, "lacks the held longwave up"},
      {[&] { column.restore(folder / "double.nc"); }, "has FLOAT_TYPE: Float64"},
      {[&] { column.restore(folder / "absent.nc"); }, "no such file"},
      {[&] { column.save(notes); }, "is no whole checkpoint"}};
  for (const auto& [call, why] : cases) EXPECT_THAT(refusal(call), HasSubstr(why));
  EXPECT_EQ(column.state_hash(), hash);
  EXPECT_EQ(column.time(), 1200);
  EXPECT_EQ(folder.read("notes.txt"), "mine");

  column.save(folder / "dark.nc");
  column.set("density", std::vector(10, -1.0));
  EXPECT_THROW(column.run_until(3600), driver::BlowUp);
  EXPECT_THROW(column.save(folder / "dark.nc"), driver::BlowUp);
  column.restore(folder / "dark.nc");
  EXPECT_EQ(column.state_hash(), hash);
}

}  // namespace
}  // namespace meltemi::test
