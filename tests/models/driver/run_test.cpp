#include <csignal>
#include <future>
#include <random>
#include <sstream>
#include <thread>

#include <gmock/gmock.h>
#include <sys/resource.h>

#include <meltemi/models/driver/checkpoints/checkpoint_file.hpp>
#include <meltemi/models/driver/netcdf/netcdf_file.hpp>
#include <meltemi/models/driver/output/series_file.hpp>
#include <meltemi/models/driver/run/run.hpp>

#include "fake_model.hpp"
#include "scratch_folder.hpp"

namespace meltemi::driver::impl {
namespace {

using namespace std::chrono_literals;
using test::refusal;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using Style = FolderChoice::Style;

int id_of(const NetcdfFile& file, const std::string& name) {
  const auto names = file.variable_names();
  return static_cast<int>(std::ranges::find(names, name) - names.begin());
}

class RunIntegration : public testing::Test {
 protected:
  RunIntegration() {
    settings.timeline = {parse_date("20100101"), 0h, 8h, 1h};
    settings.provenance = {"job", "dt: 1hours\n", "[g]\nvalue = 1\n"};
    settings.folder = {folder / "out", Style::keep};
    settings.variables = {{"ta", "Air temperature", "air_temperature", "K"},
                          {"ts", "Surface temperature", "surface_temperature", "K"},
                          {"massa", "Total mass", "", "kg"}};
  }
  Summary run() {
    Log log(messages);
    return impl::run(model, settings, log);
  }
  void run_with_little_space() {
    const rlimit limit{100'000, 100'000};
    setrlimit(RLIMIT_FSIZE, &limit);
    std::signal(SIGXFSZ, SIG_IGN);
    try {
      run();
    } catch (const MachineError& error) {
      std::fputs(error.what(), stderr);
      std::_Exit(4);
    }
  }
  void ask(const std::string& name, Reduction reduction, Writer writer = Writer::netcdf) {
    settings.diagnostics.push_back(
        {.short_name = name, .period = Period::every(4h), .reduction = reduction, .writer = writer});
  }
  std::vector<double> values(const std::string& file_name, const std::string& variable) {
    const NetcdfFile file(folder / ("out/" + file_name), NetcdfFile::Mode::read);
    const int id = id_of(file, variable);
    return file.read_records(id, 0, file.shape(id).front());
  }

