#include <cmath>
#include <string>
#include <utility>

#include <gmock/gmock.h>

#include <meltemi/models/atmosphere/cases/sounding/sounding.hpp>

#include "../driver/scratch_folder.hpp"

namespace meltemi::atmosphere::impl {
namespace {

using testing::HasSubstr;

constexpr Constants earth;
constexpr double g = earth.gravity, r_d = earth.gas_constant, c_p = earth.heat_capacity;

class SoundingUnit : public testing::Test {
 protected:
  Sounding read(std::string_view text) { return {folder.write("air.csv", text), earth}; }
  test::ScratchFolder folder;
};

TEST_F(SoundingUnit, ConstantLapseRateGivesAPowerLaw) {
  const Sounding air = read("z,T\n0,300\n4000,274\n10000,235\n");
  for (const double z : {0.0, 1234.0, 4000.0, 9999.0}) {
    const double temperature = 300 - 0.0065 * z;
    EXPECT_NEAR(air.at(z).temperature, temperature, 1e-11);
    EXPECT_NEAR(air.at(z).pressure, 101325 * std::pow(temperature / 300, g / (r_d * 0.0065)), 1e-7);
  }
  EXPECT_EQ(air.top(), 10000);
  EXPECT_FALSE(air.is_moist());
}

TEST_F(SoundingUnit, ConstantThetaGivesTheDryAdiabat) {
  const Sounding air = read("z,theta,p\n0,300,1e5\n10000,300,\n");
  const double temperature = 300 - g / c_p * 7000;
  EXPECT_NEAR(air.at(7000).temperature, temperature, 1e-10);
  EXPECT_NEAR(air.at(7000).pressure, 1e5 * std::pow(temperature / 300, c_p / r_d), 1e-7);
}

TEST_F(SoundingUnit, MoistAirIsHydrostaticWithItsVirtualTemperature) {
  for (const std::string heat : {"T", "theta"}) {
    const Sounding air =
        read("z,q," + heat + "\n500,0.02,NA\n1000,0.018,300\n3000,0.004,290\n9000,0,330\n9500,0,NA\n");
    EXPECT_TRUE(air.is_moist());
    EXPECT_NEAR(air.at(0).pressure, 101325, 1e-7);
    for (const double z : {-200.0, 700.0, 1000.0, 2000.0, 3000.0, 8000.0, 9200.0, 20000.0}) {
      const auto level = air.at(z);
      const double weight = g * level.pressure / ((r_d + (461.5 - r_d) * level.humidity) * level.temperature);
      EXPECT_NEAR((air.at(z - 0.01).pressure - air.at(z + 0.01).pressure) / 0.02, weight, 1e-6 * weight)
          << heat << z;
    }
  }
}

TEST_F(SoundingUnit, TheNearestTemperatureHumidityAndWindHoldBeyondTheRows) {
  const Sounding air = read("z,theta,q,u,v\n1000,300,0.01,1,2\n5000,320,0.002,3,4\n");
  for (const auto& [inside, outside] : {std::pair{1000.0, -50.0}, std::pair{5000.0, 40000.0}}) {
    EXPECT_EQ(air.at(outside).temperature, air.at(inside).temperature);
    EXPECT_EQ(air.at(outside).humidity, air.at(inside).humidity);
    EXPECT_EQ(air.at(outside).northward_wind, air.at(inside).northward_wind);
  }
  EXPECT_EQ(air.at(0).eastward_wind, 1);
  EXPECT_NEAR(air.at(2000).temperature * std::pow(1e5 / air.at(2000).pressure, r_d / c_p), 305, 1e-10);
}

TEST_F(SoundingUnit, OnlyTheLowestPressureCounts) {
  const Sounding air = read("z,T,p\n5000,250,51000\n1000,250,88000\n0,250,NaN\n");
  for (const double z : {0.0, 1000.0, 5000.0}) {
    EXPECT_NEAR(air.at(z).pressure, 88000 * std::exp(-g * (z - 1000) / (r_d * 250)), 1e-7);
  }
}

TEST_F(SoundingUnit, EveryWayToWriteATableReadsTheSame) {
  for (const std::string& text : std::initializer_list<std::string>{
           "\xEF\xBB\xBF# Made up.\r\nU; t; Z\r\n\r\n6;280;2000 # top\r\n2;300;0",
           "  z   T  u\n 0  300  2\n1000 -999.0 na\n2000 280 +6\n",
           "z\tT\tu\n0\t300\t2\n500\t\t3\n700\t293\t\n2e3\t280\t6\n",
           "z\t\tT u\n0\t\t300\t\t2\n2000\t280 6\t\n",
           "\"z\",\"T\",\"u\",\n0,300,2,\n900,,-9999,\n2000,280,6,\n,,,\n"}) {
    const auto level = read(text).at(1000);
    EXPECT_NEAR(level.temperature, 290, 1e-12) << text;
    EXPECT_NEAR(level.eastward_wind, 4, 1e-12) << text;
    EXPECT_EQ(level.northward_wind, 0) << text;
  }
}

TEST_F(SoundingUnit, RefusalsNameTheLineAndTheCause) {
  const struct {
    const char *text, *found, *cause;
  } mistakes[] = {
      {"z;T\n0;300\n1,000;290\n", ":3: z is '1,000'", "decimal comma"},
      {"z,T\n0,300,5\n1000,290\n", ":2: the row '0,300,5' has 3", "decimal comma"},
      {"# Warm.\nz,T\n0,27\n1000,20\n", ":3: T is 27", "T (C)"},
      {"z,T,p\n0,300,1013\n1000,290,900\n", ":2: p is 1013", "hPa"},
      {"z,T,p\n0,300,101300\n1000,290,70000\n", ":3: p is 70000", "hydrostatic"},
      {"z,T,q\n0,300,17\n1000,290,9\n", ":2: q is 17", "g/kg"},
      {"z,T\n0,300\n30,230\n", ":3: z runs only from 0 to 30", "km"},
      {"z,T\n0,300\n500,295\n500,294\n", ":4: z is 500", "duplicate of line 3"},
      {"z,T\n0,300\n500,295\n400,294\n", ":4: z is 400 m after 500", "all rise or all fall"},
      {"z,T,u (cm/s)\n", ":1: the name or the unit of the column 'u (cm/s)'", "m/s, kt"},
      {"z,T,wind_x\n", ":1: the name or the unit of the column 'wind_x'", "rename"},
      {"z,T,u\nm,K,bft\n", ":2: the unit of 'u' is 'bft'", "m/s, kt"},
      {"z,T,u\n# ft K\n", ":2: the row 'ft K' has 2 unit", "3 columns"},
      {"z (m),T\nft,K\n", ":2: 'z (m)' has the units m and ft", "keep one"},
      {"z,T,speed\n", ":1: the wind needs", "direction"},
      {"z,T,RH\n0,300,0.8\n1000,290,0.5\n", ":2: RH is near 1", "fraction"},
      {"z,T,Td\n0,280,290\n1000,270,260\n", ":2: the dew point", "above the temperature"},
      {"z,T,q\n0,225,0.04\n1000,235,0.09\n3000,228,0.05\n8000,205,0.004\n", ":2: a humidity of 0.04", "g/kg"},
      {"z,T\n0,300\n1000,888\n3000,280\n", ":3: T jumps", "NA"},
      {"1000 300 14\n10 300 14 0 0\n500 301 14\n", ":3: the row '500 301 14'", "input_sounding"},
      {"z,T,u\n0,300\n", ":2: the row '0,300' has 2", "3 columns"},
      {"z,T,t\n", ":1: the column T", "twice"},
      {"z,u\n", ":1: there is no column of temperatures", "theta (K)"},
      {"p,T\n", ":1: there is no column of heights", "z (m)"},
      {"0,300\n1000,290\n", ":1: the values '0,300'", "header"},
      {"z,T\nNA,300\n", ":2: z is missing", "height"},
      {"z,T\n0,300K\n", ":2: T is '300K'", "without its unit"},
      {"z,T\n0,\n1000,NA\n", ":2: T is missing in every row", "at least one"},
      {"z,theta\n0,300\n40000,300\n", ":3: theta is 300 K at 40000 m", "too cold"},
      {"z,theta\n20000,300\n21000,300\n", ":2: no hydrostatic profile", "give p"},
      {"z,T\n0,300\n", ": has 1 row", "at least 2"},
      {"", ": has no header", "header"}};
  for (const auto& mistake : mistakes) {
    const std::string message = test::refusal([&] { read(mistake.text); });
    EXPECT_THAT(message, HasSubstr(std::string("air.csv") + mistake.found));
    EXPECT_THAT(message, HasSubstr(mistake.cause));
  }
}

TEST_F(SoundingUnit, TheTropicalSoundingFollowsItsFormula) {
  const Sounding air(MELTEMI_SOURCE_DIR "/configs/soundings/tropical.csv", earth);
  EXPECT_EQ(air.top(), 30000);
  for (double km = 0; km <= 30; km += 0.5) {
    const auto level = air.at(1000 * km);
    EXPECT_NEAR(level.temperature, 300 - 6.5 * km + 9 * std::log1p(std::exp(km - 16.5)), 0.0051);
    EXPECT_NEAR(level.humidity / (0.017 * std::exp(-km / 3 - km * km / 64)), 1, 5e-4);
  }
}

}  // namespace
}  // namespace meltemi::atmosphere::impl
