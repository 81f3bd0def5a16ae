// The expected values come from netCDF4-python, cftime and numpy.interp.
#include "input_fixture.hpp"

namespace meltemi::driver::impl {
namespace {

class InputReference : public InputFixture {
 protected:
  bool finds(const std::filesystem::path& file, const std::string& variable) {
    source = {.file = file, .variable = variable};
    return std::filesystem::exists(file);
  }

  const std::filesystem::path ferret = "/usr/share/ferret-vis/data";
  const char* const no_ferret = "The package ferret-datasets is not installed.";
};

TEST_F(InputReference, Era5HasLongitudeFirstAndAxesWithoutUnits) {
  const char* const given = std::getenv("MELTEMI_REFERENCE_DIR");
  if (given == nullptr ||
      !finds(std::filesystem::path(given) / "data/earth/era5_tl31_19590102T00.nc", "temperature"))
    GTEST_SKIP() << "MELTEMI_REFERENCE_DIR has no ERA5 file.";
  const LonLatVariable variable = open({{23.7, 38}, {-2, -51.3}, {100, 88}});
  EXPECT_EQ(variable.level_kind(), LevelKind::pressure);
  ASSERT_EQ(variable.levels().size(), 37U);
  EXPECT_EQ(variable.levels()[15], 500e2);
  const std::vector<double> values = variable.read(0);
  EXPECT_NEAR(values[0], 284.4079647171974, 1e-9);
  EXPECT_NEAR(values[15 * 3 + 1], 250.91261834495987, 1e-9);
  EXPECT_NEAR(values[36 * 3 + 2], 255.8888833300591, 1e-9);
}

TEST_F(InputReference, CoadsIsAClimatologyOfTheYearZeroWithGaps) {
  if (!finds(ferret / "coads_climatology.cdf", "SST")) GTEST_SKIP() << no_ferret;
  source.start_date = "2010-01-01";
  expect_refusal("runs from 0000-01-16T06:00:00", [&] { return open().bracket(0); });
  source.cyclic = true;
  EXPECT_THAT(open().bracket(0), is_bracket(11, 0, 0.5111298110636934));
  EXPECT_THAT(open({{-140.3, 0.4}}).read(0), are_near({25.840373096466063}));
  EXPECT_THAT(open({{20.2, -40.5}, {-16.5, 20.4}}).read(6),
              are_near({14.643739938735962, 21.725139617919922}));
  expect_refused_place({90, 45}, "90 degrees east, 45 degrees north in record 1 of 12");
}

TEST_F(InputReference, LevitusEndsAtTheSeaFloor) {
  if (!finds(ferret / "levitus_climatology.cdf", "TEMP")) GTEST_SKIP() << no_ferret;
  const LonLatVariable north_sea = open({{3.2, 56.1}});
  EXPECT_EQ(north_sea.levels().front(), -5000);
  std::vector<double> expected(14, 6.6560005187988285);
  expected.insert(expected.end(), {6.793739891052247, 7.567380180358887, 8.76897975921631, 9.381479797363282,
                                   9.732719917297363, 9.889920387268067});
  EXPECT_THAT(north_sea.read(0), are_near(expected));
  EXPECT_NEAR(open({{-150.2, 30.3}}).read(0).front(), 1.5286002159118652, 1e-9);
}

TEST_F(InputReference, TheNavysWindsAreDated) {
  if (!finds(ferret / "monthly_navy_winds.cdf", "UWND")) GTEST_SKIP() << no_ferret;
  source.start_date = "1987-07-04";
  const LonLatVariable variable = open({{18.9, -47}});
  EXPECT_THAT(variable.bracket(0), is_bracket(65, 66, 0.51676933607118));
  EXPECT_THAT(variable.read(65), are_near({10.23069255065918}));
  expect_refusal("from 1982-01-16T20:00:00 to 1992-12-17T03:30:00", [&] { return variable.bracket(1e9); });
  source.cyclic = true;
  expect_refused_place({0, 0}, "more than its cycle");
}

TEST_F(InputReference, EtopoHasItsSeamInAfrica) {
  if (!finds(ferret / "etopo60.cdf", "ROSE")) GTEST_SKIP() << no_ferret;
  EXPECT_THAT(open({{88.2, 33.1}, {20, 0}, {0, -90}}).read(0),
              are_near({5267.842197265625, 373.3125, 2821.0747178819443}));
}

}  // namespace
}  // namespace meltemi::driver::impl
