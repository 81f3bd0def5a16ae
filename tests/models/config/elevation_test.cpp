#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <numbers>
#include <vector>

#include <gmock/gmock.h>
#include <netcdf.h>

#include <meltemi/models/atmosphere/domain/elevation/map.hpp>

#include "../driver/scratch_folder.hpp"

namespace meltemi::atmosphere::impl {
namespace {

using std::numbers::pi;
using testing::AllOf;
using testing::HasSubstr;

constexpr double degree = pi / 180;

/// Smooth on the sphere, and without a symmetry that would hide a flipped or shifted axis.
double hills(double longitude, double latitude) {
  return 2000 + 900 * std::cos(latitude * degree) * std::sin((longitude + 25) * degree) +
         600 * std::sin(latitude * degree);
}

std::vector<double> spaced(double first, double last, double step) {
  std::vector<double> values(static_cast<std::size_t>(std::lround((last - first) / step)) + 1);
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = first + step * static_cast<double>(i);
  return values;
}

struct Variable {
  std::string name;
  std::map<std::string, std::string> texts;
  std::map<std::string, double> numbers = {};
  nc_type type = NC_FLOAT;
};

struct Contents {
  std::vector<double> longitudes = spaced(1, 359, 2), latitudes = spaced(-89, 89, 2);
  Variable longitude{"lon", {{"units", "degrees_east"}}}, latitude{"lat", {{"units", "degrees_north"}}};
  std::vector<Variable> fields{{"orog", {{"units", "m"}}}};
  std::function<double(double, double)> stored = hills;
  bool longitude_first = false;
  std::size_t times = 0;
  int format = NC_CLOBBER;
};

void ok(int status) { ASSERT_EQ(status, NC_NOERR) << nc_strerror(status); }

int define(int file, const Variable& variable, const std::vector<int>& dimensions) {
  int id = 0;
  ok(nc_def_var(file, variable.name.c_str(), variable.type, static_cast<int>(dimensions.size()),
                dimensions.data(), &id));
  for (const auto& [key, text] : variable.texts)
    ok(nc_put_att_text(file, id, key.c_str(), text.size(), text.data()));
  for (const auto& [key, number] : variable.numbers) {
    ok(nc_put_att_double(file, id, key.c_str(), key == "_FillValue" ? variable.type : NC_DOUBLE, 1, &number));
  }
  return id;
}

class ElevationUnit : public testing::Test {
 protected:
  void write(const Contents& contents) {
    const std::size_t columns = contents.longitudes.size(), rows = contents.latitudes.size();
    int file = 0, x = 0, y = 0, time = 0;
    ok(nc_create(path_.c_str(), contents.format, &file));
    ok(nc_def_dim(file, contents.longitude.name.c_str(), columns, &x));
    ok(nc_def_dim(file, contents.latitude.name.c_str(), rows, &y));
    auto dimensions = contents.longitude_first ? std::vector{x, y} : std::vector{y, x};
    if (contents.times > 0) {
      ok(nc_def_dim(file, "time", contents.times, &time));
      dimensions.insert(dimensions.begin(), time);
    }
    const int longitude = define(file, contents.longitude, {x}),
              latitude = define(file, contents.latitude, {y});
    std::vector<int> fields;
    for (const auto& field : contents.fields) fields.push_back(define(file, field, dimensions));
    if (contents.format == NC_NETCDF4) {
      const std::vector<std::size_t> chunk(dimensions.size(), 7);
      ok(nc_def_var_chunking(file, fields.front(), NC_CHUNKED, chunk.data()));
      ok(nc_def_var_deflate(file, fields.front(), 0, 1, 1));
    }
    ok(nc_enddef(file));

    std::vector<double> values(columns * rows * std::max<std::size_t>(contents.times, 1));
    for (std::size_t j = 0; j < rows; ++j) {
      for (std::size_t i = 0; i < columns; ++i) {
        values[contents.longitude_first ? i * rows + j : j * columns + i] =
            contents.stored(contents.longitudes[i], contents.latitudes[j]);
      }
    }
    ok(nc_put_var_double(file, longitude, contents.longitudes.data()));
    ok(nc_put_var_double(file, latitude, contents.latitudes.data()));
    for (const int field : fields) ok(nc_put_var_double(file, field, values.data()));
    ok(nc_close(file));
  }

  ElevationMap map_of(const Contents& contents) {
    write(contents);
    return ElevationMap(path_);
  }

  void expect_hills(const Contents& contents) {
    const ElevationMap map = map_of(contents);
    for (const double longitude : {-180.0, -77.3, -0.2, 0.0, 41.0, 179.9, 359.5}) {
      for (const double latitude : {-90.0, -88.7, -31.0, 0.4, 62.5, 90.0}) {
        for (const double half_width : {0.0, 4 * degree}) {
          EXPECT_NEAR(map.mean_around(longitude * degree, latitude * degree, half_width),
                      hills(longitude, latitude), 2.5)
              << longitude << " E, " << latitude << " N, within " << half_width;
        }
      }
    }
  }

