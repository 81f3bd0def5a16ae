#include <algorithm>
#include <sstream>

#include <fmt/format.h>

#include <meltemi/layouts/errors.hpp>
#include <meltemi/models/driver/checkpoints/saved_config.hpp>
#include <meltemi/models/driver/config/input_files.hpp>
#include <meltemi/models/driver/interface/common_keys.hpp>
#include <meltemi/models/driver/text/strings.hpp>
#include <meltemi/models/driver/time/period.hpp>

namespace meltemi::driver::impl {
namespace {

bool bears_on_solution(const std::string& key) {
  return key == "dt" || std::ranges::count(common_keys(), key, &Key::name) == 0;
}

// Empty unless the value names files.
std::string checksum_in(const std::string& value) {
  const auto at = value.rfind(checksum_comment);
  return at == std::string::npos ? "" : value.substr(at);
}

// Empty if there is none. A file is known by its contents, wherever it lies.
std::string change_of(const std::string& key, const std::string& before, const std::string& now) {
  const bool had_no_files = before == "~" || before == "[]";
  if (!checksum_in(before).empty()) {
    return checksum_in(before) == checksum_in(now) ? "" : key + " had other contents";
  }
  // Checkpoints of format 1 hold only the names of files.
  if (before == now || (!checksum_in(now).empty() && !had_no_files)) return {};
  return fmt::format("{} was {}", key, excerpt(before));
}

}  // namespace

SavedConfig::SavedConfig(const std::string& merged_yaml) {
  std::istringstream lines(merged_yaml);
  std::string key;
  for (std::string line; std::getline(lines, line);) {
    const auto colon = line.find(':');
    if (line.starts_with(' ') && !key.empty()) {
      values_[key] += (values_[key].empty() ? "" : " ") + std::string(trim(line));
    } else if (colon != std::string::npos && !line.starts_with('#')) {
      key = line.substr(0, colon);
      values_[key] = trim(std::string_view(line).substr(colon + 1));
    }
  }
}

std::string SavedConfig::text(const std::string& key) const {
  const auto found = values_.find(key);
  return found == values_.end() ? "" : found->second;
}

bool SavedConfig::resumes_job() const {
  return text("detect_restart_file") == "true" && text("restart_file") == "~";
}

std::optional<Duration> SavedConfig::time(const std::string& key) const {
  try {
    return parse_duration(text(key));
  } catch (const InputError&) {
    return std::nullopt;
  }
}

std::vector<std::string> SavedConfig::changes(const SavedConfig& earlier,
                                              bool (*counts)(const std::string& key)) const {
  std::vector<std::string> found;
  for (const auto& [key, before] : earlier.values_) {
    if (std::string change = change_of(key, before, text(key)); !change.empty() && counts(key))
      found.push_back(std::move(change));
  }
  for (const auto& [key, now] : values_) {
    if (!earlier.values_.contains(key) && counts(key)) found.push_back(key + " was not set");
  }
  return found;
}

std::vector<std::string> SavedConfig::changes_since(const SavedConfig& earlier) const {
  return changes(earlier, bears_on_solution);
}

std::vector<std::string> SavedConfig::all_changes_since(const SavedConfig& earlier) const {
  return changes(earlier, [](const std::string& key) {
    return key != "t_end" && key != "restart_file" && key != "detect_restart_file";
  });
}

bool SavedConfig::matches(const SavedConfig& earlier) const {
  return changes_since(earlier).empty() && text("start_date") == earlier.text("start_date") &&
         text("t_start") == earlier.text("t_start");
}

}  // namespace meltemi::driver::impl
