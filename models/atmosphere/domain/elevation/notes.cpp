#include <algorithm>
#include <tuple>

#include <fmt/format.h>

#include <meltemi/models/atmosphere/domain/elevation/cells.hpp>
#include <meltemi/models/atmosphere/domain/elevation/notes.hpp>

namespace meltemi::atmosphere::impl::elevation {
namespace {

std::vector<std::string> describe(const Cells& cells) {
  std::vector<std::string> notes;
  if (const double percent = 100 * cells.missing_share; percent > 0) {
    notes.push_back(fmt::format(
        "{}% of the values of {} in topography_file are missing, and count as sea level.",
        percent < 1 ? fmt::format("{:.2g}", percent) : fmt::format("{:.0f}", std::min(percent, 99.0)),
        cells.variable));
  }
  if (!cells.has_units) {
    notes.push_back(fmt::format("{} in topography_file has no units. Taken as metres, it rises to {:.0f} m.",
                                cells.variable, std::ranges::max(cells.heights)));
  }
  return notes;
}

}  // namespace

std::vector<std::string> notes_on(const std::filesystem::path& path, const std::string& variable) {
  // A run reads its settings several times, and the file may hold gigabytes.
  std::error_code ignored;
  const std::tuple asked{std::filesystem::absolute(path, ignored), variable,
                         std::filesystem::last_write_time(path, ignored),
                         std::filesystem::file_size(path, ignored)};
  thread_local std::remove_const_t<decltype(asked)> answered;
  thread_local std::vector<std::string> notes;
  if (asked != answered) {
    notes = describe(read_cells(path, variable));
    answered = asked;
  }
  return notes;
}

}  // namespace meltemi::atmosphere::impl::elevation
