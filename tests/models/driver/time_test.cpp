#include <random>

#include <gmock/gmock.h>

#include <meltemi/models/driver/time/timeline.hpp>

#include "scratch_folder.hpp"

namespace meltemi::driver::impl {
namespace {

using namespace std::chrono_literals;
using test::refusal;
using testing::ElementsAre;
using testing::HasSubstr;

std::vector<std::string> event_dates(const Timeline& timeline, std::string_view period, int count) {
  std::vector<std::string> dates;
  for (std::int64_t step = 0; count > 0; --count) {
    step = timeline.next_event(parse_period(period), step);
    dates.push_back(to_string(timeline.start_date + timeline.time_at(step)).substr(0, 13));
  }
  return dates;
}

TEST(TimeUnit, ReadsDurationsAsPeopleTypeThem) {
  for (const auto* text : {"1days", "1day", "1 Days", "24h", " 1440 mins ", "86400.0secs", "8.64e4s"}) {
    EXPECT_EQ(parse_duration(text), 24h) << text;
  }
  EXPECT_EQ(parse_duration("0.7secs"), 700ms);
  EXPECT_EQ(parse_duration("2weeks"), 14 * 24h);
}

TEST(TimeUnit, NamesWhyADurationIsRefused) {
  for (const auto& [text, cause] :
       std::vector<std::pair<std::string, std::string>>{{"600", "unit is missing"},
                                                        {"1,5hours", "comma"},
                                                        {"-1days", "negative"},
                                                        {"1M", "ambiguous"},
                                                        {"3months", "fixed length"},
                                                        {"2fortnights", "unknown unit"},
                                                        {"1e30days", "exceed"},
                                                        {"1e-9secs", "microseconds"},
                                                        {"", "one number"},
                                                        {"1h30m", "one number"},
                                                        {"Inf", "one number"}}) {
    EXPECT_THAT(refusal([text = text] { parse_duration(text); }), HasSubstr(cause)) << text;
  }
}

TEST(TimeUnit, PeriodsRoundTripAndNameFiles) {
  for (const auto& [text, label] : std::vector<std::pair<std::string, std::string>>{{"900secs", "15m"},
                                                                                    {"1weeks", "7d"},
                                                                                    {"36hours", "36h"},
                                                                                    {"90secs", "90s"},
                                                                                    {"3months", "3M"},
                                                                                    {"1year", "12M"},
                                                                                    {"10steps", "10it"},
                                                                                    {"Monthly", "1M"},
                                                                                    {"weekly", "7d"},
                                                                                    {"daily", "1d"}}) {
    const Period period = parse_period(text);
    EXPECT_EQ(file_label(period), label);
    EXPECT_EQ(parse_period(to_string(period)), period) << text;
  }
  for (const auto* text : {"0secs", "0steps", "1.5months"})
    EXPECT_THROW(parse_period(text), InputError) << text;
}

TEST(TimeUnit, ReadsDates) {
  EXPECT_EQ(to_string(parse_date("20120229")), "2012-02-29T00:00:00");
  EXPECT_EQ(to_string(parse_date("19690720-2017")), "1969-07-20T20:17:00");
  EXPECT_EQ(parse_date("2010-01-02 03:04"), parse_date("2010-01-02T03:04:00Z"));
  for (const auto* text : {"20100229", "01/02/2010", "20100101-2460", "2010"}) {
    EXPECT_THROW(parse_date(text), InputError) << text;
  }
}

TEST(TimeMutation, DamagedTextIsRefusedOrReadsBackAndCanBeScheduled) {
  constexpr std::string_view letters = "0199.eE-+,: TZdhmsM\t\xC3";
  const std::array samples = {"0.7secs", "10 mins", "1e3days", "3months",       "9999years",
                              "10steps", "monthly", "Inf",     "20120229-0630", "2010-01-02T03:04:05Z"};
  std::mt19937 random(2);
  int periods = 0;
  int dates = 0;
  for (int trial = 0; trial < 20000; ++trial) {
    std::string text = samples[trial % samples.size()];
    for (int edit = 0; edit <= trial % 3; ++edit)
      text.replace(random() % (text.size() + 1), random() % 2, random() % 3,
                   letters[random() % letters.size()]);
    Timeline timeline{parse_date("20100101"), 0h, 24h, 1h};
    if (refusal([&] { timeline.start_date = parse_date(text); }).empty()) {
      ++dates;
      ASSERT_EQ(parse_date(to_string(timeline.start_date)), timeline.start_date) << text;
    }
    Period period;
    if (!refusal([&] { period = parse_period(text); }).empty()) continue;
    ++periods;
    ASSERT_EQ(parse_period(to_string(period)), period) << text;
    ASSERT_GT(timeline.next_event(period, 5), 5) << text;
  }
  EXPECT_GT(dates, 100);
  EXPECT_GT(periods, 1000);
  EXPECT_LT(periods, 10000);
}

TEST(ScheduleUnit, FollowsTheCalendar) {
  const Timeline timeline{parse_date("20120131-0600"), 0h, 400 * 24h, 1h};
  EXPECT_THAT(event_dates(timeline, "1months", 2), ElementsAre("2012-02-29T06", "2012-03-31T06"));
  EXPECT_THAT(event_dates(timeline, "monthly", 2), ElementsAre("2012-02-01T00", "2012-03-01T00"));
  EXPECT_THAT(event_dates(timeline, "weekly", 2), ElementsAre("2012-02-06T00", "2012-02-13T00"));
  EXPECT_THAT(event_dates(timeline, "daily", 2), ElementsAre("2012-02-01T00", "2012-02-02T00"));
  EXPECT_THAT(event_dates(timeline, "1days", 1), ElementsAre("2012-02-01T06"));
  EXPECT_THAT(event_dates(timeline, "5steps", 2), ElementsAre("2012-01-31T11", "2012-01-31T16"));
}

TEST(ScheduleUnit, AnEventBetweenStepsFiresLateWithoutDelayingTheNext) {
  const Timeline timeline{parse_date("20100101"), 0h, 24h, 2h};
  EXPECT_THAT(event_dates(timeline, "3hours", 3),
              ElementsAre("2010-01-01T04", "2010-01-01T06", "2010-01-01T10"));
  EXPECT_THAT(event_dates(timeline, "1mins", 2), ElementsAre("2010-01-01T02", "2010-01-01T04"));
}

TEST(ScheduleUnit, EventsFireExactlyInYear100) {
  const Timeline timeline{parse_date("20100101"), 0h, 200 * 366 * 24h, 100ms};
  const Duration century = parse_date("21100101") - timeline.start_date;
  const std::int64_t step = century / timeline.dt;
  for (const auto* period : {"1secs", "6hours", "daily", "1months", "monthly"}) {
    EXPECT_EQ(timeline.next_event(parse_period(period), step - 1), step) << period;
  }
  EXPECT_EQ(timeline.next_event(parse_period("1secs"), step), step + 10);
}

}  // namespace
}  // namespace meltemi::driver::impl
