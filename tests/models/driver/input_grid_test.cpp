#include <thread>

#include "input_fixture.hpp"

namespace meltemi::driver::impl {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using InputGridUnit = InputFixture;

const double gap = std::nan("");

/// Smooth on the sphere, and without a symmetry that would hide a flipped or shifted axis.
double wave(double longitude, double latitude) {
  return std::cos(latitude * degree) * std::sin((longitude + 25) * degree) +
         0.6 * std::sin(latitude * degree);
}

double wave_at(const At& at) { return wave(at.at("lon"), at.at("lat")); }

double plane_at(const At& at) { return std::remainder(at.at("lon"), 360) + 1000 * at.at("lat"); }

const std::vector<Coordinates> scattered = {{-180, 3},    {-77.3, -31},   {-0.2, 62.5}, {0, -90},
                                            {20.1, 89.5}, {179.9, -88.7}, {359.5, 0.4}, {725, 90}};

TEST_F(InputGridUnit, ReadsEveryArrangementOfTheGrid) {
  std::vector<double> expected, uneven = spaced(-87, 87, 6);
  for (const auto& [x, y] : scattered) expected.push_back(wave(x, y));
  for (double& latitude : uneven) latitude += std::sin(2 * latitude * degree);
  for (const auto& longitudes :
       {spaced(0, 354, 6), spaced(-180, 180, 6), spaced(21, 375, 6), spaced(360, 0, -6)}) {
    for (const auto& latitudes : {uneven, spaced(90, -90, -6)}) {
      for (const auto& axes :
           {std::vector{lat(latitudes), lon(longitudes)}, {lon(longitudes), lat(latitudes)}}) {
        write({axes, wave_at});
        EXPECT_THAT(open(scattered).read(0), are_near(expected, 4e-3));
      }
    }
  }
  const LonLatVariable variable = open({});
  EXPECT_EQ(variable.units(), "Deg C");
  EXPECT_THAT(variable.read(0), IsEmpty());
}

TEST_F(InputGridUnit, ReadsDimensionsInAnyOrder) {
  std::vector<TestAxis> axes = {lat(spaced(0, 12, 2)),
                                lon(spaced(0, 10, 2)),
                                {"member", {7}},
                                {"time", {0, 1}, {{"units", "days since 2000-01-01"}}},
                                {"z", {3, 2, 1}, {{"units", "m"}}}};
  source.start_date = "2000-01-01";
  int count = 0;
  do {
    write({.axes = axes,
           .stored = [](const At& at) { return plane_at(at) + 1e5 * at.at("z") + 1e6 * at.at("time"); },
           .format = ++count % 7 == 0 ? NC_NETCDF4 : NC_CLOBBER});
    EXPECT_THAT(open({{1, 3}, {9.5, 11}}).read(1),
                are_near({1103001, 1111009.5, 1203001, 1211009.5, 1303001, 1311009.5}, 1e-6));
  } while (std::ranges::next_permutation(axes, {}, &TestAxis::name).found);
  EXPECT_EQ(count, 120);
}

TEST_F(InputGridUnit, BlendsToTheMeanOfTheLastRowAtAPole) {
  write({{lat({-60, 0, 60}), lon()},
         [](const At& at) { return at.at("lon") == 270 ? gap : at.at("lon") + at.at("lat"); }});
  EXPECT_THAT(open({{0, 90}, {77, 90}, {0, 75}, {180, -70}, {0, -90}}).read(0),
              are_near({150, 150, 105, 90, 30}));
  source.sampling = Sampling::nearest;
  EXPECT_THAT(open({{10, 90}, {170, -89}}).read(0), ElementsAre(60, 120));
}

TEST_F(InputGridUnit, APlaceHasTheSameBitsInAnyCompany) {
  for (const int format : {NC_CLOBBER, NC_NETCDF4}) {
    write({.axes = {lat(spaced(-85, 85, 10)), lon(spaced(1, 359, 2))}, .stored = wave_at, .format = format});
    const std::vector<double> together = open(scattered).read(0);
    for (std::size_t i = 0; i < scattered.size(); ++i)
      EXPECT_THAT(open({scattered[i]}).read(0), ElementsAre(together[i]));
  }
}

TEST_F(InputGridUnit, PlacesOnTheFilesGridGetItsValuesExactly) {
  write({{lat(spaced(-90, 90, 7.5)), lon(spaced(0, 352.5, 7.5))}, wave_at});
  EXPECT_THAT(open({{-7.5, 37.5}, {360, -90}, {22.5, 90}}).read(0),
              ElementsAre(wave(352.5, 37.5), wave(0, -90), wave(22.5, 90)));
}

TEST_F(InputGridUnit, ARegionalFileServesOnlyThePlacesInIt) {
  for (const auto& longitudes : {spaced(-10, 10, 5), {350, 355, 0, 5, 10}, {0, 5, 10, 350, 355}}) {
    write({{lat({30, 35, 40}), lon(longitudes)}, plane_at});
    EXPECT_THAT(open({{-10.00001, 30}, {358, 31}, {10, 40.00001}}).read(0), are_near({29990, 30998, 40010}));
    expect_refused_place({11, 35}, "does not cover 11 degrees east, 35 degrees north");
    expect_refused_place({-10.5, 35}, "does not cover 10.5 degrees west");
    expect_refused_place({0, 41}, "41 degrees north");
    expect_refused_place({0, -90}, "90 degrees south");
  }
  write({{lat({-60, -50, 50, 60}), lon()}});
  expect_refused_place({0, 0}, "with a gap");
  expect_refused_place({0, 65}, "latitudes from -60 to 60");
}

TEST_F(InputGridUnit, UnpacksAndLeavesOutMissingCorners) {
  write({.axes = {lat({0, 10}), lon({0, 10, 20, 30})},
         .stored =
             [](const At& at) {
               return at.at("lon") + at.at("lat") > 15 ? -99 : at.at("lon") + 2 * at.at("lat");
             },
         .numbers = {{"_FillValue", -99}, {"scale_factor", 0.5}, {"add_offset", 100}},
         .type = NC_SHORT});
  EXPECT_THAT(open({{5, 5}, {19, 9}}).read(0), are_near({105, 105}));
  expect_refused_place({25, 5},
                       "only missing values around 25 degrees east, 5 degrees north. Give where_missing");
  source.where_missing = -1;
  EXPECT_THAT(open({{25, 5}, {10, 10}, {0, 10}}).read(0), ElementsAre(-1, -1, 110));
  source.sampling = Sampling::nearest;
  EXPECT_THAT(open({{4, 4}, {6, 4}, {6, 9}, {25, 5}}).read(0), ElementsAre(100, 105, 110, -1));
}

TEST_F(InputGridUnit, RefusesWhatIsNotThere) {
  expect_refused_place({0, 0}, "is not there");
  folder.write("input.nc", "lon,lat,q\n");
  expect_refused_place({0, 0}, "cannot be read");
  write({{lat(), lon({7})}});
  expect_refused_place({7, 0}, "under 2 different values of lon");
  write({{lat(), lon()}});
  expect_refused_place({0, 100}, "in radians");
  expect_refused_place({gap, 0}, "in radians");
  expect_refusal("is too cold.", [&] { open().refuse("is too cold."); });
  source.variable = "Q";
  expect_refused_place({0, 0}, "no such variable on a longitude-latitude grid. Choose q");
}

TEST_F(InputGridUnit, RefusesAFileThatLacksItsLastValue) {
  source.start_date = "2000-01-01";
  source.cyclic = true;
  for (const int format : {NC_CLOBBER, NC_64BIT_OFFSET, NC_64BIT_DATA, NC_NETCDF4}) {
    for (const auto& [is_unlimited, has_coordinate] : {std::pair{false, true}, {true, true}, {true, false}}) {
      write({.axes = {{"month", spaced(1, 12, 1), {}, is_unlimited, has_coordinate},
                      lat({-60, 0, 60}),
                      lon({0, 120, 240})},
             .type = NC_SHORT,
             .format = format});
      EXPECT_THAT(open().read(11), ElementsAre(1));
      // The last two bytes may be padding.
      for (const auto size : {std::filesystem::file_size(source.file) - 3, std::uintmax_t{40}}) {
        std::filesystem::resize_file(source.file, size);
        expect_refused_place({0, 0}, "download it again");
      }
    }
  }
}

TEST_F(InputGridUnit, ReadsWhileAnotherThreadWrites) {
  write(
      {.axes = {lat(spaced(-85, 85, 10)), lon(spaced(0, 350, 10))}, .stored = wave_at, .format = NC_NETCDF4});
  const std::vector<double> expected = open(scattered).read(0);
  const std::jthread writer([&] {
    for (int round = 0; round < 100; ++round) {
      NetcdfFile file(folder / (std::to_string(round) + ".nc"), NetcdfFile::Mode::create);
      file.write(file.add_variable("q", {file.add_dimension("place", expected.size())}), expected);
      file.close();
    }
  });
  for (int round = 0; round < 100; ++round) EXPECT_EQ(open(scattered).read(0), expected);
}

}  // namespace
}  // namespace meltemi::driver::impl
