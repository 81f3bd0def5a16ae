#include <cmath>
#include <numbers>
#include <numeric>
#include <thread>

#include <meltemi/models/driver/commands/keys_page.hpp>
#include <meltemi/models/driver/interface/runnable.hpp>
#include <meltemi/models/driver/text/text_file.hpp>

#include "program.hpp"

namespace meltemi::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr float missing = 1e20F;

/// A real model, whose records the writer collects late.
class SlowlyWritten final : public driver::impl::Runnable {
  using Probe = driver::impl::Probe;

  struct SlowProbe final : Probe {
    explicit SlowProbe(std::unique_ptr<Probe> given) : real(std::move(given)) {}
    [[nodiscard]] const driver::impl::OutputGrid& grid() const override { return real->grid(); }
    void sample(std::int64_t earlier, std::int64_t weight) override { real->sample(earlier, weight); }
    std::vector<driver::impl::Saved> partial() override { return real->partial(); }
    driver::impl::PendingRecord send() override {
      return [record = real->send()](std::vector<double> spare) {
        std::this_thread::sleep_for(std::chrono::milliseconds(3));
        return record(std::move(spare));
      };
    }
    std::unique_ptr<Probe> real;
  };

 public:
  explicit SlowlyWritten(std::shared_ptr<Runnable> real) : real_(std::move(real)) {}
  std::unique_ptr<Probe> probe(const std::string& name, driver::impl::Reduction reduction,
                               const driver::impl::OutputLayout& places) override {
    return std::make_unique<SlowProbe>(real_->probe(name, reduction, places));
  }
  std::unique_ptr<driver::impl::Probe> covariance(
      const std::array<std::string, 2>& short_names,
      const std::array<driver::impl::OutputLayout, 2>& places) override {
    return real_->covariance(short_names, places);
  }
  void sample(std::span<const driver::impl::Sample> samples) override {
    for (const auto& [probe, earlier, weight] : samples) probe->sample(earlier, weight);
  }
  [[nodiscard]] driver::impl::ModelFacts facts() const override { return real_->facts(); }
  [[nodiscard]] std::vector<double> ground() const override { return real_->ground(); }
  void step(driver::Duration time, driver::Duration dt) override { real_->step(time, dt); }
  void wait() override { real_->wait(); }
  std::vector<double> budget() override { return real_->budget(); }
  std::uint64_t state_hash() override { return real_->state_hash(); }
  std::optional<std::string> find_blow_up() override { return real_->find_blow_up(); }
  std::vector<driver::impl::Saved> saved() override { return real_->saved(); }
  void restored() override { real_->restored(); }
  void start_profile() override { real_->start_profile(); }
  std::string profile_report() override { return real_->profile_report(); }

 private:
  std::shared_ptr<Runnable> real_;
};

class UsersModelIntegration : public testing::Test, protected Program {
 protected:
  const std::string start = R"({model: mine, t_end: 0secs, diagnostics: [
      {short_name: q, period: 1hours}, {short_name: q, period: 1hours, writer: h5}]})";
};

TEST_F(UsersModelIntegration, ABoxIsWrittenOverZYAndX) {
  ASSERT_EQ(run("out", start, {"netcdf_interpolation_num_points=[5, 4, 3]"}), 0) << complaint;
  const std::string file = "out/q_1h_inst.nc";
  const auto x = values(file, "x"), y = values(file, "y"), z = values(file, "z"), q = values(file, "q");
  EXPECT_THAT(x, ElementsAre(0, 120, 240, 360, 480));
  EXPECT_THAT(values(file, "x_bnds"), ElementsAre(-60, 60, 60, 180, 180, 300, 300, 420, 420, 540));
  EXPECT_THAT((std::array{values(file, "y_bnds").front(), values(file, "y_bnds").back()}),
              ElementsAre(0, testing::DoubleEq(0.7)));
  EXPECT_THAT(z, ElementsAre(0, 10, 30, 100));
  EXPECT_DOUBLE_EQ(y.back(), 0.7);
  ASSERT_EQ(q.size(), 5U * 4 * 4);
  for (std::size_t k = 0; k < q.size(); ++k)
    EXPECT_NEAR(q[k], std::abs(x[k % 5] - 200) + 1000 * y[k / 5 % 4] + z[k / 20], 1e-3) << k;
  EXPECT_EQ(summary("out", "points"), std::to_string(6 * 9 * 3));
  EXPECT_EQ(summary("out", "mass_drift"), "null");
}

