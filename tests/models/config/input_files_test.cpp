#include <meltemi/models/driver/text/text_file.hpp>

#include "read_job.hpp"

namespace meltemi::atmosphere::impl {
namespace {

namespace fs = std::filesystem;
using test::refusal;
using testing::ElementsAre;
using testing::HasSubstr;

TEST(InputFilesUnit, TheMergedConfigCarriesEveryByteOfASmallFile) {
  test::ScratchFolder folder;
  std::string all_bytes;
  for (int byte = 0; byte < 256; ++byte) all_bytes += static_cast<char>(byte);
  for (const std::string& bytes :
       std::vector<std::string>{"z,T\r\n0, \"300\" # \\n\n\n", "", "null", " 20\xB0",
                                "\xEF\xBB\xBF\xC2\xA0°\xC2\x85\r", all_bytes}) {
    const std::string original = folder.write("in/table.csv", bytes);
    const std::string saved =
        read_users_job({folder.write("in/case.yml", "table: table.csv")}).run.provenance.config;
    fs::remove(original);
    fs::path copy;
    {
      const auto job = read_users_job({folder.write("saved.yml", saved)});
      copy = job.config.text("table");
      EXPECT_EQ(copy.filename(), "table.csv");
      EXPECT_EQ(driver::impl::read_bytes(copy), bytes);
      EXPECT_EQ(job.run.provenance.config, saved);
    }
    EXPECT_FALSE(fs::exists(copy.parent_path()));
  }
}

TEST(InputFilesUnit, ALargeFileGetsItsAbsolutePathAndAChecksum) {
  test::ScratchFolder folder;
  const std::string config = folder.write("in/case.yml", "table: ../in/large.nc");
  std::string bytes(2'000'000, '\0');
  const std::string path = fs::canonical(folder.write("in/large.nc", bytes));
  const std::string saved = read_users_job({config}).run.provenance.config;
  EXPECT_THAT(saved, HasSubstr("table: " + path + "  # checksum "));
  EXPECT_EQ(read_users_job({folder.write("saved.yml", saved)}).config.text("table"), path);
  bytes.back() = 1;
  folder.write("in/large.nc", bytes);
  EXPECT_NE(read_users_job({config}).run.provenance.config, saved);
}

TEST(InputFilesUnit, OnlyAFileThatIsNeededMustBeThere) {
  test::ScratchFolder folder;
  for (const auto& entry : Cases{{"table: absent.csv", "no such file"},
                                 {"table: {name: a.csv}", "expected a path, or a file's contents"},
                                 {"table: {name: ../a.csv, text: x}", "without folders"}}) {
    EXPECT_THAT(refusal([&] { read_users_job({folder.write("case.yml", entry.first)}); }),
                HasSubstr(entry.second));
  }
  expect_refusals({{"toml: [[a.toml]]", "expected a path"}, {"toml: [{name: a.toml}]", "expected a path"}});
  EXPECT_THAT(read_text("sounding_file: absent.csv").notices, ElementsAre(HasSubstr("has no effect")));
}

}  // namespace
}  // namespace meltemi::atmosphere::impl
