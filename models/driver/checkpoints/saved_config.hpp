#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include <meltemi/models/driver/time/duration.hpp>

namespace meltemi::driver::impl {

/// A merged config, as a run's folder and its checkpoints keep it.
class SavedConfig {
 public:
  explicit SavedConfig(const std::string& merged_yaml);

  /// Whether the run was to continue its job, wherever that had got to.
  [[nodiscard]] bool resumes_job() const;
  /// The value of a key of time; nothing if it has been spoilt.
  [[nodiscard]] std::optional<Duration> time(const std::string& key) const;
  /// Each difference that bears on the solution, such as "dt was 10mins".
  [[nodiscard]] std::vector<std::string> changes_since(const SavedConfig& earlier) const;
  /// Also those in what is written or checked.
  [[nodiscard]] std::vector<std::string> all_changes_since(const SavedConfig& earlier) const;
  /// Whether both describe the same solution, however far they follow it and whatever they write.
  [[nodiscard]] bool matches(const SavedConfig& earlier) const;

 private:
  [[nodiscard]] std::string text(const std::string& key) const;
  [[nodiscard]] std::vector<std::string> changes(const SavedConfig& earlier,
                                                 bool (*counts)(const std::string& key)) const;

  std::map<std::string, std::string> values_;
};

}  // namespace meltemi::driver::impl