TEST_F(UsersModelIntegration, APlaneIsWrittenEvenlyOrOnItsNodes) {
  ASSERT_EQ(run("out", start, {"shape=plane"}), 0) << complaint;
  EXPECT_EQ(values("out/q_1h_inst.nc", "q").size(), 6U * 5);
  const std::string file = "out/q_1h_inst_native.nc";
  const auto x = values(file, "x"), y = values(file, "y"), q = values(file, "q");
  ASSERT_EQ(q.size(), 6U * 9);
  for (std::size_t k = 0; k < q.size(); ++k) EXPECT_NEAR(q[k], std::abs(x[k] - 200) + 1000 * y[k], 1e-3) << k;
}

TEST_F(UsersModelIntegration, ASliceOverTerrainIsWrittenOnItsLevelsAlongX) {
  ASSERT_EQ(run("out", start, {"shape=hill"}), 0) << complaint;
  const std::string file = "out/q_1h_inst.nc";
  const auto x = values(file, "x"), z = values(file, "z"), height = values(file, "q");
  EXPECT_THAT(x, ElementsAre(0, 100, 200, 300, 400, 500, 600));
  ASSERT_EQ(height.size(), 7U * 3);
  for (std::size_t k = 0; k < height.size(); ++k) {
    const double ground = std::max(0.0, 20 - 0.1 * std::abs(x[k % 7] - 200));
    EXPECT_NEAR(height[k], z[k / 7] + (1 - z[k / 7] / 100) * ground, 1e-4) << k;
  }
  EXPECT_EQ(values(file, "z_physical"), height);
  EXPECT_THAT(values("out/q_1h_inst_native.nc", "x"), ElementsAre(0, 100, 200, 200, 300, 400, 400, 500, 600));
}

TEST_F(UsersModelIntegration, ColumnsAreWrittenSideBySide) {
  ASSERT_EQ(run("out", start, {"shape=columns", "netcdf_interpolation_num_points=[5, 4, 3]"}), 0)
      << complaint;
  EXPECT_THAT(values("out/q_1h_inst.nc", "q"),
              ElementsAre(5, 5, 5, 5, 5, 20, 20, 20, 20, 20, 65, 65, 65, 65, 65));
  EXPECT_THAT(printed, HasSubstr("netcdf_interpolation_num_points has no effect"));
  EXPECT_THAT(values("out/q_1h_inst.nc", "member"), ElementsAre(0, 1, 2, 3, 4));
  EXPECT_THAT(values("out/q_1h_inst.nc", "lat"), ElementsAre(-60, -30, 0, 30, 60));
}

TEST_F(UsersModelIntegration, FixedHeightsAreTrueHeightsOverTerrain) {
  ASSERT_EQ(run("out", start,
                {"shape=hill", "netcdf_output_at_levels=false", "netcdf_interpolation_num_points=[7, 1, 9]",
                 "diagnostics=[{short_name: [q, twice], period: 1hours}, {short_name: q, period: 1hours, "
                 "writer: h5}]"}),
            0)
      << complaint;
  const auto z = values("out/q_1h_inst.nc", "z"), height = values("out/q_1h_inst.nc", "q");
  const auto in_kelvin = values("out/twice_1h_inst.nc", "twice");
  ASSERT_EQ(height.size(), 7U * 9);
  EXPECT_EQ(z.back(), 100);
  EXPECT_NEAR(std::exp(-z[4] / 7000), (std::exp(-z[0] / 7000) + std::exp(-z[8] / 7000)) / 2, 1e-12);
  for (std::size_t k = 0; k < height.size(); ++k) {
    const double ground = k % 7 == 2 ? 20 : (k % 7 == 1 || k % 7 == 3 ? 10 : 0);
    const bool exists = z[k / 7] >= ground;
    const double nearest = std::clamp(z[k / 7], 5 + 0.95 * ground, 65 + 0.35 * ground);
    EXPECT_NEAR(height[k], exists ? nearest : missing, 1e-4) << k;
    EXPECT_NEAR(in_kelvin[k], exists ? 2 * z[k / 7] : missing, 1e-3) << k;
  }
  EXPECT_EQ(values("out/q_1h_inst_native.nc", "z").size(), 3U);
}

