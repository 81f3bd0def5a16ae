#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <utility>

#include <meltemi/models/driver/config/layered_config.hpp>

namespace meltemi::driver {

/// The values of a model's keys. Asking for a key that the model does not have throws std::logic_error.
class Config {
 public:
  /// A choice or a name, in its standard spelling; empty for null.
  [[nodiscard]] const std::string& text(std::string_view key) const { return layers_.text(key); }
  /// Whether it is `true`.
  [[nodiscard]] bool flag(std::string_view key) const { return layers_.flag(key); }
  /// Any number.
  [[nodiscard]] double real(std::string_view key) const { return layers_.real(key); }
  /// A whole number.
  [[nodiscard]] int integer(std::string_view key) const { return layers_.integer(key); }
  /// A length of time.
  [[nodiscard]] Duration duration(std::string_view key) const { return layers_.duration(key); }

  /// Whether a file or --set gave the key a value.
  [[nodiscard]] bool is_set(std::string_view key) const { return layers_.is_set(key); }
  /// False if the key's value was refused, so that checks which build on it can be left out. It then reads
  /// as the key's default.
  [[nodiscard]] bool is_valid(std::string_view key) const { return layers_.is_valid(key); }
  /// Records an error at the place where the key was set. All errors are reported together.
  void reject(std::string_view key, std::string_view why) { layers_.reject(key, why); }
  /// Records a notice if the key was set.
  void no_effect(std::string_view key, std::string_view why) { layers_.no_effect(key, why); }

  // The driver's ways in; not for programs.
  explicit Config(impl::LayeredConfig layers) : layers_(std::move(layers)) {}
  friend impl::LayeredConfig& layers_of(Config& config) { return config.layers_; }
  friend const impl::LayeredConfig& layers_of(const Config& config) { return config.layers_; }
  friend std::filesystem::path& restart_file_of(Config& config) { return config.restart_file_; }

 private:
  impl::LayeredConfig layers_;
  std::filesystem::path restart_file_;  // Empty if the run starts afresh.
};

}  // namespace meltemi::driver
