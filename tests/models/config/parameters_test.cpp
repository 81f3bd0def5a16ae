#include <meltemi/models/atmosphere/config/parameter_reading.hpp>
#include <meltemi/models/driver/config/parameter_files.hpp>

#include "read_job.hpp"

namespace meltemi::atmosphere::impl {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(ParametersUnit, FilesAboveTheConfigOverrideDefaults) {
  test::ScratchFolder folder;
  folder.write("toml/small.toml",
               "[planet_radius]\r\nvalue = 50000\r\ntype = \"float\"\r\n[zd_rayleigh]\r\nvalue = 1.0\r\n");
  const auto [job, notices] = read_files({folder.write("config/case.yml", "toml: toml/small.toml")});
  EXPECT_EQ(job.blueprint.settings.constants, Constants{.planet_radius = 5e4});
  EXPECT_EQ(job.blueprint.settings.parameters["zd_rayleigh"], 1);
  EXPECT_THAT(notices, ElementsAre(HasSubstr("zd_rayleigh has no effect")));
  const std::string& saved = job.run.provenance.parameters;
  EXPECT_EQ(to_toml(blueprint_from("toml: " + folder.write("saved.toml", saved)).settings.parameters), saved);
}

TEST(ParametersUnit, ANewNameIsNoChangeForAnOldCheckpoint) {
  using driver::impl::parameters_agree;
  EXPECT_TRUE(parameters_agree("[a]\nvalue = 1", "[b]\nvalue = 2\n[a]\nvalue = 1"));
  EXPECT_FALSE(parameters_agree("[a]\nvalue = 1", "[b]\nvalue = 2\n[a]\nvalue = 3"));
}

TEST(ParametersUnit, RefusesBadFiles) {
  test::ScratchFolder folder;
  const auto typo = folder.write("typo.toml", "[planet_radious]\nvalue = 1");
  const auto good = folder.write("good.toml", "[C_H]\nvalue = 1");
  expect_refusals(
      {{"toml: " + typo, "typo.toml:2: planet_radious: 1: unknown parameter; did you mean planet_radius?"},
       {"toml: [" + good + ", " + good + "]", "already set at"},
       {"toml: absent.toml", "no such file"},
       {"toml: " + folder.write("a.toml", "[planet_radius]\nvalue = -1"), "a number above 0"},
       {"toml: " + folder.write("b.toml", "planet_radius = 1"), "value = NUMBER"},
       {"toml: " + folder.write("c.toml", "[C_H]\nvalue = 1,5"), "c.toml:2: not valid TOML"},
       {"toml: " + folder.write("h.toml", "[$C_H]\nvalue = 1"), "h.toml:1: not valid TOML"},
       {"toml: " + folder.write("d.toml", "[gas_constant_dry_air]\nvalue = 2000"), "must exceed"}});
  for (const std::string& bytes :
       {std::string("\xFF\xFE[\0C\0_\0H\0]\0", 12), std::string("[\0C\0_\0H\0]\0", 10),
        std::string("# 20\xB0\n[C_H]\nvalue = 1")})
    expect_refusals({{"toml: " + folder.write("e.toml", bytes), "e.toml: is not UTF-8"}});
  expect_refusals({{"toml: " + folder.write("f.toml", "```toml\n[C_H]\nvalue = 1\n```"), "Markdown fences"}});
  EXPECT_THAT(read_text("toml: " + folder.write("g.toml", "")).notices,
              ElementsAre(HasSubstr("sets no parameter")));
  EXPECT_THAT(read_text("strict_params: false\ntoml: " + typo).notices, ElementsAre(HasSubstr("is ignored")));
}

}  // namespace
}  // namespace meltemi::atmosphere::impl
