#include <map>

#include "program.hpp"

namespace meltemi::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

// Checkpoints fall at 70 and 140 minutes: inside each period, and between the samples of the minimum.
std::string config(const std::string& model, const std::string& variables) {
  std::string yaml =
      "{dt: 10mins, t_end: 4hours, dt_save_state_to_disk: 70mins, " + model + ", diagnostics: [";
  for (const char* more : {"period: 1hours", "period: 2hours, reduction_time: average",
                           "period: 3hours, reduction_time: max, writer: h5",
                           "period: 6steps, reduction_time: min, compute_every: 4steps"}) {
    yaml += "{short_name: [" + variables + "], " + more + "}, ";
  }
  return yaml + "]}";
}

class RestartIntegration : public testing::Test, protected Program {
 protected:
  /// Each file's times and values, through the folders in turn.
  std::map<std::string, std::vector<double>> output(const Words& names) {
    std::map<std::string, std::vector<double>> all;
    for (const std::string& name : names) {
      for (const auto& entry : fs::directory_iterator(folder / name)) {
        const std::string file = entry.path().filename();
        if (!file.ends_with(".nc") || file.starts_with("day")) continue;
        const bool is_snapshot = file.find("_inst") != std::string::npos;
        for (const std::string& variable :
             {file.substr(0, file.find('_')), std::string(is_snapshot ? "time" : "time_bnds")}) {
          for (const double value : values(name + "/" + file, variable))
            all[file + " " + variable].push_back(value);
        }
      }
    }
    return all;
  }

  void expect_the_unbroken_run(const std::string& yaml) {
    SCOPED_TRACE(yaml);
    ASSERT_EQ(run("whole", yaml, {"dt_save_state_to_disk=Inf"}), 0) << complaint;
    ASSERT_EQ(run("first", yaml, {"t_end=70mins", "output_default_diagnostics=false"}), 0) << complaint;
    ASSERT_EQ(run("second", yaml, {"t_end=140mins", from("first/day0.4200.nc")}), 0) << complaint;
    ASSERT_EQ(run("third", yaml, {from("second/day0.8400.nc")}), 0) << complaint;
    EXPECT_THAT(printed, testing::Not(HasSubstr("checkpoint's")));
    EXPECT_EQ(summary("third", "steps"), "10");
    for (const char* entry : {"state_hash", "mass_drift", "energy_drift"})
      EXPECT_EQ(summary("third", entry), summary("whole", entry)) << entry;
    const auto whole = output({"whole"});
    auto pieces = output({"first", "second", "third"});
    EXPECT_GE(whole.size(), 16U);
    EXPECT_EQ(pieces.size(), whole.size());
    for (const auto& [name, numbers] : whole) EXPECT_TRUE(pieces[name] == numbers) << name;
  }

  [[nodiscard]] std::string from(const std::string& path) const {
    return "restart_file=" + (folder / path).string();
  }

  const std::string quiet = "output_default_diagnostics: false, ";
  const std::string mine = config(quiet + "model: mine", "q, count");
};

TEST_F(RestartIntegration, TheAtmosphereContinuesBitForBit) {
  for (const std::string grid :
       {"h_elem: 2", "h_elem: 2, nh_poly: 2, FLOAT_TYPE: Float64", "config: column, FLOAT_TYPE: Float64"}) {
    expect_the_unbroken_run(
        config(quiet + "rad: gray, dt_rad: 50mins, " + grid, "ta, wa, rlut, hfss, energya"));
  }
}

TEST_F(RestartIntegration, EachGridOptionContinuesBitForBit) {
  for (const std::string option :
       {"bubble: true, deep_atmosphere: false", "z_stretch: false, ode_algo: ARS222",
        "ode_algo: ForwardBackward, topography: DCMIP200, microphysics_model: 0M",
        "topography: DCMIP200, mesh_warp_type: Linear", "topography: DCMIP200, sleve_eta: 0.5",
        "config: box, x_elem: 2, y_elem: 1, x_max: 4e6, y_max: 2e6"}) {
    expect_the_unbroken_run(config(quiet + "rad: gray, dt_rad: 50mins, h_elem: 2, " + option, "ta, rlut"));
  }
}

TEST_F(RestartIntegration, ShallowWaterContinuesBitForBit) {
  const std::string model = quiet + "model: shallow_water, h_elem: 3, ";
  expect_the_unbroken_run(config(model + "tilt: 45", "h, rv, energy"));
  expect_the_unbroken_run(config(model + "initial_condition: Williamson5, FLOAT_TYPE: Float32", "eta, ua"));
}

TEST_F(RestartIntegration, AUsersModelContinuesBitForBit) {
  for (const std::string shape : {"box", "plane", "columns", "hill"})
    expect_the_unbroken_run(config(quiet + "model: mine, shape: " + shape, "q, count"));
}