  void expect_refusal(const std::string& words) {
    EXPECT_THAT(test::refusal([&] { return ElevationMap(path_); }),
                AllOf(HasSubstr(path_.string()), HasSubstr(words)));
  }

  void expect_refusal(const Contents& contents, const std::string& words) {
    write(contents);
    expect_refusal(words);
  }

  test::ScratchFolder folder_;
  std::filesystem::path path_ = folder_ / "ground.nc";
};

TEST_F(ElevationUnit, ReadsEveryArrangementOfTheGrid) {
  for (const auto& longitudes :
       {spaced(1, 359, 2), spaced(0, 360, 2), spaced(-180, 180, 2), spaced(180, -180, -2)}) {
    for (const auto& latitudes : {spaced(-89, 89, 2), spaced(90, -90, -2)}) {
      expect_hills({.longitudes = longitudes, .latitudes = latitudes});
      expect_hills({.longitudes = longitudes, .latitudes = latitudes, .longitude_first = true});
    }
  }
}

TEST_F(ElevationUnit, ReadsUnevenLatitudes) {
  Contents contents;
  for (double& latitude : contents.latitudes) latitude += 4 * std::sin(2 * latitude * degree);
  expect_hills(contents);
}

TEST_F(ElevationUnit, ReadsCompressedChunks) { expect_hills({.format = NC_NETCDF4}); }

TEST_F(ElevationUnit, FindsCoordinatesByUnitsStandardNameOrName) {
  expect_hills({.longitude = {"a", {{"units", "degree_E"}}}, .latitude = {"b", {{"units", "degree_N"}}}});
  expect_hills({.longitude = {"a", {{"standard_name", "longitude"}}},
                .latitude = {"b", {{"standard_name", "latitude"}}}});
  expect_hills({.longitude = {"x", {}}, .latitude = {"y", {}}, .fields = {{"z", {}}}});
}

TEST_F(ElevationUnit, ReadsPackedGeopotentialAtOneTime) {
  expect_hills(
      {.fields = {{"lsm", {{"units", "(0 - 1)"}}},
                  {"z", {{"units", "m**2 s**-2"}}, {{"scale_factor", 0.5}, {"add_offset", 2e4}}, NC_SHORT}},
       .stored = [](double x, double y) { return (9.80665 * hills(x, y) - 2e4) / 0.5; },
       .times = 1});
}

TEST_F(ElevationUnit, ReadsKilometresAndDepths) {
  expect_hills({.fields = {{"ground", {{"units", "km"}, {"positive", "down"}}}},
                .stored = [](double x, double y) { return -hills(x, y) / 1000; }});
}

TEST_F(ElevationUnit, SeaAndMissingValuesCountAsZeroBeforeAveraging) {
  for (const double west : {-4000.0, 9999.0, 1e20, std::nan("")}) {
    const ElevationMap map =
        map_of({.fields = {{"orog", {{"units", "m"}}, {{"_FillValue", 9999}, {"missing_value", 1e20}}}},
                .stored = [&](double x, double) { return x < 180 ? 1000 : west; }});
    EXPECT_NEAR(map.mean_around(0, 0.3, 0.2), 500, 1e-6) << west;
    EXPECT_NEAR(map.mean_around(0, 0.3, 0), 500, 1e-6) << west;
    EXPECT_NEAR(map.mean_around(-pi / 2, 0.3, 0.2), 0, 1e-6) << west;
  }
}

TEST_F(ElevationUnit, ReadsUnsignedValuesInSignedTypes) {
  expect_hills({.fields = {{"orog",
                            {{"units", "m"}, {"_Unsigned", "true"}},
                            {{"scale_factor", 0.0625}, {"valid_max", -2}},
                            NC_SHORT}},
                .stored = [](double x, double y) {
                  const double count = std::round(16 * hills(x, y));
                  return count < 32768 ? count : count - 65536;
                }});
}

TEST_F(ElevationUnit, ValuesOutsideTheValidRangeAreMissing) {
  const auto height_with = [&](const std::map<std::string, double>& numbers, nc_type type) {
    return map_of({.fields = {{"orog", {{"units", "m"}}, numbers, type}},
                   .stored = [](double x, double) { return x < 180 ? 1000 : 9999; }})
        .mean_around(0, 0.3, 0);
  };
  EXPECT_NEAR(height_with({{"valid_max", 9000}}, NC_FLOAT), 500, 1e-6);
  EXPECT_NEAR(height_with({{"valid_min", 1001}}, NC_INT), 4999.5, 1e-6);
  EXPECT_NEAR(height_with({{"valid_max", 9000}, {"scale_factor", 0.5}}, NC_SHORT), 250, 1e-6);
  // No short equals this bound, so it is one on the unpacked values.
  EXPECT_NEAR(height_with({{"valid_max", 5000.5}, {"scale_factor", 0.5}}, NC_SHORT), 2749.75, 1e-6);
}

TEST_F(ElevationUnit, AveragesOverADiscAtEveryLatitude) {
  // Over a disc, a harmonic of degree 1 averages to its central value times cos²(radius / 2).
  // The bands only approximate the disc: 5 m is 0.5% of the relief.
  const ElevationMap map = map_of({});
  for (const double latitude : {-90.0, -70.0, 0.0, 45.0, 80.0}) {
    const double expected = 2000 + (hills(50, latitude) - 2000) * std::pow(std::cos(0.25), 2);
    EXPECT_NEAR(map.mean_around(50 * degree, latitude * degree, 0.5), expected, 5) << latitude;
  }
  EXPECT_NEAR(map.mean_around(1, 0.2, pi), 2000, 1e-3);
}

TEST_F(ElevationUnit, InterpolatesACoarseFileBilinearly) {
  const ElevationMap map =
      map_of({.stored = [](double x, double y) { return x == 11 && y == 21 ? 800 : 0; }});
  EXPECT_NEAR(map.mean_around(11.5 * degree, 20 * degree, 0.5 * degree), 800 * 0.75 * 0.5, 1e-9);
}

TEST_F(ElevationUnit, MergesVeryFineCellsByArea) {
  const auto spikes = [](double x, double) { return std::lround(x * 60) % 3 == 0 ? 900 : 0; };
  const ElevationMap map =
      map_of({.longitudes = spaced(-180, 180, 1.0 / 60), .latitudes = spaced(-90, 90, 30), .stored = spikes});
  EXPECT_NEAR(map.mean_around(0.7, 0.1, 0), 300, 1);
  EXPECT_NEAR(map.mean_around(pi, 0.1, 0.4), 300, 0.1);
}

TEST_F(ElevationUnit, RoughGroundHasNoSeamAndOneHeightAtEachPole) {
  const auto rough = [](double x, double y) { return 1000 + 1000 * std::sin(x * x + 7 * y); };
  for (const auto& latitudes : {spaced(-89, 89, 2), spaced(-90, 90, 2)}) {
    const ElevationMap map =
        map_of({.longitudes = spaced(-179, 179, 2), .latitudes = latitudes, .stored = rough});
    for (const double half_width : {0.0, 3 * degree}) {
      EXPECT_NEAR(map.mean_around(pi - 1e-9, 0.4, half_width), map.mean_around(1e-9 - pi, 0.4, half_width),
                  1e-3);
      for (const double pole : {-pi / 2, pi / 2}) {
        EXPECT_NEAR(map.mean_around(0.3, pole, half_width), map.mean_around(-2, pole, half_width), 1e-7);
        EXPECT_NEAR(map.mean_around(0.3, pole, half_width), map.mean_around(2, pole * (1 - 1e-9), half_width),
                    1e-3);
      }
    }
  }
}

TEST_F(ElevationUnit, RefusesMissingAndDamagedFiles) {
  expect_refusal("is not there");
  folder_.write("ground.nc", "longitude,latitude,height\n");
  expect_refusal("cannot be read");
  for (const int format : {NC_CLOBBER, NC_NETCDF4}) {
    write({.format = format});
    std::filesystem::resize_file(path_, std::filesystem::file_size(path_) * 9 / 10);
    expect_refusal("download it again");
  }
  expect_refusal({.stored = [](double, double) { return NC_FILL_FLOAT; }}, "only missing values");
}

TEST_F(ElevationUnit, RefusesRegionalAndMalformedGrids) {
  expect_refusal({.longitudes = spaced(-20, 40, 2)}, "longitudes, from -20 to 40");
  expect_refusal({.longitudes = {0, 2, 4, 6, 354, 356, 358}}, "only part of the globe");
  expect_refusal({.latitudes = spaced(-60, 90, 2)}, "latitudes, from -60 to 90");
  expect_refusal({.latitudes = spaced(0, 180, 2)}, "beyond the poles");
  expect_refusal({.longitudes = spaced(0, 720, 2)}, "more than 360");
  expect_refusal({.longitudes = {0, 180, 90, 270}}, "out of order");
  expect_refusal({.latitudes = {0}}, "under 3 values");
  expect_refusal({.longitude = {"x", {{"units", "m"}}}}, "no variable on a longitude-latitude grid");
}

TEST_F(ElevationUnit, RefusesToGuessWhatTheHeightIs) {
  expect_refusal({.fields = {{"bed", {{"units", "m"}}}, {"ice", {{"units", "m"}}}}}, "bed, ice");
  expect_refusal({.fields = {{"orog", {{"units", "ft"}}}}}, "\"ft\"");
  expect_refusal({.fields = {{"mask", {}}}}, "m, km or m2 s-2");
  expect_refusal({.times = 2}, "exactly one time");
  expect_refusal({.stored = [](double, double) { return 5e4; }}, "above 25 km");
}

}  // namespace
}  // namespace meltemi::atmosphere::impl