  test::ScratchFolder folder;
  test::FakeModel model;
  RunSettings settings;
  std::ostringstream messages;
};

TEST_F(RunIntegration, WritesSnapshotsFromTheStartAsCfNetcdf) {
  ask("ta", Reduction::snapshot);
  run();
  EXPECT_THAT(values("ta_4h_inst.nc", "time"), ElementsAre(0, 14400, 28800));
  EXPECT_THAT(values("ta_4h_inst.nc", "lat"), ElementsAre(-90, 0, 90));
  EXPECT_EQ(values("ta_4h_inst.nc", "ta").at(24 + 5), 4 + 5);
  const NetcdfFile file(folder / "out/ta_4h_inst.nc", NetcdfFile::Mode::read);
  EXPECT_THAT(file.shape(id_of(file, "ta")), ElementsAre(3, 2, 3, 4));
  EXPECT_EQ(file.attribute(id_of(file, "ta"), "standard_name"), "air_temperature");
  EXPECT_EQ(file.attribute(id_of(file, "time"), "units"), "seconds since 2010-01-01T00:00:00");
  EXPECT_EQ(file.attribute(NetcdfFile::global, "meltemi_config"), "dt: 1hours\n");
  EXPECT_EQ(folder.read("out/job.yml"), "dt: 1hours\n");
}

TEST_F(RunIntegration, AReductionLeavesOutItsFirstInstant) {
  for (const auto reduction : {Reduction::average, Reduction::minimum, Reduction::maximum})
    ask("massa", reduction);
  run();
  EXPECT_THAT(values("massa_4h_average.nc", "massa"), ElementsAre(2.5, 6.5));
  EXPECT_THAT(values("massa_4h_min.nc", "massa"), ElementsAre(1, 5));
  EXPECT_THAT(values("massa_4h_max.nc", "massa"), ElementsAre(4, 8));
  EXPECT_THAT(values("massa_4h_average.nc", "time"), ElementsAre(0, 14400));
  EXPECT_THAT(values("massa_4h_average.nc", "time_bnds"), ElementsAre(0, 14400, 14400, 28800));
}

TEST_F(RunIntegration, SamplesOnlyAsOftenAsAsked) {
  ask("massa", Reduction::average);
  settings.diagnostics[0].sampling = Period::every(2h);
  run();
  EXPECT_THAT(values("massa_4h_average.nc", "massa"), ElementsAre(3, 7));
}

TEST_F(RunIntegration, ASampleStandsForTheTimeSinceTheLastAndOneEndsEachPeriod) {
  ask("massa", Reduction::average);
  settings.diagnostics[0].sampling = Period::every(3h);
  run();
  EXPECT_THAT(values("massa_4h_average.nc", "massa"), ElementsAre((3 * 3 + 4) / 4.0, (2 * 6 + 2 * 8) / 4.0));
}

TEST_F(RunIntegration, NativeAndTextOutputHaveFilesOfTheirOwn) {
  ask("ta", Reduction::snapshot, Writer::native_netcdf);
  ask("massa", Reduction::snapshot, Writer::text);
  settings.timeline.start = 4h;
  run();
  EXPECT_EQ(folder.read("out/massa_4h_inst.txt"), "14400 0\n28800 4\n");
  EXPECT_EQ(model.last_time, 7h);
  const NetcdfFile file(folder / "out/ta_4h_inst_native.nc", NetcdfFile::Mode::read);
  EXPECT_EQ(file.attribute(id_of(file, "ta"), "coordinates"), "lat lon");
}

TEST_F(RunIntegration, TheDefaultSetFollowsTheLengthOfTheRun) {
  settings.default_set =
      DefaultSet{.averages = {"massa", "ta"}, .extremes = {"ts"}, .sampled_hourly = {"massa"}};
  settings.folder.style = Style::replace;
  for (const auto& [length, label] :
       {std::pair{24h, "1h"}, {25h, "1d"}, {31 * 24h, "10d"}, {91 * 24h, "1M"}}) {
    model.steps = 0;
    settings.timeline.end = length;
    run();
    EXPECT_TRUE(folder.holds(std::string("out/ts_") + label + "_max.nc")) << label;
  }
  // The first February sample is at 06:00, or at 01:00 if hourly.
  EXPECT_EQ(values("ta_1M_average.nc", "ta").at(24), (31 * 24 + 6 + 59 * 24) / 2.0);
  EXPECT_EQ(values("massa_1M_average.nc", "massa").at(1), (31 * 24 + 1 + 59 * 24) / 2.0);
}

TEST_F(RunIntegration, AKilledRunLeavesReadableFiles) {
  ask("massa", Reduction::snapshot);
  settings.overlap_output = false;
  model.after_step = [&] {
    if (model.steps == 6) std::raise(SIGKILL);
  };
  EXPECT_EXIT(run(), testing::KilledBySignal(SIGKILL), "");
  EXPECT_THAT(values("massa_4h_inst.nc", "massa"), ElementsAre(0, 4));
}

TEST_F(RunIntegration, AFailedWriteIsReportedWithItsCause) {
  ask("ta", Reduction::snapshot);
  settings.timeline.end = 10000h;
  EXPECT_EXIT(run_with_little_space(), testing::ExitedWithCode(4), "ta_4h_inst.nc: .*File too large");
  const auto times = values("ta_4h_inst.nc", "time");
  ASSERT_GT(times.size(), 400U);
  EXPECT_EQ(values("ta_4h_inst.nc", "ta").back(), times.back() / 3600 + 23);
}

TEST_F(RunIntegration, AFailedCheckpointLeavesNoFileAndKeepsTheLastOne) {
  settings.checkpoints = Period::every(2h);
  model.after_step = [&] { model.state.resize(model.steps < 3 ? 1 : 100'000); };
  EXPECT_EXIT(run_with_little_space(), testing::ExitedWithCode(4), "day0.14400.nc.*File too large");
  EXPECT_EQ(Checkpoint(folder / "out/day0.7200.nc").header().steps, 2);
  EXPECT_FALSE(folder.holds("out/day0.14400.nc") || folder.holds("out/day0.14400.nc.partial"));
}

using CheckpointMutation = RunIntegration;

TEST_F(CheckpointMutation, ADamagedFileIsRefusedOrGivesTheSameNumbers) {
  settings.checkpoints = Period::every(8h);
  model.state = {1.5, -2, 3e100};
  run();
  const std::string good = folder.read("out/day0.28800.nc");
  std::mt19937 random(3);
  int refused = 0;
  for (int trial = 0; trial < 600; ++trial) {
    std::string bytes = good;
    for (int edit = 0; edit <= trial % 4; ++edit) {
      // The seal at the end guards the rest, so it gets more than its share.
      const std::size_t at = bytes.size() - 1 - random() % (random() % 3 == 0 ? 40 : bytes.size());
      const bool shifts = trial % 5 == 0;
      bytes.replace(at, shifts ? random() % 9 : 1, shifts ? random() % 9 : 1, static_cast<char>(random()));
    }
    if (trial % 7 == 0) bytes.resize(random() % bytes.size());
    std::vector<double> state(3);
    const std::string why = refusal([&] {
      const Checkpoint checkpoint(folder.write("damaged.nc", bytes));
      checkpoint.restore(Saved::numbers("state", state));
      EXPECT_EQ(checkpoint.header().time, 8h) << trial;
      EXPECT_EQ(state, model.state) << trial;
    });
    refused += why.empty() ? 0 : 1;
  }
  EXPECT_GT(refused, 450);
}

TEST_F(RunIntegration, ALargeRecordReadsBackWhole) {
  ask("ta", Reduction::snapshot);
  model.given.single_precision = true;
  settings.output_points = {1001, 701, 2};
  settings.timeline.end = 0h;
  run();
  std::vector<double> expected(std::size_t{1001} * 701 * 2);
  std::iota(expected.begin(), expected.end(), 0.0);
  EXPECT_TRUE(values("ta_4h_inst.nc", "ta") == expected);
}

TEST_F(RunIntegration, ABlowUpStopsTheRunWithin50Steps) {
  settings.timeline.end = 1000h;
  model.blows_up_at = 101;
  const Summary summary = run();
  EXPECT_EQ(summary.outcome, Outcome::blew_up);
  EXPECT_THAT(summary.failure, AllOf(HasSubstr("step 150"), HasSubstr("finite at step 100"),
                                     HasSubstr("density is NaN on level 3")));
  EXPECT_THAT(folder.read("out/summary.json"), HasSubstr(R"("outcome": "blew_up")"));
}

TEST_F(RunIntegration, AnEarlyBlowUpIsFoundInItsOwnStep) {
  model.blows_up_at = 3;
  EXPECT_THAT(run().failure, AllOf(HasSubstr("step 3 "), testing::Not(HasSubstr("spread"))));
}

TEST_F(RunIntegration, EachRequestStopsTheRunAtTheNextStepWithACheckpoint) {
  const auto exit_file = [&] {
    EXPECT_EQ(folder.read("out/graceful_exit.dat"), "0\n");
    folder.write("out/graceful_exit.dat", "1");
    std::this_thread::sleep_for(110ms);
  };
  const auto deadline = [&] { std::this_thread::sleep_until(*settings.deadline); };
  settings.timeline.end = 1000h;
  settings.log_progress = false;
  for (const auto& entry :
       std::vector<std::pair<std::string, std::function<void()>>>{{"SIGTERM", [] { std::raise(SIGTERM); }},
                                                                  {"SIGINT", [] { std::raise(SIGINT); }},
                                                                  {"SIGUSR1", [] { std::raise(SIGUSR1); }},
                                                                  {"graceful_exit.dat", exit_file}}) {
    model.steps = 0;
    model.after_step = [&] {
      if (model.steps == 72) entry.second();
    };
    EXPECT_EQ(run().outcome, Outcome::done);
    EXPECT_EQ(Checkpoint(folder / "out/day3.0.nc").header().steps, 72);
    EXPECT_THAT(folder.read("out/summary.json"),
                AllOf(HasSubstr(R"("outcome": "stopped")"), HasSubstr(entry.first)));
  }
  EXPECT_EXIT(std::raise(SIGTERM), testing::KilledBySignal(SIGTERM), "");

  settings.deadline = std::chrono::steady_clock::now() + 100ms;
  model.after_step = deadline;
  const Summary summary = run();
  EXPECT_EQ(summary.stopped_by, "wall_time_limit");
  EXPECT_LE(summary.steps, 1);
  EXPECT_TRUE(folder.holds(summary.steps == 0 ? "out/day0.0.nc" : "out/day0.3600.nc"));
}

TEST_F(RunIntegration, AStopDoesNotSaveAStateThatHasBlownUp) {
  settings.check_every = 0;
  model.blows_up_at = 2;
  model.after_step = [&] {
    if (model.steps == 3) std::raise(SIGTERM);
  };
  EXPECT_EQ(run().outcome, Outcome::blew_up);
  EXPECT_FALSE(folder.holds("out/day0.10800.nc"));
}

TEST_F(RunIntegration, TheModelStepsWhileARecordIsWritten) {
  ask("massa", Reduction::snapshot);
  std::promise<void> stepped;
  const std::shared_future<void> has_stepped = stepped.get_future();
  model.after_step = [&] {
    if (model.steps == 3) stepped.set_value();
  };
  model.before_arrival = [&] { EXPECT_EQ(has_stepped.wait_for(60s), std::future_status::ready); };
  run();
  EXPECT_THAT(values("massa_4h_inst.nc", "massa"), ElementsAre(0, 4, 8));
}

TEST_F(RunIntegration, ASnapshotOfYear100HasItsExactTime) {
  settings.timeline.start = 36525 * 24h + 1s;
  settings.timeline.end = settings.timeline.start + 2s;
  settings.timeline.dt = 100ms;
  model.given.single_precision = true;
  settings.diagnostics.push_back({.short_name = "massa", .period = Period::every(1s)});
  run();
  EXPECT_THAT(values("massa_1s_inst.nc", "time"), ElementsAre(3155760001, 3155760002, 3155760003));
  EXPECT_THAT(values("massa_1s_inst.nc", "massa"), ElementsAre(0, 10, 20));
}

TEST_F(RunIntegration, TheLastStateIsCheckedEvenWithChecksOff) {
  settings.check_every = 0;
  model.blows_up_at = 8;
  EXPECT_EQ(run().outcome, Outcome::blew_up);
}

TEST_F(RunIntegration, WaitsForTheDeviceRarely) {
  settings.timeline.end = 5000h;
  run();
  EXPECT_EQ(model.steps, 5000);
  EXPECT_LT(model.waits, 50 + 5000 / 50 + 20);
}

TEST_F(RunIntegration, ReportsDriftAndChecksItOnRequest) {
  model.leak = 1.0 / 1024;
  EXPECT_EQ(run().outcome, Outcome::done);
  EXPECT_THAT(folder.read("out/summary.json"),
              AllOf(HasSubstr(R"("steps": 8,)"), HasSubstr(R"("points": 24,)"),
                    HasSubstr(R"("mass_drift": -0.0078125,)"),
                    HasSubstr(R"("state_hash": "0000000000000008")"), HasSubstr(R"("backend": "Fake")")));
  settings.check_conservation = true;
  EXPECT_EQ(run().outcome, Outcome::check_failed);
  model.leak = 0;
  EXPECT_EQ(run().outcome, Outcome::done);
}

// Each step may round the same way. A leak of 0.01 W/m² from 1e9 J/m² is far more than that.
TEST_F(RunIntegration, TheConservationCheckAllowsForRoundingInEachStepAndForNoMore) {
  settings.check_conservation = true;
  settings.timeline.end = 2000 * settings.timeline.dt;
  model.leak = std::numeric_limits<double>::epsilon() / 2;
  EXPECT_EQ(run().outcome, Outcome::done);
  model.leak = 0.01 * seconds(settings.timeline.dt) / 1e9;
  EXPECT_EQ(run().outcome, Outcome::check_failed);
}

TEST_F(RunIntegration, ShowsTheTimeRemainingAndCopiesTheLog) {
  settings.log_to_file = true;
  model.after_step = [&] {
    if (model.steps == 1) std::this_thread::sleep_for(1050ms);
  };
  EXPECT_GT(run().ms_per_step(), 1000.0 / 8);
  EXPECT_THAT(messages.str(), testing::ContainsRegex("12.5%.*step 1/8.*0:00:[0-9]+ remaining"));
  EXPECT_EQ(folder.read("out/job.log"), messages.str());
}

TEST_F(RunIntegration, EachNumberedRunGetsTheNextFolder) {
  settings.folder.style = Style::numbered;
  run();
  folder.write("out/output_0007/notes", "");
  EXPECT_EQ(run().folder, folder / "out/output_0008");
  EXPECT_EQ(std::filesystem::read_symlink(folder / "out/output_active"), "output_0008");
  EXPECT_TRUE(folder.holds("out/output_0000/summary.json"));
}

TEST_F(RunIntegration, AnEarlierRunIsMovedAsideAndAUsersFilesStay) {
  folder.write("out/job.yml", "mine");
  ask("massa", Reduction::snapshot);
  run();
  run();
  EXPECT_THAT(values("earlier_0000/massa_4h_inst.nc", "massa"), ElementsAre(0, 4, 8));
  EXPECT_THAT(values("massa_4h_inst.nc", "massa"), ElementsAre(8, 12, 16));
  EXPECT_THAT(messages.str(), HasSubstr("Moved 6 files"));
  EXPECT_EQ(folder.read("out/job.yml"), "mine");
  EXPECT_EQ(folder.read("out/job_run.yml"), "dt: 1hours\n");
}

TEST_F(RunIntegration, ReplacingDeletesOnlyWhatMeltemiWrote) {
  settings.folder.style = Style::replace;
  ask("ta", Reduction::snapshot);
  run();
  folder.write("out/ts_4h_inst.nc", "mine");
  folder.write("outside", "mine");
  folder.write("out/.meltemi_files", folder.read("out/.meltemi_files") + "../outside\n");
  ask("ts", Reduction::snapshot);
  EXPECT_THAT(refusal([&] { run(); }), HasSubstr("ts_4h_inst.nc exists"));
  EXPECT_TRUE(folder.holds("out/ta_4h_inst.nc"));

  settings.diagnostics.clear();
  run();
  EXPECT_FALSE(folder.holds("out/ta_4h_inst.nc"));
  EXPECT_EQ(folder.read("out/ts_4h_inst.nc"), "mine");
  EXPECT_EQ(folder.read("outside"), "mine");
}

TEST(SeriesFileUnit, ARecordWhoseLastPieceNeverComesIsDropped) {
  const test::ScratchFolder folder;
  const OutputGrid grid{.dimensions = {{"node", 2}}, .coordinates = {}};
  const Variable variable{"ta", "Temperature", "", "K"};
  for (const auto& [name, writer] : {std::pair{"ta.nc", Writer::netcdf}, {"ta.txt", Writer::text}}) {
    const Diagnostic diagnostic{.short_name = "ta", .period = Period::every_steps(1), .writer = writer};
    const auto file = create_series_file(folder / name, {diagnostic, variable, grid, {}, {}, false});
    file->append(0s, 0s, 0, std::array{1.0, 2.0});
    file->append(1s, 1s, 0, std::array{3.0});
  }
  EXPECT_EQ(folder.read("ta.txt"), "0 1 2\n");
  EXPECT_THAT(NetcdfFile(folder / "ta.nc", NetcdfFile::Mode::read).shape(0), ElementsAre(1));
}

TEST_F(RunIntegration, TwoRunsCannotShareAFolder) {
  const OutputFolder other(settings.folder, {});
  EXPECT_THAT(refusal([&] { run(); }), HasSubstr("another run"));
}

}  // namespace
}  // namespace meltemi::driver::impl
