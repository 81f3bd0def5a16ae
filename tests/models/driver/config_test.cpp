#include <array>
#include <random>

#include <gmock/gmock.h>

#include <meltemi/models/driver/config/layered_config.hpp>

#include "scratch_folder.hpp"

namespace meltemi::driver::impl {
namespace {

using test::refusal;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using Type = Rule::Type;

constexpr auto table = std::to_array<Key>(
    {{"levels", "10", "A", Support::built, {.type = Type::integer, .least = 1, .most = 1e6}, ""},
     {"deep", "false", "A", Support::built, {.type = Type::flag}, ""},
     {"dt", "600secs", "A", Support::built, {.type = Type::duration, .above_least = true}, ""},
     {"start", "20100101", "A", Support::built, {.type = Type::date}, ""},
     {"files", "[]", "A", Support::built, {.type = Type::list}, ""},
     {"mixing",
      "weak",
      "A",
      Support::built,
      {.type = Type::choice, .choices = "weak ~", .unbuilt = "strong", .aliases = "false=~"},
      ""},
     {"sponge", "false", "B", Support::not_built, {.type = Type::flag}, ""},
     {"fps", "5", "N", Support::no_effect, {.type = Type::real}, "", "there is no film"},
     {"title", "~", "N", Support::no_effect, {.type = Type::text}, "", "there is no film"}});

constexpr std::string_view sample =
    "levels: 100000\ndeep: true\ndt: 1days\nstart: \"20120229\"\nfiles: [é.toml]\n";

std::string merged(LayeredConfig& config) {
  config.check(true);
  config.findings().throw_errors();
  return config.merged_yaml();
}

std::string merged(std::string_view bytes) {
  test::ScratchFolder folder;
  LayeredConfig config(table);
  config.add_file(folder.write("case.yml", bytes));
  return merged(config);
}

std::string errors(std::string_view bytes) {
  return refusal([&] { merged(bytes); });
}

TEST(ConfigUnit, LaterLayersWinAndListsAreReplaced) {
  LayeredConfig config(table);
  config.add_text("levels: 3\ndt: 1hours\nfiles: [a, b]\nsponge: true", "first");
  config.add_text("levels: {value: 4, help: text}\nfiles: [c]\nmixing: ~\nsponge: false", "second");
  config.add_assignment("dt=30mins");
  EXPECT_EQ(merged(config),
            "levels: 4\ndeep: false\ndt: 30mins\nstart: 2010-01-01T00:00:00\nfiles: [c]\nmixing: ~\nsponge: "
            "false\n");
  EXPECT_EQ(config.integer("levels"), 4);
  EXPECT_FALSE(config.is_set("deep"));
}

TEST(ConfigUnit, FilesAsPeopleSaveThemGiveTheSameConfig) {
  const std::string expected = merged(sample);
  EXPECT_EQ(merged(expected), expected);
  EXPECT_EQ(merged("\xEF\xBB\xBF" + std::string(sample)), expected);
  EXPECT_EQ(merged("---\n# 20\xB0\n" + std::string(sample) + "...\n"), expected);
  EXPECT_EQ(merged("levels: 1e5\r\ndeep: \"True\"\r\ndt: 1 Day\r\nstart: 20120229\r\nfiles: é.toml\r\n"),
            expected);
  EXPECT_EQ(
      merged("<<: {levels: 1, deep: yes}\rlevels: 100_000\rdt: 24h\rstart: 2012-02-29\rfiles: [é.toml]"),
      expected);

  std::string little = "\xFF\xFE";
  std::string big = "\xFE\xFF";
  for (const char16_t unit :
       std::u16string_view(u"levels: 100000\ndeep: true\ndt: 1d\nstart: 20120229\nfiles: [é.toml]")) {
    little += {static_cast<char>(unit), '\0'};
    big += {'\0', static_cast<char>(unit)};
  }
  EXPECT_EQ(merged(little), expected);
  EXPECT_EQ(merged(big), expected);
}

TEST(ConfigUnit, AnchorsAreExpanded) {
  EXPECT_THAT(merged("files:\n- &base {a: 1, b: 2}\n- {<<: *base, b: 3}\n"), HasSubstr("- {b: 3, a: 1}"));
}

TEST(ConfigUnit, ReportsEveryErrorWithItsPlaceValueAndRemedy) {
  EXPECT_THAT(
      errors(
          "levels: 2.5\ndt: 600\nlevles: 3\nmixing: strong\nsponge: true\ndeep: true\ndeep: false\nfps: 1,5"),
      AllOf(HasSubstr("7 problems"),
            HasSubstr("case.yml:1: levels: 2.5: expected a whole number from 1 to 1000000"),
            HasSubstr("case.yml:2: dt: 600: the unit is missing"),
            HasSubstr("case.yml:3: levles: 3: unknown key; did you mean levels?"),
            HasSubstr("case.yml:4: mixing: strong: not built yet; use weak or ~"),
            HasSubstr("case.yml:5: sponge: true: not built yet"),
            HasSubstr("case.yml:7: deep: false: already set on line 6"), HasSubstr("a comma is ambiguous")));
}

TEST(ConfigUnit, KeysWithoutEffectShareANoticeAndLenienceOnlyWarns) {
  LayeredConfig config(table);
  config.add_text("fps: 3\ntitle: x\ndeap: true", "case");
  config.check(false);
  EXPECT_NO_THROW(config.findings().throw_errors());
  EXPECT_THAT(config.findings().notices(),
              ElementsAre("case:3: the unknown key deap is ignored; did you mean deep?",
                          "fps, title have no effect: there is no film."));
}

TEST(ConfigUnit, RefusesWhatIsNotAConfig) {
  EXPECT_THAT(errors("```yaml\nlevels: 3\n```\n"), HasSubstr("remove the Markdown fences"));
  EXPECT_THAT(errors("# nothing\n"), HasSubstr("holds no keys"));
  EXPECT_THAT(errors("levels:3"), HasSubstr("space after the colon"));
  EXPECT_THAT(errors("deep: true\nfiles: [a\n"), HasSubstr("not valid YAML"));
  EXPECT_THAT(errors("deep: true\n---\nlevels: 3"), HasSubstr("case.yml:3: a second YAML document"));
  EXPECT_THAT(errors(std::string("\x89HDF\0\0", 6)), HasSubstr("binary or UTF-16"));
  EXPECT_THAT(errors("deep: true\nfiles: [\xE9.toml]"), HasSubstr("case.yml:2: is not UTF-8"));
  EXPECT_THAT(errors("levels:\n"), HasSubstr("expected a whole number"));
  LayeredConfig config(table);
  config.add_file("no/such.yml");
  config.add_assignment("levels");
  EXPECT_THAT(refusal([&] { merged(config); }),
              AllOf(HasSubstr("no/such.yml: cannot be read"), HasSubstr("KEY=VALUE")));
}

TEST(ConfigUnit, LimitsSizeNestingAndAliases) {
  EXPECT_THAT(errors(std::string(2'000'000, '#')), HasSubstr("1 MiB"));
  EXPECT_THAT(errors("files: " + std::string(1000, '[') + std::string(1000, ']')), HasSubstr("nested"));
  EXPECT_THAT(errors("files: &a [*a]"), HasSubstr("contains it"));
  std::string doubling = "files:\n- &a0 [x]\n";
  for (int i = 0; i < 30; ++i) {
    doubling += "- &a" + std::to_string(i + 1);
    doubling += " [*a" + std::to_string(i) + ", *a" + std::to_string(i) + "]\n";
  }
  EXPECT_THAT(errors(doubling), HasSubstr("aliases expanded"));
}

TEST(ConfigMutation, DamagedTextIsRefusedOrReadsBackUnchanged) {
  constexpr std::string_view letters = "[]{}:,&*-#!|>'\"\n\t ~.e09a<";
  std::mt19937 random(1);
  int accepted = 0;
  for (int trial = 0; trial < 3000; ++trial) {
    std::string text(sample);
    for (int edit = 0; edit <= trial % 4; ++edit) {
      text.replace(random() % text.size(), random() % 3, 1, letters[random() % letters.size()]);
    }
    LayeredConfig config(table);
    config.add_text(text, "damaged");
    if (!refusal([&] { merged(config); }).empty()) continue;
    ++accepted;
    LayeredConfig again(table);
    again.add_text(config.merged_yaml(), "merged");
    ASSERT_EQ(merged(again), config.merged_yaml()) << text;
  }
  EXPECT_GT(accepted, 50);
  EXPECT_LT(accepted, 1500);
}

}  // namespace
}  // namespace meltemi::driver::impl