TEST_F(RestartIntegration, TheNewestCheckpointIsDetectedInEachKindOfFolderAndNothingIsLost) {
  ASSERT_EQ(run("whole", mine), 0) << complaint;
  const std::string base = (folder / "runs").string();
  for (const Words& place : {Words{"--set", "output_dir=" + base}, Words{"--output-dir", base},
                             Words{"--output-dir", base, "--set", "output_dir_style=RemovePreexisting"}}) {
    fs::remove_all(base);
    for (const auto& [end, said] :
         {std::pair{"140mins", "starts afresh"}, {"150mins", "day0.8400.nc"}, {"4hours", "day0.9000.nc"}}) {
      Words arguments = {"run",   folder / "case.yml",        "--set", "detect_restart_file=true",
                         "--set", std::string("t_end=") + end};
      arguments.insert(arguments.end(), place.begin(), place.end());
      ASSERT_EQ(command(arguments), 0) << complaint;
      EXPECT_THAT(printed, HasSubstr(said));
    }
    const bool is_numbered = place.front() == "--set";
    EXPECT_EQ(summary(is_numbered ? "runs/output_active" : "runs", "state_hash"),
              summary("whole", "state_hash"));
    EXPECT_TRUE(output(is_numbered
                           ? Words{"runs/output_0000", "runs/output_0001", "runs/output_0002"}
                           : Words{"runs/earlier_0000", "runs/earlier_0001", "runs"}) == output({"whole"}));
  }
}

TEST_F(RestartIntegration, RecordsPastTheCheckpointAreSetAsideOnlyWhenAJobResumes) {
  const std::string yaml = config(quiet + "model: mine, shape: hill", "q");
  ASSERT_EQ(run("whole", yaml), 0) << complaint;
  ASSERT_EQ(run("job", yaml, {"t_end=130mins"}), 0) << complaint;
  // As if it had been killed in its last step.
  ASSERT_TRUE(fs::remove(folder / "job/day0.7800.nc") && fs::remove(folder / "job/summary.json"));
  ASSERT_EQ(run("branch", yaml, {from("job/day0.4200.nc")}), 0) << complaint;
  EXPECT_THAT(values("job/q_1h_inst.nc", "time"), ElementsAre(0, 3600, 7200));
  const std::string before = folder.read("job/q_1h_inst.nc");

  ASSERT_EQ(run("job", yaml, {"detect_restart_file=true"}), 0) << complaint;
  EXPECT_THAT(printed, HasSubstr("writes 3 records"));
  EXPECT_TRUE(output({"job/earlier_0000", "job"}) == output({"whole"}));
  EXPECT_TRUE(folder.read("job/earlier_0000/q_1h_inst.nc.superseded") == before);
}

TEST_F(RestartIntegration, APeriodThatEndsAfterTheRunIsKeptForALongerOne) {
  const std::string yaml = "{model: mine, t_end: 90mins, " + quiet +
                           "diagnostics: [{short_name: count, period: 1hours, reduction_time: average}]}";
  ASSERT_EQ(run("first", yaml, {"signal_at_step=8"}), 0) << complaint;
  ASSERT_EQ(run("second", yaml, {from("first/day0.4800.nc"), "t_end=2hours"}), 0) << complaint;
  EXPECT_THAT(values("second/count_1h_average.nc", "time_bnds"), ElementsAre(3600, 7200));
}

TEST_F(RestartIntegration, PressureLevelsHeightsAndFusedAveragesContinueBitForBit) {
  std::string yaml = config(quiet + "model: mine, shape: hill, fused: true, netcdf_output_at_levels: false",
                            "twice, thrice");
  yaml.insert(yaml.size() - 2,
              "{short_name: twice, period: 2hours, reduction_time: average, pressure_coordinates: true}");
  expect_the_unbroken_run(yaml);
}

TEST_F(RestartIntegration, AnotherStepKeepsThePeriodsAndIsNoted) {
  ASSERT_EQ(run("first", mine, {"t_start=20mins", "t_end=90mins"}), 0) << complaint;
  ASSERT_EQ(run("second", mine, {from("first/day0.5400.nc"), "dt=5mins", "output_default_diagnostics=true"}),
            0)
      << complaint;
  EXPECT_THAT(printed,
              AllOf(HasSubstr("dt was 10mins"), HasSubstr("first period starts now: q_1h_average.nc")));
  EXPECT_THAT(values("second/count_2h_average.nc", "time_bnds"), ElementsAre(1200, 8400));
  EXPECT_THAT(values("second/count_1h_inst.nc", "count"), ElementsAre(7 + 10, 7 + 22));
}

