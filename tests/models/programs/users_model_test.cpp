#include <cmath>

#include <meltemi/models/driver/commands/keys_page.hpp>
#include <meltemi/models/driver/text/text_file.hpp>

#include "program.hpp"

namespace meltemi::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

class UsersModelIntegration : public testing::Test, protected Program {
 protected:
  const std::string start = R"({model: mine, t_end: 0secs, diagnostics: [
      {short_name: q, period: 1hours}, {short_name: q, period: 1hours, writer: h5}]})";
};

TEST_F(UsersModelIntegration, ABoxIsWrittenOverZYAndX) {
  ASSERT_EQ(run("out", start, {"netcdf_interpolation_num_points=[5, 4, 3]"}), 0) << complaint;
  const std::string file = "out/q_1h_inst.nc";
  const auto x = values(file, "x"), y = values(file, "y"), z = values(file, "z"), q = values(file, "q");
  EXPECT_THAT(x, ElementsAre(0, 150, 300, 450, 600));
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
  EXPECT_EQ(values("out/q_1h_inst.nc", "q").size(), 7U * 5);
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
  EXPECT_THAT(values("out/q_1h_inst_native.nc", "x"), ElementsAre(0, 100, 200, 200, 300, 400, 400, 500, 600));
}

TEST_F(UsersModelIntegration, ColumnsAreWrittenSideBySide) {
  ASSERT_EQ(run("out", start, {"shape=columns", "netcdf_interpolation_num_points=[5, 4, 3]"}), 0)
      << complaint;
  EXPECT_THAT(values("out/q_1h_inst.nc", "q"),
              ElementsAre(5, 5, 5, 5, 5, 20, 20, 20, 20, 20, 65, 65, 65, 65, 65));
  EXPECT_THAT(printed, HasSubstr("netcdf_interpolation_num_points has no effect"));
}

TEST_F(UsersModelIntegration, WritesAveragesByDefaultAndIsProfiled) {
  ASSERT_EQ(command({"run", "--set", "model=mine", "--set", "check_conservation=true", "--profile",
                     "--output-dir", folder / "out"}),
            0)
      << complaint;
  EXPECT_THAT(values("out/count_1h_average.nc", "count"), ElementsAre(3, 9.5));
  EXPECT_THAT(printed, AllOf(HasSubstr("assign tracer"), HasSubstr("check_conservation has no effect")));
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
