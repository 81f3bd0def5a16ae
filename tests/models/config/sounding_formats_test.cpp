// Soundings as users have them. All are made up.
#include <cmath>
#include <string>

#include <gmock/gmock.h>

#include <meltemi/models/atmosphere/cases/sounding/sounding.hpp>

#include "../driver/scratch_folder.hpp"

namespace meltemi::atmosphere::impl {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class SoundingFormatsUnit : public testing::Test {
 protected:
  Sounding read(std::string_view text) { return {folder.write("air.txt", text), Constants{}}; }
  std::string refusal(std::string_view text) {
    return test::refusal([&] { read(text); });
  }
  test::ScratchFolder folder;
};

constexpr double knot = 0.514444444;

TEST_F(SoundingFormatsUnit, StatedUnitsAreConverted) {
  for (const char* text :
       {"Height (ft),T [C],p (hPa),q (g/kg),u (kt)\n0,20,1000,8,10\n10000,0,,2,30\n",
        "z,T,p,q,u\nft,°C,mb,g kg-1,knots\n0,20,1000,8,10\n10000,0,n/a,2,30\n",
        "z,T,p,q,u\n#ft,degC,hPa,g/kg,kt\n0,20,1000,8,10\n10000,0,#N/A,2,30\n",
        "# Units: ft C hPa g/kg kt\nz T p q u\n0 20 1000 8 10\n10000 0 - 2 30\n",
        "# Units: height in feet, T [C], p: hPa; q (g/kg), u = "
        "kt\nz,T,p,q,u\n-,-,-,-,-\n0,20,1000,8,10\n10000,0,,2,30\n",
        "z,T,p,q,u\n\"#ft\",\"C\",\"hPa\",\"g/kg\",\"kt\"\n0,20,1000,8,10\n10000,0,,2,30\n",
        "# z_ft T_C p_hPa q_gkg u_kt\n0 20 1000 8 10\n10000 0 nan 2 30\n",
        "Height (km)  Air temperature (F)  p [kPa]  Specific humidity  u (km/h)\n0 68 100 0.008 18.52\n3.048 "
        "32 NA 0.002 55.56\n",
        "Flight 7;;\n\nAltitude AGL [km];Temp (\xB0"
        "C);Note;p;q;u [m s**-1]\n0;20;\"a; b\";1e5;0,008;5,144444\n3,048;0;;;0,002;15,433333\n",
        "z (m)\tRemarks\tT (K)\tp\tq\twind speed (kt)\twind direction\n0\tin "
        "fog\t293.15\t1e5\t0.008\t10\t270\n3048\t\t273.15\t\t0.002\t30\t270\n"}) {
    SCOPED_TRACE(text);
    const Sounding air = read(text);
    EXPECT_NEAR(air.top(), 3048, 1e-9);
    EXPECT_NEAR(air.at(0).pressure, 1e5, 1e-6);
    EXPECT_NEAR(air.at(1524).temperature, 283.15, 1e-9);
    EXPECT_NEAR(air.at(1524).humidity, 0.005, 1e-12);
    EXPECT_NEAR(air.at(1524).eastward_wind, 20 * knot, 1e-6);
    EXPECT_NEAR(air.at(1524).northward_wind, 0, 1e-12);
  }
}

TEST_F(SoundingFormatsUnit, ProseIsNotTakenForUnits) {
  EXPECT_EQ(read("# With z in km, T = 300 - 10 z\nz,T\n# made up\n0,300\n1000,290\n").top(), 1000);
}

TEST_F(SoundingFormatsUnit, EveryMeasureOfHumidityBecomesSpecificHumidity) {
  // Tables give 12.28 hPa of vapour over water at 10 C, and 23.39 hPa at 20 C.
  const double expected = 0.622 * 12.28 / (900 - 0.378 * 12.28);
  for (const auto& [title, value] : {std::pair{"Dew point (C)", "10"},
                                     {"RH", "52.5"},
                                     {"humidity (%)", "52.5"},
                                     {"RH (0-1)", "0.525"},
                                     {"mixing ratio (g/kg)", "8.604"}}) {
    const Sounding air =
        read("z,T (C),p (hPa)," + std::string(title) + "\n0,20,900," + value + "\n500,20,,\n");
    EXPECT_NEAR(air.at(0).humidity, expected, 2e-3 * expected) << title;
  }
}

TEST_F(SoundingFormatsUnit, AHumidityThatEndsEarlyDoesNotFillTheAirAboveWithCloud) {
  // At -40 C, 0.19 hPa of vapour saturate.
  const auto level = read("z,T (C),q\n0,20,0.01\n9000,-40,\n12000,-20,\n").at(9000);
  EXPECT_NEAR(level.humidity, 0.622 * 19 / level.pressure, 1e-5);
}

TEST_F(SoundingFormatsUnit, FlagsAreGapsOnlyWhereNoAirHasThatValue) {
  for (const std::string flag : {"999.0", "999.9", "9999", "-99.9", "-9999.0", "99999", "1e20"}) {
    const auto level =
        read("z,T,u,q\n0,300,5,0.01\n999," + flag + "," + flag + "," + flag + "\n1998,290,7,0\n").at(999);
    EXPECT_NEAR(level.temperature, 295, 1e-9) << flag;
    EXPECT_NEAR(level.eastward_wind, 6, 1e-9) << flag;
    EXPECT_NEAR(level.humidity, 0.005, 1e-9) << flag;
  }
  EXPECT_NEAR(read("z,T,p (hPa)\n0,300,999.0\n9999,240,9999.0\n").at(0).pressure, 99900, 1e-6);
  EXPECT_NEAR(read("z,T\n0,300\n1e5,200\n3e5,999\n").at(3e5).temperature, 999, 1e-9);
  const auto high = read("z,theta\n0,300\n12000,340\n35000,999\n").at(35000);
  EXPECT_NEAR(high.temperature * std::pow(1e5 / high.pressure, 2.0 / 7), 999, 1e-6);
}

TEST_F(SoundingFormatsUnit, VeryColdAirIsAccepted) {
  EXPECT_NEAR(read("z,T\n0,140\n30000,110\n").at(15000).temperature, 125, 1e-9);
  EXPECT_NEAR(read("z,T,q (g/kg)\n0,225,0.04\n1000,235,0.09\n").at(0).humidity, 4e-5, 1e-15);
}

const std::string listing = R"(<H2>00000 Nowhere Observations at 12Z 01 Jan 2000</H2>
<PRE>
-----------------------------------------------------------------------------
   PRES   HGHT   TEMP   DWPT   RELH   MIXR   DRCT   SKNT   THTA   THTE   THTV
    hPa     m      C      C      %    g/kg    deg   knot     K      K      K
-----------------------------------------------------------------------------
 1000.0    120
  960.0    460   15.0   10.0     72   8.08    180     10  291.5  315.0  293.0
  850.0   1480    9.0                         270     20  295.6         295.6
  850.0   1477    9.0                         270     20  295.6         295.6
  700.0   3060   -1.0  -11.0     47   2.37                301.3  309.0  301.8
</PRE><H3>Station information and sounding indices</H3><PRE>
                          Station elevation: 460.0
)";