TEST_F(UsersModelIntegration, EachSampleIsTakenToThePressureLevels) {
  const std::string yaml = R"({model: mine, shape: columns, t_end: 4hours, diagnostics: [
      {short_name: twice, period: 10mins, pressure_coordinates: true},
      {short_name: twice, period: 4hours, pressure_coordinates: true, reduction_time: min},
      {short_name: twice, period: 4hours, pressure_coordinates: true, reduction_time: max},
      {short_name: twice, period: 4hours, pressure_coordinates: true, reduction_time: average}], fused: true})";
  ASSERT_EQ(run("out", yaml), 0) << complaint;
  const auto p = values("out/twice_10m_inst_pressure.nc", "pressure_level");
  const auto all = values("out/twice_10m_inst_pressure.nc", "twice");
  const auto mean = values("out/twice_4h_average_pressure.nc", "twice");
  const auto least = values("out/twice_4h_min_pressure.nc", "twice");
  const auto most = values("out/twice_4h_max_pressure.nc", "twice");
  ASSERT_EQ(p.size(), 37U);
  EXPECT_THAT((std::array{p[0], p[16], p[17], p[27], p[36]}), ElementsAre(100, 25000, 30000, 77500, 100000));
  ASSERT_EQ(mean.size(), 37U * 5);
  int partly_missing = 0;
  for (std::size_t k = 0; k < mean.size(); ++k) {
    // The levels rise by 1 m a step, and some of them through the lid.
    const double z = 40 * std::log(1e5 / p[k / 5]);
    EXPECT_NEAR(all[k], z <= 100 ? 2 * z : missing, 1e-3) << k;
    std::vector<double> valid;
    for (int step = 1; step <= 24 && z + step <= 100; ++step) valid.push_back(all[step * mean.size() + k]);
    partly_missing += !valid.empty() && valid.size() < 24 ? 1 : 0;
    if (valid.empty()) valid = {missing};
    EXPECT_FLOAT_EQ(mean[k], std::accumulate(valid.begin(), valid.end(), 0.0) / std::ssize(valid)) << k;
    EXPECT_EQ(least[k], std::ranges::min(valid)) << k;
    EXPECT_EQ(most[k], std::ranges::max(valid)) << k;
  }
  EXPECT_GT(partly_missing, 0);
  EXPECT_EQ(command({"check", folder / "case.yml", "--set", "shape=plane"}), 2);
  EXPECT_THAT(complaint, HasSubstr("case.yml:2: pressure_coordinates: true: this model has no pressure"));
  EXPECT_EQ(run("out", yaml, {"shape=box"}), 2);
  EXPECT_THAT(complaint, HasSubstr("call pressure(...)"));
}

TEST_F(UsersModelIntegration, AveragesCanBeTakenInOneCallAndExtremesShareARefresh) {
  const std::string yaml = R"({model: mine, t_end: 1hours, output_default_diagnostics: false, diagnostics: [
      {short_name: [twice, thrice], period: 1hours, reduction_time: min},
      {short_name: [twice, thrice], period: 1hours, reduction_time: average},
      {short_name: [twice, thrice], period: 1hours, reduction_time: max},
      {short_name: twice, period: 30mins, reduction_time: average}, {short_name: calls, period: 1hours}]})";
  ASSERT_EQ(run("apart", yaml), 0) << complaint;
  ASSERT_EQ(run("fused", yaml, {"fused=true"}), 0) << complaint;
  EXPECT_THAT(values("apart/calls_1h_inst.nc", "calls"), ElementsAre(0, 5 * 2));
  EXPECT_THAT(values("fused/calls_1h_inst.nc", "calls"), ElementsAre(0, 5 * (2 + 2)));
  for (const std::string file :
       {"twice_1h_average.nc", "thrice_1h_average.nc", "twice_30m_average.nc", "thrice_1h_max.nc"}) {
    const std::string name = file.substr(0, file.find('_'));
    EXPECT_THAT(values("fused/" + file, name),
                testing::Pointwise(testing::DoubleNear(2e-3), values("apart/" + file, name)));
  }
}

