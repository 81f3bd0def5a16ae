#include <complex>
#include <numbers>

#include <meltemi/models/driver/job/job.hpp>

#include "program.hpp"
#include "support/reference.hpp"

namespace meltemi::test {
namespace {

using namespace driver::impl;
using testing::AllOf;
using testing::Gt;
using testing::HasSubstr;
using testing::Lt;

constexpr double degree = std::numbers::pi / 180;

/// A shallow-water model that has run to the end of its config.
class Water {
 public:
  explicit Water(const std::string& keys) {
    driver::impl::LayeredConfig layers({});
    layers.add_text("{" + keys + "}", "test");
    const std::vector models = {shallow_water::definition()};
    const Job job = read_job(models, layers);
    model_ = job.make_model();
    initial_ = model_->budget();
    const Timeline& timeline = job.run.timeline;
    for (std::int64_t step = 0; step < timeline.last_step(); ++step)
      model_->step(timeline.time_at(step), timeline.dt);
  }

  /// At the nodes, or at every `spacing` degrees.
  [[nodiscard]] std::vector<double> values(const std::string& name, int spacing = 0) const {
    OutputLayout places{.native = spacing == 0, .points = {}};
    if (spacing > 0) places.points = {360 / spacing, 180 / spacing + 1, 1};
    const auto probe = model_->probe(name, Reduction::snapshot, places);
    probe->sample(0);
    return probe->send()({});
  }
  double operator[](const std::string& name) const { return values(name).at(0); }
  [[nodiscard]] double largest(const std::string& name) const {
    const auto [least, most] = std::ranges::minmax(values(name));
    return std::max(-least, most);
  }
  [[nodiscard]] double mass_drift() const { return model_->budget()[0] / initial_[0] - 1; }
  [[nodiscard]] double energy_drift() const { return model_->budget()[1] / initial_[1] - 1; }

