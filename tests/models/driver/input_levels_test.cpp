#include "input_fixture.hpp"

namespace meltemi::driver::impl {
namespace {

class InputLevelsUnit : public InputFixture {
 protected:
  /// `stored` are the axis's own values, from the bottom up.
  void expect_levels(const TestAxis& axis, LevelKind kind, const std::vector<double>& levels,
                     const std::vector<double>& stored) {
    const LonLatVariable variable = open_with(axis);
    EXPECT_EQ(variable.level_kind(), kind) << axis.name;
    EXPECT_THAT(variable.levels(), are_near(levels)) << axis.name;
    EXPECT_EQ(variable.read(0), stored) << axis.name;
  }
};

TEST_F(InputLevelsUnit, GivesMetresOrPascalsFromTheBottomUp) {
  using enum LevelKind;
  expect_levels({"z", {1, 2}, {{"units", "m"}}}, height, {1, 2}, {1, 2});
  expect_levels({"alt", {2, 1}, {{"units", "km"}}}, height, {1e3, 2e3}, {1, 2});
  expect_levels({"z_t", {50, 150}, {{"units", "centimeters"}, {"positive", "down"}}}, height, {-1.5, -0.5},
                {150, 50});
  expect_levels({"deptht", {0, 10}, {{"units", "METERS"}}}, height, {-10, 0}, {10, 0});
  expect_levels({"depth", {-5, -10}, {{"units", "m"}}}, height, {-10, -5}, {-10, -5});
  expect_levels({"plev", {9e4, 10}, {{"units", "Pa"}, {"positive", "down"}}}, pressure, {9e4, 10}, {9e4, 10});
  for (const char* units : {"hPa", "mb", "millibars"})
    expect_levels({"p", {10, 900}, {{"units", units}}}, pressure, {9e4, 1e3}, {900, 10});
  expect_levels({"level", {500, 850}}, pressure, {85e3, 5e4}, {850, 500});
  expect_levels({"plev", {5e4, 85e3}}, pressure, {85e3, 5e4}, {85e3, 5e4});
  expect_levels({"sigma", {0.995}}, none, {}, {0.995});
}

TEST_F(InputLevelsUnit, MissingLevelsTakeTheNearestValidOne) {
  write({{{"z", {0, 10, 11, 12, 13, 50, 60}, {{"units", "m"}}}, lat(), lon()}, [](const At& at) {
           const double z = at.at("z");
           return at.at("lon") == 90 || z == 10 || z == 50 ? z : std::nan("");
         }});
  EXPECT_THAT(open({{0, 0}}).read(0), are_near({10, 10, 10, 10, 10, 50, 50}));
  EXPECT_THAT(open({{1, 0}}).read(0), are_near({0, 10, 11, 12, 13, 50, 60}));
}

TEST_F(InputLevelsUnit, RefusesOtherLevelsByName) {
  expect_refused_axis({"lev", {500, 850}, {{"units", "hPa"}, {"long_name", "Hybrid level at midpoints"}}},
                      "hybrid levels in lev");
  expect_refused_axis({"sigma", {0.5, 1}}, "sigma levels");
  expect_refused_axis({"s", {1, 2}, {{"units", "m"}, {"formula_terms", "a: a b: b"}}},
                      "parametric levels in s");
  expect_refused_axis({"level", spaced(1, 137, 1)}, "level, which has no units");
  expect_refused_axis({"theta", {300, 350}, {{"units", "K"}}}, "theta, which has the units \"K\"");
  expect_refused_axis({.name = "k", .values = {1, 2}, .has_coordinate = false},
                      "no coordinate for the dimension k");
  expect_refused_axis({"z", {1, 3, 2}, {{"units", "m"}}}, "out of order");
  expect_refused_axis({"z", {1, std::nan("")}, {{"units", "m"}}}, "missing values of z");
  expect_refused_axis({"p", {0, 10}, {{"units", "hPa"}}}, "not positive");
  expect_refused_axis({"depth", {1, 2}, {{"units", "m"}, {"positive", "up"}}}, "says that up is positive");
  write({{{"member", {1, 2}}, {"z", {1, 2}, {{"units", "m"}}}, lat(), lon()}});
  expect_refused_place({0, 0}, "both member and z");
}

}  // namespace
}  // namespace meltemi::driver::impl
