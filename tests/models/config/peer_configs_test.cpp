#include "read_job.hpp"

namespace meltemi::atmosphere::impl {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;
using test::refusal;
using testing::AllOf;
using testing::Contains;
using testing::HasSubstr;

class PeerConfigReference : public testing::Test {
 protected:
  void SetUp() override {
    const char* const given = std::getenv("MELTEMI_REFERENCE_DIR");
    if (given == nullptr || *given == '\0') GTEST_SKIP() << "MELTEMI_REFERENCE_DIR is not set.";
    configs = fs::path(given) / "peer-configs/config";
    if (!fs::exists(configs)) configs = fs::path(given) / "../peer-configs/config";
    ASSERT_TRUE(fs::exists(configs)) << given << " has no peer-configs folder in it or beside it.";
  }
  fs::path configs;
};

TEST_F(PeerConfigReference, TheGrayColumnOf2024RunsOnTodaysDefaultsWithoutSurfaceFluxes) {
  const auto [job, notices] = read_files({configs / "2024/single_column_radiative_equilibrium_gray.yml"});
  EXPECT_EQ(job.blueprint.settings.domain.geometry, Geometry::column);
  EXPECT_EQ(job.blueprint.settings.domain.stretching, Stretching::exponential);
  EXPECT_EQ(job.blueprint.numerics.stepper, Stepper::ars343);
  EXPECT_FALSE(is_on(job.blueprint, "the bulk surface flux"));
  EXPECT_EQ(job.run.timeline.last_step(), 654 * 8);
  EXPECT_THAT(notices, AllOf(Contains(HasSubstr("today's physics and defaults")),
                             Contains(HasSubstr("only together with vert_diff"))));
}

TEST_F(PeerConfigReference, TodaysGrayColumnAndBaroclinicWaveAreAccepted) {
  const Job column = read_files({configs / "common_configs/numerics_column_ze63.yml",
                                 configs / "model_configs/single_column_radiative_equilibrium_gray.yml"})
                         .job;
  EXPECT_EQ(column.blueprint.settings.domain.z_elem, 50);
  EXPECT_EQ(column.blueprint.config.duration("dt_rad"), 3h);
  const Job wave = read_files({configs / "common_configs/numerics_sphere_he6ze10.yml",
                               configs / "model_configs/baroclinic_wave.yml"})
                       .job;
  EXPECT_EQ(wave.run.diagnostics.size(), 14U);
  EXPECT_EQ(wave.run.folder.base, "output/numerics_sphere_he6ze10_baroclinic_wave");
}

TEST_F(PeerConfigReference, NoKeyOrParameterOfAnyConfigIsUnknown) {
  int count = 0;
  for (const auto& entry : fs::recursive_directory_iterator(configs)) {
    if (entry.path().extension() != ".yml") continue;
    ++count;
    EXPECT_THAT(refusal([&] { read_files({entry.path()}); }),
                testing::Not(testing::ContainsRegex("unknown (key|parameter)|expected|no such file")));
  }
  EXPECT_GT(count, 20);
}

}  // namespace
}  // namespace meltemi::atmosphere::impl
