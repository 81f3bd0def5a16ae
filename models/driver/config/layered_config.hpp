#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <meltemi/models/driver/config/findings.hpp>
#include <meltemi/models/driver/config/key.hpp>
#include <meltemi/models/driver/time/duration.hpp>

namespace meltemi::driver::impl {

/// Files and assignments, read over a table of keys. The last value of a key wins, and bad input goes to
/// findings().
class LayeredConfig {
 public:
  explicit LayeredConfig(std::span<const Key> keys);
  /// What a config without keys has read, over a table.
  [[nodiscard]] LayeredConfig with_keys(std::span<const Key> keys) const;

  void add_file(const std::filesystem::path& path);
  void add_text(std::string_view yaml, const std::string& source);
  /// Adds "KEY=VALUE", where VALUE is YAML.
  void add_assignment(std::string_view assignment);
  /// Adds one value. A mapping stands for its `value:` entry.
  void add(std::string_view key, const Value& value);

  /// Reports the values that the table refuses, the keys that have no effect, and unknown keys.
  void check(bool unknown_keys_are_errors);
  Findings& findings() { return findings_; }

  // These are as in Config.
  [[nodiscard]] const std::string& text(std::string_view key) const { return value(key).text; }
  [[nodiscard]] bool flag(std::string_view key) const { return text(key) == "true"; }
  [[nodiscard]] double real(std::string_view key) const;
  [[nodiscard]] int integer(std::string_view key) const { return static_cast<int>(real(key)); }
  [[nodiscard]] Duration duration(std::string_view key) const;
  [[nodiscard]] bool is_set(std::string_view key) const;
  [[nodiscard]] bool is_valid(std::string_view key) const;
  void reject(std::string_view key, std::string_view why);
  void no_effect(std::string_view key, std::string_view why);

  [[nodiscard]] const Value& value(std::string_view key) const;
  [[nodiscard]] std::vector<Key> keys() const;
  /// Replaces a key's value by what it stands for. The merged config shows `yaml` for it.
  void resolve(std::string_view key, Value value, std::string yaml);
  /// Whether the key has been resolved, rejected or found to have no effect.
  [[nodiscard]] bool is_settled(std::string_view key) const { return entry(key).is_settled; }
  /// For what a resolved value refers to: it lasts as long as any copy of this config.
  void keep_alive(std::shared_ptr<const void> owner) { owners_.push_back(std::move(owner)); }
  /// The files added, in order.
  [[nodiscard]] const std::vector<std::filesystem::path>& files() const { return files_; }
  /// The keys that act or were set, as a config file that gives the same run.
  [[nodiscard]] std::string merged_yaml() const;

 private:
  struct Entry {
    Key key;
    Value fallback;
    std::optional<Value> given;
    std::string refusal;  // Why `given` cannot be used; empty if it can.
    std::string shown{};  // In the merged config, if not the value itself.
    bool is_settled = false;
  };
  Entry& entry(std::string_view key) { return const_cast<Entry&>(std::as_const(*this).entry(key)); }
  [[nodiscard]] const Entry& entry(std::string_view key) const;

  std::vector<Entry> entries_;
  std::vector<Value> unknown_;
  std::vector<std::filesystem::path> files_;
  std::vector<std::shared_ptr<const void>> owners_;
  Findings findings_;
};

}  // namespace meltemi::driver::impl