TEST_F(UsersModelIntegration, ALongMeanInSinglePrecisionIsRightToItsLastBit) {
  const std::string yaml = R"({model: mine, shape: columns, dt: 1secs, t_end: 20000secs,
      output_default_diagnostics: false,
      diagnostics: [{short_name: warming, period: 20000secs, reduction_time: average, output_name: mean}]})";
  constexpr double last_bit = 0x1p-15;
  for (const auto& [fused, bits] : {std::pair{"fused=false", 0.5}, {"fused=true", 2.0}}) {
    ASSERT_EQ(run("out", yaml, {fused}), 0) << complaint;
    EXPECT_THAT(values("out/mean.nc", "warming"),
                testing::Each(testing::DoubleNear(300 + 1e-5 * 20001 / 2, bits * last_bit)));
  }
}

TEST_F(UsersModelIntegration, StandardNamesMakeAVectorOfTwoVariables) {
  ASSERT_EQ(run("out", R"({model: mine, shape: sphere, t_end: 1hours, diagnostics: [
      {short_name: [east, north], period: 1hours, reduction_time: max}, {short_name: north, period: 1hours},
      {short_name: east, period: 1hours, reduction_time: average}]})"),
            0)
      << complaint;
  const auto lon = values("out/east_1h_max.nc", "lon"), lat = values("out/east_1h_max.nc", "lat");
  const auto most = values("out/east_1h_max.nc", "east"), mean = values("out/east_1h_average.nc", "east");
  const auto north = values("out/north_1h_inst.nc", "north");
  ASSERT_EQ(most.size(), 48U * 24);
  constexpr double degree = std::numbers::pi / 180;
  for (std::size_t k = 0; k < most.size(); ++k) {
    const double east = -std::sin(lon[k % 48] * degree);
    EXPECT_NEAR(most[k], std::max(east, 6 * east), 0.04) << k;
    EXPECT_NEAR(mean[k], 3.5 * east, 0.03) << k;
    EXPECT_NEAR(north[most.size() + k], -6 * std::cos(lon[k % 48] * degree) * std::sin(lat[k / 48] * degree),
                0.04)
        << k;
  }
}

TEST_F(UsersModelIntegration, ADefaultSnapshotIsWrittenOnceAndARestoreIsAnnouncedOnce) {
  const std::string yaml = R"({model: mine, shape: columns, dt_save_state_to_disk: 1hours,
      diagnostics: [{short_name: [q, restored], period: 1hours}]})";
  ASSERT_EQ(run("first", yaml), 0) << complaint;
  EXPECT_THAT(values("first/thrice_inst.nc", "time"), ElementsAre(0));
  EXPECT_THAT(values("first/restored_1h_inst.nc", "restored"), ElementsAre(0, 0, 0));
  ASSERT_EQ(run("rest", yaml, {"restart_file=" + (folder / "first/day0.3600.nc").string()}), 0) << complaint;
  EXPECT_THAT(values("rest/restored_1h_inst.nc", "restored"),
              ElementsAre(values("first/q_1h_inst.nc", "q").at(29)));
}

TEST_F(UsersModelIntegration, WritesAveragesByDefaultAndIsProfiled) {
  ASSERT_EQ(command({"run", "--set", "model=mine", "--set", "check_conservation=true", "--profile",
                     "--output-dir", folder / "out"}),
            0)
      << complaint;
  EXPECT_THAT(values("out/count_1h_average.nc", "count"), ElementsAre(3.5, 9.5));
  EXPECT_THAT(printed, AllOf(HasSubstr("assign tracer"), HasSubstr("check_conservation has no effect")));
}

