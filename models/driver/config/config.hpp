#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <meltemi/models/driver/config/findings.hpp>
#include <meltemi/models/driver/config/key.hpp>
#include <meltemi/models/driver/time/duration.hpp>

namespace meltemi::driver {

/// The values of a model's keys. Asking for a key that the model does not have throws std::logic_error.
class Config {
 public:
  /// In its standard spelling; empty for null.
  [[nodiscard]] const std::string& text(std::string_view key) const { return value(key).text; }
  [[nodiscard]] bool flag(std::string_view key) const { return text(key) == "true"; }
  [[nodiscard]] double real(std::string_view key) const;
  [[nodiscard]] int integer(std::string_view key) const { return static_cast<int>(real(key)); }
  [[nodiscard]] Duration duration(std::string_view key) const;

  /// Whether a file or --set gave the key a value.
  [[nodiscard]] bool is_set(std::string_view key) const;
  /// False if the key's value was refused, so that checks which build on it can be left out. It then reads
  /// as the key's default.
  [[nodiscard]] bool is_valid(std::string_view key) const;
  /// Records an error at the place where the key was set. All errors are reported together.
  void reject(std::string_view key, std::string_view why);
  /// Records a notice if the key was set.
  void no_effect(std::string_view key, std::string_view why);

  // The rest is the driver's. The last value of a key wins, and bad input goes to findings().
  explicit Config(std::span<const Key> keys);
  /// What a config without keys has read, over a table.
  [[nodiscard]] Config with_keys(std::span<const Key> keys) const;

  void add_file(const std::filesystem::path& path);
  void add_text(std::string_view yaml, const std::string& source);
  /// Adds "KEY=VALUE", where VALUE is YAML.
  void add_assignment(std::string_view assignment);
  /// Adds one value. A mapping stands for its `value:` entry.
  void add(std::string_view key, const impl::Value& value);

  /// Reports the values that the table refuses, the keys that have no effect, and unknown keys.
  void check(bool unknown_keys_are_errors);
  impl::Findings& findings() { return findings_; }

  [[nodiscard]] const impl::Value& value(std::string_view key) const;
  /// The files added, in order.
  [[nodiscard]] const std::vector<std::filesystem::path>& files() const { return files_; }
  /// The keys that act or were set, as a config file that gives the same run.
  [[nodiscard]] std::string merged_yaml() const;

 private:
  struct Entry {
    Key key;
    impl::Value fallback;
    std::optional<impl::Value> given;
    std::string refusal;  // Why `given` cannot be used; empty if it can.
  };
  [[nodiscard]] const Entry& entry(std::string_view key) const;

  std::vector<Entry> entries_;
  std::vector<impl::Value> unknown_;
  std::vector<std::filesystem::path> files_;
  impl::Findings findings_;
};

}  // namespace meltemi::driver
