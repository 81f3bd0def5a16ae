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
#include <meltemi/models/driver/model.hpp>

namespace meltemi::driver {

/// Layers of YAML over a table of keys; the last value of a key wins.
/// Bad input goes to findings() instead of being thrown, and a refused value reads as the key's default.
class Config {
 public:
  /// The table must outlive the config.
  explicit Config(std::span<const Key> keys);

  void add_file(const std::filesystem::path& path);
  void add_text(std::string_view yaml, const std::string& source);
  /// Adds "KEY=VALUE", where VALUE is YAML.
  void add_assignment(std::string_view assignment);
  /// Adds one value. A mapping stands for its `value:` entry.
  void add(std::string_view key, const Value& value);

  /// Reports the values that the table refuses, the keys that have no effect, and unknown keys.
  void check(bool unknown_keys_are_errors);

  /// Whether a layer gave the key a value.
  [[nodiscard]] bool is_set(std::string_view key) const;
  /// False if the key's value was refused, so that checks which build on it can be left out.
  [[nodiscard]] bool is_valid(std::string_view key) const;
  /// In its standard spelling.
  [[nodiscard]] const Value& value(std::string_view key) const;
  /// Empty for null.
  [[nodiscard]] const std::string& text(std::string_view key) const { return value(key).text; }
  [[nodiscard]] bool flag(std::string_view key) const { return text(key) == "true"; }
  [[nodiscard]] double real(std::string_view key) const;
  [[nodiscard]] int integer(std::string_view key) const { return static_cast<int>(real(key)); }
  [[nodiscard]] Duration duration(std::string_view key) const;

  /// Records an error at the place where the key was set.
  void reject(std::string_view key, std::string_view why);
  /// Records a notice if the key was set.
  void no_effect(std::string_view key, std::string_view why);
  Findings& findings() { return findings_; }

  /// The files added, in order.
  [[nodiscard]] const std::vector<std::filesystem::path>& files() const { return files_; }
  /// The keys that act or were set, as a config file that gives the same run.
  [[nodiscard]] std::string merged_yaml() const;

 private:
  struct Entry {
    const Key* key;
    Value fallback;
    std::optional<Value> given;
    std::string refusal;  // Why `given` cannot be used; empty if it can.
  };
  [[nodiscard]] const Entry& entry(std::string_view key) const;

  std::vector<Entry> entries_;
  std::vector<Value> unknown_;
  std::vector<std::filesystem::path> files_;
  Findings findings_;
};

}  // namespace meltemi::driver
