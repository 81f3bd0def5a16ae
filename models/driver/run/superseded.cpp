#include <algorithm>
#include <fstream>

#include <fmt/format.h>

#include <meltemi/layouts/errors.hpp>
#include <meltemi/models/driver/netcdf/netcdf_file.hpp>
#include <meltemi/models/driver/output/compression.hpp>
#include <meltemi/models/driver/run/superseded.hpp>
#include <meltemi/models/driver/text/strings.hpp>

namespace meltemi::driver::impl {
namespace {

namespace fs = std::filesystem;

// A record that was never finished has no time of its own, so the times stop rising there.
std::size_t count_before(const std::vector<double>& times, Duration first) {
  std::size_t count = 0;
  while (count < times.size() && times[count] < seconds(first) &&
         (count == 0 || times[count] > times[count - 1]))
    ++count;
  return count;
}

// Ends the name of the shorter copy, until it takes the place of the whole file.
constexpr std::string_view copy_ending = ".shortened";

// The records of a file that stay in its series, and that do not.
struct Split {
  std::size_t kept = 0;
  std::size_t later = 0;
  std::uintmax_t kept_bytes = 0;  // Of a text file.
  bool is_compressed = false;
};

Split split_netcdf(const fs::path& path, Duration first) {
  const NetcdfFile file(path, NetcdfFile::Mode::read);
  if (file.variable_names().at(0) != "time")
    throw InputError(path.string() + ": is not in the form that Meltemi writes");
  const std::vector<double> times = file.read_records(0, 0, file.shape(0).at(0));
  const std::size_t kept = count_before(times, first);
  return {.kept = kept, .later = times.size() - kept, .is_compressed = !file.is_classic()};
}

Split split_text(const fs::path& path, Duration first) {
  Split split;
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    const auto time = parse_number(line.substr(0, line.find(' ')));
    if (split.later == 0 && !file.eof() && time && *time < seconds(first)) {
      ++split.kept;
      split.kept_bytes += line.size() + 1;
    } else {
      ++split.later;
    }
  }
  return split;
}

fs::path claim_unused(OutputFolder& folder, const std::string& file_name) {
  std::string name = file_name + ".superseded";
  for (int number = 2; folder.holds(name); ++number)
    name = fmt::format("{}.{}.superseded", file_name, number);
  return folder.claim(name);
}

// Gives the count of records that have left the series.
std::size_t set_aside(OutputFolder& folder, const SeriesStart& start) {
  const fs::path path = folder.path() / start.file_name;
  const bool is_text = start.file_name.ends_with(".txt");
  const Split split = is_text ? split_text(path, start.time) : split_netcdf(path, start.time);
  if (split.later == 0) return 0;
  const fs::path aside = claim_unused(folder, start.file_name);
  if (split.kept == 0) {
    fs::rename(path, aside);
    return split.later;
  }
  const fs::path copy = folder.claim(start.file_name + std::string(copy_ending));
  try {
    if (!split.is_compressed) fs::copy_file(path, copy);
  } catch (const fs::filesystem_error& error) {
    std::error_code ignored;
    fs::remove(copy, ignored);
    throw MachineError(copy.string() + ": cannot be written: " + error.code().message());
  }
  if (is_text) {
    fs::resize_file(copy, split.kept_bytes);
  } else if (split.is_compressed) {
    copy_deflated(path, copy, 1, split.kept);
  } else {
    keep_first_records(copy, split.kept);
  }
  force_to_disk(copy);
  fs::rename(path, aside);
  fs::rename(copy, path);
  return split.later;
}

// A copy is whole once its original has made room for it.
void tidy_up(const fs::path& folder) {
  for (const std::string& name : listed_files(folder)) {
    if (name.ends_with(partial_ending)) fs::remove(folder / name);
    if (!name.ends_with(copy_ending)) continue;
    if (const fs::path original = (folder / name).replace_extension(); fs::exists(original)) {
      fs::remove(folder / name);
    } else {
      fs::rename(folder / name, original);
    }
  }
}

void set_aside_in(OutputFolder& folder, const std::vector<SeriesStart>& starts, Log& log) {
  tidy_up(folder.path());
  std::size_t moved = 0;
  for (const std::string& name : listed_files(folder.path())) {
    const auto start = std::ranges::find(starts, name, &SeriesStart::file_name);
    if (start == starts.end()) continue;
    try {
      moved += set_aside(folder, *start);
    } catch (const std::logic_error& error) {
      log.notice(fmt::format("{} may hold records that this run writes again: {}", name, error.what()));
    }
  }
  if (moved == 0) return;
  force_to_disk(folder.path());
  log.notice(fmt::format(
      "This run writes {} records of {} again; the files that held them are kept whole, as *.superseded.",
      moved, folder.path().string()));
}

}  // namespace

void set_aside_superseded(const std::vector<fs::path>& unfinished_runs,
                          const std::vector<SeriesStart>& starts, Log& log) {
  // The last comes first: if any is still going, it is that one.
  for (auto path = unfinished_runs.rbegin(); path != unfinished_runs.rend(); ++path) {
    OutputFolder folder(*path);
    set_aside_in(folder, starts, log);
  }
}

}  // namespace meltemi::driver::impl