 private:
  std::shared_ptr<Runnable> model_;
  std::vector<double> initial_;
};

using ShallowWaterReference = tests::ReferenceTest;

TEST_F(ShallowWaterReference, Case2HasClimaCoresErrors) {
  const tests::Table rows = table("shallow_water_case2");
  std::map<std::string, std::vector<double>> norms;
  for (std::size_t row = 0; row < rows["he"].size(); ++row) {
    const auto cell = [&](const char* name) { return rows.text(name)[row]; };
    const Water water("t_end: 2days, h_elem: " + cell("he") +
                      ", nh_poly: " + std::to_string(rows["Nq"][row] - 1) + ", dt: " + cell("dt") +
                      "secs, tilt: " + cell("alpha") + ", hyperdiffusion_coefficient: " + cell("nu4"));
    for (const std::string norm : {"l1", "l2", "linf"}) norms[norm].push_back(water["error_" + norm]);
    // Both drifts are rounding alone, so only their size compares.
    EXPECT_NEAR(water.mass_drift(), rows["volume_drift"][row], 2e-14) << row;
  }
  EXPECT_LT(tests::relative_error(norms["l2"], rows["l2"]), 1e-10);
  EXPECT_LT(tests::relative_error(norms["linf"], rows["linf"]), 1e-10);
  // Without tilt, rounding adds up to 1.1e-14 to the reference's volume, which can move its l1 by as much.
  // That is twice the tolerance, so it is allowed for.
  const double tolerance = 1e-10 * std::ranges::max(rows["l1"]);
  for (std::size_t row = 0; row < norms["l1"].size(); ++row)
    EXPECT_NEAR(norms["l1"][row], rows["l1"][row], std::max(tolerance, rows["volume_drift"][row])) << row;
}

TEST(ShallowWaterConvergence, Case2FallsAtTheDegreePlusOne) {
  for (const int poly : {3, 5}) {
    const auto error = [&](int h_elem) {
      return Water("t_end: 6hours, tilt: 45, hyperdiffusion_coefficient: 0, dt: 120secs, nh_poly: " +
                   std::to_string(poly) + ", h_elem: " + std::to_string(h_elem))["error_l2"];
    };
    EXPECT_NEAR(std::log2(error(4) / error(8)), poly + 1, 0.5) << poly;
  }
}

TEST(ShallowWaterAnalytic, Case5HasTheVolumeOfItsFlowLessTheCone) {
  const Water start("initial_condition: Williamson5, h_elem: 24, t_end: 0secs");
  constexpr double a = 6.37122e6, radius = 20 * degree;
  const double mean_surface = 5960 - (a * 7.292e-5 * 20 + 200) / 9.80616 / 3;
  // The cone in longitude and latitude, weighted by the cosine of latitude to second order.
  const double cone =
      2000 * std::numbers::pi * radius * radius / 3 * std::cos(30 * degree) * (1 - 0.075 * radius * radius);
  EXPECT_NEAR(4 * std::numbers::pi * mean_surface - start["volume"] / (a * a), cone, 1e-3 * cone);
  const std::size_t summit = 12 * 36 + 9;  // 30° N, 90° W
  EXPECT_NEAR(start.values("eta", 10)[summit] - start.values("h", 10)[summit], 2000, 60);
}

TEST(ShallowWaterConservation, Case5KeepsItsMassAndLosesEnergyOnlyToDamping) {
  const std::string keys = "initial_condition: Williamson5, h_elem: 6, t_end: 1days";
  const Water damped(keys);
  const Water free(keys + ", hyperdiffusion_coefficient: 0");
  EXPECT_NEAR(damped.mass_drift(), 0, 1e-15);
  EXPECT_GT(damped.largest("va"), 5);
  EXPECT_LT(damped.energy_drift(), -10 * std::abs(free.energy_drift()));
  EXPECT_NEAR(free.energy_drift(), 0, 1e-7);
}

TEST(ShallowWaterAnalytic, Case6MovesEastALittleSlowerThanTheNondivergentWave) {
  const Water water("initial_condition: Williamson6, h_elem: 8, dt: 300secs, t_end: 3days");
  const std::vector<double> v = water.values("va", 5);
  std::complex<double> wave;
  for (int k = 0; k < 72; ++k) wave += v[27 * 72 + k] * std::polar(1.0, 4 * 5 * k * degree);  // 45° N
  // At the start v is -sin 4λ.
  const double speed = std::arg(wave * std::complex<double>(0, 1)) / 4 / (3 * 86400);
  EXPECT_THAT(speed / ((4 * 7 * 7.848e-6 - 2 * 7.292e-5) / 30), AllOf(Gt(0.88), Lt(1)));
  EXPECT_NEAR(water.mass_drift(), 0, 1e-15);
}

TEST(ShallowWaterAnalytic, TheJetIsTenKilometresDeepAndItsBumpAddsAThirdOfAMetre) {
  const auto mean_depth = [](const std::string& perturb) {
    return Water("initial_condition: GalewskyJet, h_elem: 24, t_end: 0secs, perturb_initstate: " +
                 perturb)["volume"] /
           (4 * std::numbers::pi * 6.37122e6 * 6.37122e6);
  };
  EXPECT_NEAR(mean_depth("false"), 10000, 1e-2);
  EXPECT_NEAR(mean_depth("true") - mean_depth("false"), 1.0 / 3, 1e-3);
}

TEST(ShallowWaterConvergence, TheUnperturbedJetIsInBalance) {
  const auto spurious_wind = [](int h_elem) {
    return Water(
               "initial_condition: GalewskyJet, perturb_initstate: false, hyperdiffusion_coefficient: 0, "
               "dt: 120secs, t_end: 2hours, h_elem: " +
               std::to_string(h_elem))
        .largest("va");
  };
  const double fine = spurious_wind(24);
  EXPECT_LT(fine, 0.3);
  EXPECT_GT(spurious_wind(12) / fine, 8);
}

TEST(ShallowWaterUnit, DiagnosticsOfSolidBodyRotationInBothPrecisions) {
  for (const std::string precision : {"Float32", "Float64"}) {
    const Water water("t_end: 6hours, FLOAT_TYPE: " + precision);
    const double spin = 2 * std::numbers::pi / (12 * 86400);
    EXPECT_NEAR(water.largest("ua"), spin * 6.37122e6, 0.05) << precision;
    EXPECT_NEAR(water.values("rv", 30)[4 * 12], spin, 0.01 * spin) << precision;  // 30° N
    EXPECT_LT(water["error_l2"], 2e-5) << precision;
  }
}

// An even count of elements puts a node on each pole.
TEST(ShallowWaterUnit, TiltedWindsAreRightOnThePolesAndTheDateLine) {
  constexpr double speed = 2 * std::numbers::pi * 6.37122e6 / (12 * 86400);
  constexpr double tilt = 60 * degree;
  for (const std::string elements : {"12", "13", "20, nh_poly: 2"}) {
    Program program;
    ASSERT_EQ(program.run("out",
                          "{model: shallow_water, t_end: 1hours, dt: 3mins, tilt: 60, "
                          "netcdf_interpolation_num_points: [180, 91, 1], "
                          "diagnostics: [{short_name: [ua, va], period: 1hours}], h_elem: " +
                              elements + "}"),
              0)
        << program.complaint;
    const auto u = program.values("out/ua_1h_inst.nc", "ua"), v = program.values("out/va_1h_inst.nc", "va");
    ASSERT_EQ(u.size(), 2U * 180 * 91);
    for (std::size_t k = 0; k < u.size(); ++k) {
      const std::size_t row = k / 180 % 91;
      const double lon = (2.0 * static_cast<double>(k % 180) - 180) * degree;
      const double lat = (2.0 * static_cast<double>(row) - 90) * degree;
      const double east = std::cos(lat) * std::cos(tilt) + std::cos(lon) * std::sin(lat) * std::sin(tilt);
      ASSERT_NEAR(u[k], speed * east, 0.003 * speed)
          << elements << " " << lon / degree << " " << lat / degree;
      ASSERT_NEAR(v[k], -speed * std::sin(lon) * std::sin(tilt), 0.003 * speed) << elements << " " << k;
    }
  }
}

TEST(ShallowWaterIntegration, SaysWhatItDoesNotCheckOrUse) {
  Program program;
  const std::string wave = "{model: shallow_water, initial_condition: Williamson6, h_elem: 4, t_end: 6hours}";
  ASSERT_EQ(program.run("out", wave, {"check_conservation=true", "tilt=45"}), 0) << program.complaint;
  EXPECT_THAT(program.printed, AllOf(HasSubstr("does not test energy"), HasSubstr("tilt has no effect")));
  EXPECT_LT(std::stod(program.summary("out", "energy_drift")), -1e-8);
  EXPECT_EQ(program.run("out", wave, {"diagnostics=[{short_name: error_l2, period: 1days}]"}), 2);
  EXPECT_EQ(program.run("out", "{model: shallow_water, rotation_rate: 1e-3}"), 2);
  EXPECT_THAT(program.complaint, HasSubstr("the depth of this case falls to -"));
}

TEST(ShallowWaterIntegration, EachShippedConfigStarts) {
  Program program;
  for (const std::string name : {"williamson2", "williamson5", "williamson6", "galewsky_jet"}) {
    EXPECT_EQ(program.command({"run", MELTEMI_SOURCE_DIR "/configs/" + name + ".yml", "--set", "t_end=1hours",
                               "--output-dir", program.folder / name}),
              0)
        << program.complaint;
    EXPECT_THAT(program.printed, testing::Not(HasSubstr("Note:")));
  }
}

}  // namespace
}  // namespace meltemi::test