TEST_F(SoundingFormatsUnit, ReadsTheUniversityOfWyomingsListAndCsv) {
  const std::string csv =
      "time,longitude,latitude,pressure_hPa,geopotential height_m,temperature_C,dew point temperature_C,"
      "ice point temperature_C,relative humidity_%,humidity wrt ice_%,mixing ratio_g/kg,"
      "wind direction_degree,wind speed_m/s\n"
      "2000-01-01 11:02:00,1.0,2.0, 960.0,  460, 15.0, 10.0, 10.0, 72, 72, 8.08,180, 5.14444444\n"
      "2000-01-01 11:06:00,1.0,2.0, 850.0, 1480,  9.0,     ,     ,   ,   ,     ,270,10.28888889\n"
      "2000-01-01 11:11:00,1.0,2.0, 700.0, 3060, -1.0,-11.0, -9.8, 47, 47, 2.37,   ,    \n";
  for (const std::string& text : {listing, csv}) {
    const Sounding air = read(text);
    EXPECT_EQ(air.ground(), 460);
    EXPECT_NEAR(air.at(460).pressure, 96000, 1e-6);
    EXPECT_NEAR(air.at(460).humidity, 8.08 / 1008.08, 1e-12);
    EXPECT_NEAR(air.at(460).northward_wind, 10 * knot, 1e-6);
    EXPECT_NEAR(air.at(1480).eastward_wind, 20 * knot, 1e-6);
    EXPECT_NEAR(air.at(3060).temperature, 272.15, 1e-9);
    EXPECT_NEAR(air.at(3060).pressure, 70000, 100);
  }
  EXPECT_THAT(read(listing).notes(), ElementsAre(HasSubstr("'THTA', 'THTE', 'THTV'"), HasSubstr("1 row")));
  EXPECT_THAT(refusal(listing + listing), HasSubstr("keep one sounding"));
}

TEST_F(SoundingFormatsUnit, ReadsTheInputSoundingOfWrfAndCm1) {
  for (const std::string surface_row : {"", "0. 300. 14. -8. 1.\n"}) {
    const Sounding air =
        read("  950.00 300.00 14.0\n" + surface_row + " 100. 300. 14. -8. 1.\n2000. 310. 4. 2. 3.\n");
    EXPECT_EQ(air.ground(), 0);
    EXPECT_NEAR(air.at(0).pressure, 95000, 1e-6);
    EXPECT_NEAR(air.at(0).temperature, 300 * std::pow(0.95, 2.0 / 7), 1e-9);
    EXPECT_NEAR(air.at(0).humidity, 14.0 / 1014, 1e-12);
    EXPECT_EQ(air.at(0).eastward_wind, -8);
    EXPECT_NEAR(air.at(1050).northward_wind, 2, 1e-12);
  }
}

TEST_F(SoundingFormatsUnit, TheGroundIsTheLowestRowOfATableWithPressures) {
  EXPECT_EQ(read("z,T,p\n345,295,96600\n3000,280,\n").ground(), 345);
  EXPECT_EQ(read("z,T,p\n3000,280,\n-390,305,106000\n").ground(), -390);
  EXPECT_EQ(read("z,T,p\n345,,96600\n400,295,\n3000,280,\n").ground(), 345);
  EXPECT_EQ(read("z,T\n345,295\n3000,280\n").ground(), 0);
  EXPECT_EQ(read("z,T,u\n-1000,280,-5\n10000,280,105\n").ground(), 0);
  EXPECT_EQ(read("z,T,p\n-1000,280,114000\n10000,280,\n").ground(), 0);
  EXPECT_EQ(read("z,T,p\n-100,280,102500\n0,280,\n10000,280,\n").ground(), 0);
  EXPECT_EQ(read("z,T,p\n20000,220,5500\n30000,230,\n").ground(), 0);
}

TEST_F(SoundingFormatsUnit, AnotherEncodingIsNamed) {
  EXPECT_THAT(refusal(std::string("\xFF\xFEz\0,\0T\0", 8)), HasSubstr("is UTF-16"));
}

}  // namespace
}  // namespace meltemi::atmosphere::impl
