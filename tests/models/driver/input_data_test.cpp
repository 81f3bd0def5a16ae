#include <meltemi/models/driver/input/input_data.hpp>

#include "input_fixture.hpp"
#include "support/fields.hpp"

namespace meltemi::driver::impl {
namespace {

using tests::refused_with;

struct InputDataUnit : InputFixture {
  HorizontalGrid<float> sphere{Context(), CubedSphere(6e6, 4)};
  TestAxis east = lon(spaced(0, 358, 2)), north = lat(spaced(-90, 90, 2));

  static double pattern(const At& at) {
    return std::cos(at.at("lat") * degree) * std::sin(at.at("lon") * degree);
  }
  static auto pattern_on_grid() { return cos(latitude()) * sin(longitude()); }
};

TEST_F(InputDataUnit, AMapFillsASurfaceOrColumns) {
  write({{north, east}, pattern});
  EXPECT_LT(maximum(abs(read_field(sphere.surface(), source) - pattern_on_grid())), 4e-4);

  const ColumnGrid<double> columns(Context(), Levels::uniform(2, 1), 2);
  EXPECT_THAT([&] { read_field(columns.surface(), source); }, refused_with("2 columns", "`places`"));
  source.places = from_degrees({{90, 60}, {-30, 0}});
  EXPECT_THAT(read_field(columns.surface(), source).values(), are_near({0.5, -0.5}));
  EXPECT_THAT([&] { read_field(columns.centers(), source); }, refused_with("has no levels"));
  EXPECT_THAT([&] { read_field(sphere.surface(), source); }, refused_with("leave out `places`"));
}

TEST_F(InputDataUnit, HeightsFollowTheTerrainAndEndWithTheNearestValue) {
  write({{{"z", {9, 4, 2, 0.5}, {{"units", "km"}}}, north, east},
         [](const At& at) { return at.at("z") + pattern(at); }});
  const TerrainGrid<float> grid(evaluate(sphere.surface(), 900 * power<2>(sin(latitude()))),
                                Levels::uniform(13, 1e4));
  const auto expected = min(max(height() / 1000, 0.5), 9) + pattern_on_grid();
  EXPECT_LT(maximum(abs(read_field(grid.faces(), source) - expected)), 4e-4);
  EXPECT_THAT([&] { read_field(grid.surface(), source); }, refused_with("lies on heights"));
}

TEST_F(InputDataUnit, RecordsOnPressureLevelsAreInterpolatedInAnyOrderOfTimes) {
  const auto of_day = [](double day) { return day * day; };
  write({{{"time", {0, 1, 2, 3}, {{"units", "days since 2000-01-01"}}},
          {"plev", {100, 500, 1000}, {{"units", "hPa"}}},
          north,
          east},
         [&](const At& at) { return of_day(at.at("time")) + std::log(100 * at.at("plev")) * pattern(at); }});
  source.start_date = "2000-01-01";
  const ExtrudedGrid<float> grid(sphere, Levels::uniform(9, 1e4));
  const auto pressure = 1e5 * exp(-height() / 8000);
  const auto field = make_field(grid.centers());
  InputData input(grid, source);
  for (const double day : {0.25, 0.5, 1.0, 1.5, 2.75, 3.0, 0.0, 2.5, 1.25}) {
    input.read_at_pressure(field, pressure, 86400 * day);
    const double of_time =
        std::lerp(of_day(std::floor(day)), of_day(std::floor(day) + 1), day - std::floor(day));
    EXPECT_LT(maximum(abs(field - of_time - log(pressure) * pattern_on_grid())), 4e-3) << day;
  }
  EXPECT_THAT([&] { input.read_at_pressure(field, pressure); }, refused_with("varies in time"));
  EXPECT_THAT([&] { input.read(field, 0); }, refused_with("read_at_pressure"));
}

}  // namespace
}  // namespace meltemi::driver::impl