TEST_F(UsersModelIntegration, OverlappedOutputEqualsSynchronousOutputAlsoWithASlowWriter) {
  // The larger grid makes a GPU's copies outlast its steps.
  const std::string yaml = R"({model: mine, shape: hill, dt_save_state_to_disk: 5steps,
      netcdf_interpolation_num_points: [5000, 1, 3], diagnostics: [
      {short_name: [q, twice, thrice, count], period: 1steps}, {short_name: q, period: 1steps, writer: dict},
      {short_name: twice, period: 1steps, writer: h5}, {short_name: q, period: 2steps, reduction_time: average},
      {short_name: [twice, thrice], period: 2steps, pressure_coordinates: true}]})";
  ASSERT_EQ(run("synchronous", yaml, {"overlap_output=false"}), 0) << complaint;
  ASSERT_EQ(run("overlapped", yaml), 0) << complaint;
  models.back().make_float32 = [](const driver::Config& config) {
    return std::make_shared<SlowlyWritten>(users_model().make_float32(config));
  };
  ASSERT_EQ(run("slow", yaml), 0) << complaint;
  for (const char* name : {"overlapped", "slow"}) {
    EXPECT_EQ(command({"diff", folder / "synchronous", folder / name}), 0) << printed;
    EXPECT_THAT(printed, HasSubstr("0 of 12 files differ"));
  }
}

TEST_F(UsersModelIntegration, ABlowUpIsPlacedOnEachGrid) {
  for (const auto& [shape, place] : {std::pair{"box", " on level 0 at x = 0 m, y = 0 m"},
                                     {"plane", " at x = 0 m, y = 0 m"},
                                     {"hill", " on level 0 at x = 0 m\n"},
                                     {"columns", " on level 0 in column 0"}}) {
    EXPECT_EQ(run("out", "{model: mine, growth: 1e30}", {std::string("shape=") + shape}), 3);
    EXPECT_THAT(complaint, HasSubstr(std::string("the tracer is not finite") + place));
  }
}

TEST_F(UsersModelIntegration, HasOnlyItsOwnKeysAndPrecision) {
  EXPECT_EQ(run("out", "{model: mine, h_elem: 4, FLOAT_TYPE: Float64, grwth: 2}"), 2);
  EXPECT_THAT(complaint, AllOf(HasSubstr("h_elem: 4: unknown key"), HasSubstr("Float64: expected Float32"),
                               HasSubstr("did you mean growth?")));
  EXPECT_EQ(run("out", "model: shallow_waters"), 2);
  EXPECT_THAT(complaint,
              HasSubstr("case.yml:1: model: shallow_waters: expected atmosphere, shallow_water or mine"));
  ASSERT_EQ(command({"check", "--set", "model=Mine"}), 0) << complaint;
  EXPECT_THAT(printed,
              AllOf(HasSubstr("model: mine\n"), HasSubstr("t_end: 2hours\n"), HasSubstr("# Steps: 12\n")));
}

TEST_F(UsersModelIntegration, MistakesInADefinitionAreNamed) {
  driver::Definition& mine = models.back();
  const auto expect_refusal = [&](const std::string& words) {
    EXPECT_EQ(run("out", "model: mine"), 2);
    EXPECT_THAT(complaint, HasSubstr(words));
    EXPECT_FALSE(folder.holds("out"));
    mine = users_model();
  };
  mine.variables.push_back({"lost", "", "", ""});
  mine.default_set.reset();
  expect_refusal("call output(\"lost\", ...)");
  std::swap(mine.make_float32, mine.make_float64);
  expect_refusal("make_float64 of mine gives a state of the other precision");
  mine.keys.push_back(driver::key("size", "-1", driver::rules::positive, ""));
  expect_refusal("the model gives size the default -1");
  mine.keys.erase(mine.keys.begin());
  expect_refusal("lacks shape");
}

TEST(DocsUnit, TheKeysPageIsCurrent) {
  const std::vector models = {atmosphere::definition(), shallow_water::definition()};
  EXPECT_EQ(driver::impl::read_text_file(MELTEMI_SOURCE_DIR "/docs/keys.md"),
            driver::impl::keys_page("meltemi", models))
      << "Run: meltemi keys > docs/keys.md";
}

}  // namespace
}  // namespace meltemi::test