TEST_F(RestartIntegration, AStateThatHasBlownUpIsNotSaved) {
  // Single precision overflows in the twelfth step.
  EXPECT_EQ(run("out", mine, {"growth=1000", "check_nan_every=0"}), 3);
  EXPECT_THAT(complaint, HasSubstr("by step 14"));
  EXPECT_TRUE(folder.holds("out/day0.4200.nc"));
  EXPECT_FALSE(folder.holds("out/day0.8400.nc"));
}

TEST_F(RestartIntegration, DiffLeavesCheckpointsOut) {
  ASSERT_EQ(run("with", mine), 0) << complaint;
  ASSERT_EQ(run("without", mine, {"dt_save_state_to_disk=Inf"}), 0);
  EXPECT_EQ(command({"diff", folder / "with", folder / "without"}), 0) << printed;
}

TEST_F(RestartIntegration, ACheckpointThatDoesNotFitIsRefused) {
  ASSERT_EQ(run("first", mine), 0) << complaint;
  for (const auto& [change, words] : std::vector<std::pair<std::string, std::string>>{
           {"shape=plane", "is of another grid"},
           {"third_face=31", "height 2 of the grid faces is 30 m there, and 31 m in this run"},
           {"start_date=20110101", "the checkpoint has 2010-01-01"},
           {"t_end=1hours", "is before the checkpoint's time, 140mins"},
           {"model=shallow_water", "is of the model mine"},
           {from("first/absent.nc"), "no such file"},
           {from("first/q_1h_inst.nc"), "is not a Meltemi checkpoint"},
           {from("case.yml"), "cannot be read"}}) {
    EXPECT_EQ(run("second", mine, {from("first/day0.8400.nc"), change}), 2) << change;
    EXPECT_THAT(complaint, HasSubstr(words));
    EXPECT_FALSE(folder.holds("second"));
  }
  ASSERT_EQ(run("hill", mine, {"shape=hill"}), 0) << complaint;
  EXPECT_EQ(run("second", mine, {from("hill/day0.4200.nc"), "shape=hill", "summit=400"}), 2);
  EXPECT_THAT(complaint, HasSubstr("of the grid ground"));
  const std::string column = config(quiet + "config: column", "ta");
  ASSERT_EQ(run("column", column), 0) << complaint;
  EXPECT_EQ(run("second", column, {from("column/day0.4200.nc"), "rad=gray"}), 2);
  EXPECT_THAT(complaint, HasSubstr("lacks the held longwave up"));
  EXPECT_EQ(run("second", column, {from("column/day0.4200.nc"), "FLOAT_TYPE=Float64"}), 2);
  EXPECT_THAT(complaint, HasSubstr("the checkpoint has Float32"));
}

TEST_F(RestartIntegration, ADamagedCheckpointIsRefused) {
  ASSERT_EQ(run("first", mine), 0) << complaint;
  const std::string good = folder.read("first/day0.4200.nc");
  std::vector<std::string> damaged = {"", good.substr(0, good.size() / 2), good.substr(0, good.size() - 100)};
  for (std::size_t at = 0; at < good.size() - 32; at += good.size() / 100) {
    damaged.push_back(good);
    damaged.back()[at] ^= 0x10;
  }
  // A tool that rewrites the file drops the last line, and leaves the checksum of each variable.
  const std::string unsealed = good.substr(0, good.size() - 32);
  const std::array faces = {10.0, 30.0, 100.0};
  damaged.push_back(unsealed);
  damaged.back().at(
      good.find(std::string_view(reinterpret_cast<const char*>(faces.data()), sizeof(faces)))) ^= 1;
  for (std::size_t k = 0; k < damaged.size(); ++k) {
    folder.write("damaged.nc", damaged[k]);
    EXPECT_EQ(run("second", mine, {from("damaged.nc")}), 2) << k;
    EXPECT_THAT(complaint, AllOf(HasSubstr("damaged.nc: "), HasSubstr(" damaged"))) << k;
  }
  EXPECT_THAT(complaint, HasSubstr("the checksum of the grid faces is wrong"));
  EXPECT_FALSE(folder.holds("second"));
  folder.write("unsealed.nc", unsealed);
  EXPECT_EQ(run("second", mine, {from("unsealed.nc")}), 0) << complaint;
}

TEST_F(RestartIntegration, AFileOfFormat1StillContinues) {
  const std::string yaml = "{model: mine, shape: columns, dt_save_state_to_disk: 30mins}";
  ASSERT_EQ(run("whole", yaml), 0) << complaint;
  ASSERT_EQ(run("rest", yaml, {"restart_file=" MELTEMI_SOURCE_DIR "/tests/models/programs/format_1.nc"}), 0)
      << complaint;
  EXPECT_EQ(summary("rest", "steps"), "9");
  EXPECT_THAT(values("rest/q_1h_average.nc", "q"),
              testing::Pointwise(testing::DoubleNear(2e-5), values("whole/q_1h_average.nc", "q")));
}

}  // namespace
}  // namespace meltemi::test
