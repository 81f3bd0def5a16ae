#include <sstream>

#include <gmock/gmock.h>

#include <meltemi/models/driver/commands/command_line.hpp>

#include "fake_program.hpp"
#include "scratch_folder.hpp"

namespace meltemi::driver::impl {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;

class CommandLineIntegration : public testing::Test {
 protected:
  int meltemi(std::vector<std::string> arguments) {
    std::ostringstream out;
    std::ostringstream errors;
    const std::vector models = {test::fake_atmosphere()};
    test::FakeBackend backend;
    const int code = execute({"meltemi", models, backend}, std::move(arguments), {out, errors});
    printed = out.str();
    complaint = errors.str();
    return code;
  }
  int run_into(const std::string& name, const std::string& assignment = "device=auto") {
    return meltemi({"run", config, "--set", assignment, "--output-dir", folder / name});
  }

  test::ScratchFolder folder;
  std::string config = folder.write("case.yml", R"(
t_end: 4hours
FLOAT_TYPE: Float64
output_default_diagnostics: false
diagnostics:
  - {short_name: ta, period: 1hours, writer: h5}
  - {short_name: massa, period: 1hours, writer: dict}
)");
  std::string printed;
  std::string complaint;
};

TEST_F(CommandLineIntegration, FilesKeepTheirOrderAndSetWins) {
  const auto first = folder.write("a.yml", "h_elem: 1\nz_elem: 11\nnh_poly: 1\ndt: 1secs");
  const auto second = folder.write("b.yml", "h_elem: 2\nz_elem: 12\nnh_poly: 2");
  const auto third = folder.write("c.yml", "h_elem: 3\nz_elem: 13");
  ASSERT_EQ(meltemi({"check", "--set", "h_elem=4", first, "--config_file", second, third, "--set",
                     "netcdf_interpolation_num_points=[8, 4, 13]"}),
            0)
      << complaint;
  EXPECT_THAT(printed, AllOf(HasSubstr("h_elem: 4\n"), HasSubstr("z_elem: 13\n"), HasSubstr("nh_poly: 2\n"),
                             HasSubstr("dt: 1secs\n"), HasSubstr("[8, 4, 13]"),
                             HasSubstr("# Memory: about 8.0 MB"), HasSubstr("0.5 horizontal")));
  // 15 averages and 2 extremes, of 19,968 points in single precision.
  EXPECT_THAT(printed, HasSubstr("# Diagnostics: about 5.1 MB more"));
  const std::string merged = printed;
  ASSERT_EQ(meltemi({"check", folder.write("merged.yml", merged)}), 0) << complaint;
  EXPECT_THAT(printed, testing::StartsWith(merged.substr(0, merged.find('#'))));
}

TEST_F(CommandLineIntegration, TakesClimaAtmosOptions) {
  const auto place = folder.write("place.yml", "output_dir: " + (folder / "base").string());
  ASSERT_EQ(meltemi({"--config_file", config, "--config_file", place, "--job_id", "mine", "--profile"}), 0)
      << complaint;
  EXPECT_THAT(folder.read("base/output_active/mine.yml"), HasSubstr("job_id: mine"));
  EXPECT_THAT(printed,
              AllOf(HasSubstr("profiled from step 0"), HasSubstr("writer: h5 is written as NetCDF")));
}

TEST_F(CommandLineIntegration, TheSavedConfigFollowsACheckpointThatIsMovedAside) {
  ASSERT_EQ(run_into("out", "dt_save_state_to_disk=2hours"), 0) << complaint;
  ASSERT_EQ(run_into("out", "restart_file=" + (folder / "out/day0.7200.nc").string()), 0) << complaint;
  const auto moved = std::filesystem::canonical(folder / "out/earlier_0000/day0.7200.nc");
  EXPECT_THAT(folder.read("out/case.yml"), HasSubstr("\nrestart_file: \"" + moved.string() + "\"\n"));
}

TEST_F(CommandLineIntegration, BadInputExitsWith2AndWritesNothing) {
  EXPECT_EQ(run_into("out", "z_elme=3"), 2);
  EXPECT_THAT(complaint, HasSubstr("did you mean z_elem?"));
  EXPECT_EQ(meltemi({"run", config, "--job_id", "../up", "--output-dir", folder / "out"}), 2);
  EXPECT_FALSE(folder.holds("out"));
  EXPECT_EQ(meltemi({"chek"}), 2);
  EXPECT_THAT(complaint, HasSubstr("did you mean check?"));
  EXPECT_EQ(meltemi({"run"}), 2);
  EXPECT_EQ(meltemi({"run", config, "--fast"}), 2);
  EXPECT_EQ(meltemi({}), 2);
}

TEST_F(CommandLineIntegration, ABlowUpExitsWith3) {
  EXPECT_EQ(meltemi({"run", "--set", "dt=2days", "--output-dir", folder / "out"}), 3);
  EXPECT_THAT(complaint, HasSubstr("density is NaN"));
}

TEST_F(CommandLineIntegration, TheMachinesLimitsExitWith4AndTheTrueCause) {
  EXPECT_EQ(run_into("out", "device=CUDADevice"), 4);
  EXPECT_THAT(complaint, HasSubstr("built for Fake"));
  EXPECT_EQ(run_into("out", "h_elem=10000"), 4);
  EXPECT_THAT(complaint, HasSubstr("needs 38400.0 GB"));
  EXPECT_EQ(run_into("out", "h_elem=20"), 4);
  EXPECT_THAT(complaint, HasSubstr("100.0 MB are free"));
  EXPECT_EQ(run_into("case.yml/out"), 4);
  EXPECT_THAT(complaint, HasSubstr("Not a directory"));
}

TEST_F(CommandLineIntegration, TheMemoryOfDiagnosticsCountsTowardsARefusal) {
  // The model takes 98.3 MB of the 100 that are free, and a field 2.0 MB.
  const auto run_with = [&](const std::string& entry) {
    return meltemi({"run", config, "--set", "h_elem=16", "--set", "diagnostics=[{" + entry + "}]",
                    "--output-dir", folder / "out"});
  };
  EXPECT_EQ(run_with("short_name: ua, period: 1hours, reduction_time: average"), 4);
  EXPECT_THAT(complaint, HasSubstr("needs 103.2 MB"));
  EXPECT_FALSE(folder.holds("out"));
  EXPECT_EQ(run_with("short_name: ua, period: 1hours"), 0) << complaint;
  EXPECT_EQ(run_with("short_name: ps, period: 1hours, reduction_time: average"), 0) << complaint;
  // The run ends before this period does, and its checkpoint keeps the samples.
  EXPECT_EQ(run_with("short_name: ua, period: 1days, reduction_time: average"), 4);
}

TEST_F(CommandLineIntegration, DiffMeasuresEachFileAgainstTheTolerance) {
  ASSERT_EQ(run_into("a"), 0) << complaint;
  ASSERT_EQ(run_into("same"), 0);
  ASSERT_EQ(
      run_into("near", "toml=" + folder.write("g.toml", "[gravitational_acceleration]\nvalue = 9.8100981")),
      0);
  EXPECT_EQ(meltemi({"diff", folder / "a", folder / "same"}), 0);
  EXPECT_EQ(meltemi({"diff", folder / "a", folder / "near", "--rtol", "1e-6"}), 1);
  EXPECT_THAT(printed, AllOf(ContainsRegex("massa_1h_inst.txt +1.000e-05"),
                             ContainsRegex("ta_1h_inst_native.nc +9.79.e-06")));
  EXPECT_EQ(meltemi({"diff", folder / "a", folder / "near", "--rtol", "1e-4"}), 0);
}

TEST_F(CommandLineIntegration, DiffNeverPassesWhatItCannotCompare) {
  ASSERT_EQ(run_into("a"), 0) << complaint;
  for (const auto* change : {"t_end=2hours", "enable_diagnostics=false", "start_date=20110101"}) {
    ASSERT_EQ(run_into("b", change), 0);
    EXPECT_EQ(meltemi({"diff", folder / "a", folder / "b", "--rtol", "10"}), 1) << change;
  }
  ASSERT_EQ(
      run_into("infinite", "toml=" + folder.write("g.toml", "[gravitational_acceleration]\nvalue = 1e308")),
      0);
  EXPECT_EQ(meltemi({"diff", folder / "infinite", folder / "infinite"}), 1);
  folder.write("b/ta_1h_inst_native.nc", "damaged");
  EXPECT_EQ(meltemi({"diff", folder / "a", folder / "b"}), 2);
  EXPECT_EQ(meltemi({"diff", folder / "a", folder / "absent"}), 2);
  EXPECT_EQ(meltemi({"diff", folder / "", folder / ""}), 2);
}

TEST_F(CommandLineIntegration, AVariableMayHaveTheNameOfAnAxisOnlyIfItsFileLacksThatAxis) {
  const auto run_model_of = [&](const std::string& name) {
    const std::vector<Definition> models = {
        {.name = "mine", .variables = {{name, "", "", "1"}}, .make_float64 = [](const Config&) {
           auto model = std::make_shared<test::FakeModel>();
           model->given.single_precision = false;
           return model;
         }}};
    std::ostringstream messages;
    test::FakeBackend backend;
    const int code =
        execute({"mine", models, backend}, {"run", "--set", "t_end=2hours", "--output-dir", folder / name},
                {messages, messages});
    complaint = messages.str();
    return code;
  };
  EXPECT_EQ(run_model_of("lat"), 2);
  EXPECT_THAT(complaint, HasSubstr("the variable lat has the name of a coordinate"));
  EXPECT_FALSE(folder.holds("lat"));
  EXPECT_EQ(run_model_of("x"), 0) << complaint;
  EXPECT_TRUE(folder.holds("x/x_1h_average.nc"));
}

TEST_F(CommandLineIntegration, DescribesItself) {
  for (const auto& [argument, expected] : {std::pair{"--version", "meltemi "},
                                           {"--help", "Exit codes"},
                                           {"keys", "| `h_elem` |"},
                                           {"info", "a fake back end"}}) {
    EXPECT_EQ(meltemi({argument}), 0) << argument;
    EXPECT_THAT(printed, HasSubstr(expected));
  }
}

}  // namespace
}  // namespace meltemi::driver::impl
