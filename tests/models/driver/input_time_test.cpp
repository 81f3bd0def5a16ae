#include <meltemi/models/driver/time/calendar.hpp>

#include "input_fixture.hpp"

namespace meltemi::driver::impl {
namespace {

constexpr double hour = 3600, day = 86400;

TestAxis times(const std::vector<double>& values, const std::string& units,
               const std::string& calendar = "") {
  return {"time", values, {{"units", units}, {"calendar", calendar}}};
}

class InputTimeUnit : public InputFixture {
 protected:
  InputTimeUnit() { source.start_date = "2001-01-01"; }

  [[nodiscard]] double at(const std::string& date) const {
    return seconds(parse_date(date) - parse_date(source.start_date));
  }
};

TEST_F(InputTimeUnit, InterpolatesBetweenDatesAndNotBeyond) {
  const LonLatVariable variable = open_with(times({12, 24, 48}, "hours since 2000-12-31"));
  EXPECT_TRUE(variable.varies_in_time());
  EXPECT_THAT(variable.bracket(-12 * hour), is_bracket(0, 1, 0));
  EXPECT_THAT(variable.bracket(6 * hour), is_bracket(1, 2, 0.25));
  EXPECT_THAT(variable.bracket(day), is_bracket(1, 2, 1));
  EXPECT_THAT(variable.read(2), testing::ElementsAre(48));
  expect_refusal("from 2000-12-31T12:00:00 to 2001-01-02T00:00:00, but the model needs 2001-01-02T00:00:01",
                 [&] { return variable.bracket(day + 1); });
  expect_refusal("needs 2000-12-31T00:00:00", [&] { return variable.bracket(-day); });
  expect_refusal("model time of nan", [&] { return variable.bracket(std::nan("")); });
}

TEST_F(InputTimeUnit, OneRecordHoldsAtAllTimes) {
  const LonLatVariable variable = open_with(times({0}, "Month"));
  EXPECT_FALSE(variable.varies_in_time());
  EXPECT_THAT(variable.bracket(1e9), is_bracket(0, 0, 0));
}

TEST_F(InputTimeUnit, ReadsTheUnitsAndCalendarsOfCf) {
  struct Case {
    const char *units, *calendar;
    double value;
    const char* date;
  };
  // The dates are cftime's, but for the last three, whose units it does not read.
  for (const Case& each :
       std::vector<Case>{{"hours since 1-1-1 00:00:0.0", "", 17522904, "2000-01-01"},
                         {"days since 1582-10-04", "gregorian", 1, "1582-10-15"},
                         {"days since 1500-02-29", "standard", 400, "1501-04-04"},
                         {"days since 0001-01-01", "proleptic_gregorian", 730119.5, "2000-01-01T12:00"},
                         {"days since 1850-01-01", "julian", 55000, "2000-08-01"},
                         {"days since 1850-1-1", "NOLEAP", 55000.25, "2000-09-08T06:00"},
                         {"days since 1850-01-01", "366_day", 55000, "2000-04-10"},
                         {"days since 1850-01-01", "360_day", 55000, "2002-10-11"},
                         {"seconds since 1970-01-01T00:00:00Z", "", -1e9, "1938-04-24T22:13:20"},
                         {"minutes since 1992-10-8 15:15:42 -06:00", "", 90, "1992-10-08T22:45:42"},
                         {"hours since 2000-01-01T00:00+0530", "", 1, "1999-12-31T19:30"},
                         {"months since 1960-01-01", "360_day", 14.5, "1961-03-16"},
                         {"months since 1960-01", "", 13.5, "1961-02-15"},
                         {"months since 2000-01-31", "", 1, "2000-02-29"},
                         {"Days Since 2000-01-01 6 UTC", "", 1, "2000-01-02T06:00"}}) {
    const LonLatVariable variable = open_with(times({each.value, each.value + 1}, each.units, each.calendar));
    EXPECT_THAT(variable.bracket(at(each.date)), is_bracket(0, 1, 0)) << each.units;
  }
}

TEST_F(InputTimeUnit, BridgesDaysThatOneCalendarLacks) {
  EXPECT_THAT(open_with(times(spaced(0, 3, 1), "days since 2004-02-27", "noleap")).bracket(at("2004-02-29")),
              is_bracket(1, 2, 0.5));
  EXPECT_THAT(
      open_with(times(spaced(0, 4, 1), "days since 2001-02-27", "360_day")).bracket(at("2001-02-28T06:00")),
      is_bracket(1, 4, 0.25));
  EXPECT_THAT(open_with(times({0, 30, 60}, "days since 2001-01-30", "360_day")).bracket(at("2001-02-28")),
              is_bracket(1, 2, 0));
}

TEST_F(InputTimeUnit, AYearlyCycleCrossesNewYear) {
  source.cyclic = true;
  for (const double last : {11, 12}) {
    const LonLatVariable variable = open_with(times(spaced(0, last, 1), "months since 1850-07-15"));
    EXPECT_THAT(variable.bracket(0), is_bracket(5, 6, 17.0 / 31));
    EXPECT_THAT(variable.bracket(at("1990-12-20")), is_bracket(5, 6, 5.0 / 31));
    EXPECT_THAT(variable.bracket(at("2004-03-01")), is_bracket(7, 8, 15.0 / 29));
    EXPECT_THAT(variable.bracket(at("2100-03-01")), is_bracket(7, 8, 0.5));
    EXPECT_THAT(variable.bracket(at("2050-06-30")), is_bracket(11, 0, 0.5));
  }
}

TEST_F(InputTimeUnit, ADailyClimatologyUsesItsLeapDayOnlyInLeapYears) {
  source.cyclic = true;
  const LonLatVariable variable = open_with(times(spaced(0, 365, 1), "days since 1980-01-01"));
  EXPECT_THAT(variable.bracket(at("2004-02-28T12:00")), is_bracket(58, 59, 0.5));
  EXPECT_THAT(variable.bracket(at("2005-02-28T12:00")), is_bracket(58, 60, 0.5));
  EXPECT_THAT(variable.bracket(at("2005-12-31T12:00")), is_bracket(365, 0, 0.5));
}

TEST_F(InputTimeUnit, BareMonthsHoldAtTheirMiddles) {
  const std::vector<double> all = spaced(1, 12, 1);
  expect_refused_axis({"month", all}, "Set cyclic");
  source.cyclic = true;
  for (const TestAxis& axis : {TestAxis{"month", all}, times(all, "Month"), times(all, "")}) {
    const LonLatVariable variable = open_with(axis);
    EXPECT_THAT(variable.bracket(0), is_bracket(11, 0, 0.5));
    EXPECT_THAT(variable.bracket(at("2004-02-15T12:00")), is_bracket(1, 2, 0));
  }
  EXPECT_THAT(open_with(times({1, 7}, "month")).bracket(at("2001-07-16T12:00")), is_bracket(1, 0, 0));
  expect_refused_axis(times(spaced(0, 11, 1), "month"), "the units \"month\"");
}

TEST_F(InputTimeUnit, AFixedCycleKeepsThePhaseOfTheFile) {
  source.start_date = "2001-01-01T06:00";
  source.cycle_seconds = day;
  for (const bool cyclic : {false, true}) {
    source.cyclic = cyclic;
    const LonLatVariable variable = open_with(times({3, 9, 15, 21}, "hours since 2020-05-05"));
    EXPECT_THAT(variable.bracket(0), is_bracket(0, 1, 0.5));
    EXPECT_THAT(variable.bracket(at("2031-01-01T01:30")), is_bracket(3, 0, 0.75));
  }
}

TEST_F(InputTimeUnit, RefusesTimesThatItCannotPlace) {
  const std::string days = "days since 2001-01-01";
  expect_refused_axis(times({0, 2, 1}, days), "out of order, first in record 3");
  expect_refused_axis(times({0, 0}, days), "repeat");
  expect_refused_axis(times({0, 1e30}, days), "too far off");
  expect_refused_axis(times({0, NC_FILL_DOUBLE}, days), "missing values of time");
  expect_refused_axis(times({0, 1}, days, "martian"), "the calendar \"martian\"");
  expect_refused_axis(times({}, days), "no values along time");
  for (const std::string units :
       {"", "days", "years since 2001-01-01", "days since 2001-02-29", "days since 1582-10-10",
        "days since 2001-00-01", "days since 20010101", "days since 01-01-2001",
        "days since 2001-01-01 25:00", "days since 2001-01-01 00:00 EST"}) {
    expect_refused_axis(times({0, 1}, units), "the units \"" + units + "\"");
  }
  source.start_date = "";
  expect_refused_axis(times({0, 1}, days), "Give start_date");
  source.start_date = "2001-13-01";
  expect_refused_axis(times({0, 1}, days), "start_date \"2001-13-01\"");
}

TEST_F(InputTimeUnit, RefusesCyclesThatDoNotFitTheFile) {
  const std::string days = "days since 2001-01-01";
  source.cyclic = true;
  expect_refused_axis(times({0, 200, 366}, days), "more than its cycle of a year");
  expect_refused_axis(times({0, 1, 2}, days), "only 2 days of its cycle");
  expect_refused_axis({"month", {1, 2, 3}}, "of its cycle of a year");
  expect_refused_axis(times({0}, days), "cyclic has no effect");
  source.cycle_seconds = day;
  expect_refused_axis(times({0, 1, 2}, days), "more than its cycle of 86400 s");
  expect_refused_axis(times({0}, days), "cycle_seconds has no effect");
  expect_refused_axis({"month", spaced(1, 12, 1)}, "without cycle_seconds");
  source.cycle_seconds = -1;
  expect_refused_axis(times({0, 1}, days), "a positive period");
}

}  // namespace
}  // namespace meltemi::driver::impl
