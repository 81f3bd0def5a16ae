#include <algorithm>
#include <fstream>

#include <fmt/format.h>

#include <meltemi/layouts/errors.hpp>
#include <meltemi/models/driver/output/netcdf_file.hpp>
#include <meltemi/models/driver/output/superseded.hpp>
#include <meltemi/models/driver/run/summary.hpp>
#include <meltemi/models/driver/text/strings.hpp>
#include <meltemi/models/driver/text/text_file.hpp>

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

// Each of these gives the count of records that it has moved.
std::size_t split_netcdf(OutputFolder& folder, const SeriesStart& start) {
  const fs::path path = folder.path() / start.file_name;
  const NetcdfFile file(path, NetcdfFile::Mode::read);
  if (file.variable_names().at(0) != "time" || !file.is_classic())
    throw InputError(path.string() + ": is not in the form that Meltemi writes");
  const std::vector<double> times = file.read_records(0, 0, file.shape(0).at(0));
  const std::size_t kept = count_before(times, start.time);
  if (kept == times.size()) return 0;
  const fs::path aside = folder.reclaim(start.file_name + ".superseded");
  if (kept == 0) {
    fs::rename(path, aside);
  } else {
    file.copy_records_from(kept, aside);
    keep_first_records(path, kept);
  }
  return times.size() - kept;
}

std::size_t split_text(OutputFolder& folder, const SeriesStart& start) {
  const fs::path path = folder.path() / start.file_name;
  std::ifstream file(path);
  std::uintmax_t kept_bytes = 0;
  std::string later;
  for (std::string line; std::getline(file, line);) {
    const auto time = parse_number(line.substr(0, line.find(' ')));
    if (later.empty() && !file.eof() && time && *time < seconds(start.time)) {
      kept_bytes += line.size() + 1;
    } else {
      later += line + "\n";
    }
  }
  if (!later.empty()) {
    write_text_file(folder.reclaim(start.file_name + ".superseded"), later);
    fs::resize_file(path, kept_bytes);
  }
  if (fs::is_empty(path)) fs::remove(path);
  return std::ranges::count(later, '\n');
}

// A run without this key was not meant to be a link in the chain.
bool detected_restarts(const fs::path& folder) {
  return std::ranges::any_of(listed_files(folder), [&](const std::string& name) {
    std::ifstream config(folder / name);
    for (std::string line; name.ends_with(".yml") && std::getline(config, line);) {
      if (line == "detect_restart_file: true") return true;
    }
    return false;
  });
}

void set_aside_in(const fs::path& path, const std::vector<SeriesStart>& starts, Log& log) {
  OutputFolder folder(path);
  std::size_t moved = 0;
  for (const std::string& name : listed_files(path)) {
    if (name.ends_with(partial_ending)) fs::remove(path / name);
    const auto start = std::ranges::find(starts, name, &SeriesStart::file_name);
    if (start == starts.end()) continue;
    try {
      moved += name.ends_with(".txt") ? split_text(folder, *start) : split_netcdf(folder, *start);
    } catch (const std::logic_error& error) {
      log.notice(fmt::format("{} may hold records that this run writes again: {}", name, error.what()));
    }
  }
  if (moved == 0) return;
  log.notice(fmt::format(
      "This run writes {} records of {} again; the old ones are now in files that end in .superseded.", moved,
      path.string()));
}

}  // namespace

void set_aside_superseded(const RunSettings& settings, const std::vector<SeriesStart>& starts, Log& log) {
  if (!settings.resumes_job) return;
  for (const fs::path& folder : earlier_runs(settings.folder)) {
    const bool holds_checkpoint =
        settings.restart_file && settings.restart_file->parent_path() / "" == folder / "";
    // Without a checkpoint, only a run that was cut off is being repeated.
    if (!settings.restart_file && fs::exists(folder / summary_name)) return;
    if (holds_checkpoint || detected_restarts(folder)) set_aside_in(folder, starts, log);
    if (holds_checkpoint) return;
  }
}

}  // namespace meltemi::driver::impl
