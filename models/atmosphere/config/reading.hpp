#pragma once

#include <algorithm>
#include <filesystem>
#include <initializer_list>
#include <stdexcept>
#include <utility>
#include <vector>

#include <meltemi/layouts/errors.hpp>
#include <meltemi/models/driver/config/config.hpp>
#include <meltemi/models/driver/config/key_rows.hpp>

// What the readers of a config's parts share.
namespace meltemi::atmosphere::impl {

using driver::impl::LayeredConfig;
using Names = std::initializer_list<std::string_view>;

inline constexpr std::string_view in_a_column = "the domain is a column";
inline constexpr auto upwinding_choices =
    driver::rules::choice("none first_order third_order vanleer_limiter");

template <class Enum>
Enum chosen(const LayeredConfig& config, std::string_view key,
            std::initializer_list<std::pair<std::string_view, Enum>> options) {
  for (const auto& [spelling, option] : options) {
    if (spelling == config.text(key)) return option;
  }
  throw std::logic_error("The table allows " + std::string(key) + ": " + config.text(key) +
                         ", which nothing reads.");
}

inline void no_effect(LayeredConfig& config, Names names, std::string_view why) {
  for (const auto name : names) config.no_effect(name, why);
}

inline bool all_valid(const LayeredConfig& config, Names names) {
  return std::ranges::all_of(names, [&](auto name) { return config.is_valid(name); });
}

/// The paths that a key gives.
inline std::vector<std::filesystem::path> files_of(const driver::Config& config, std::string_view key) {
  std::vector<std::filesystem::path> files;
  for (const auto& entry : layers_of(config).value(key).as_list()) files.emplace_back(entry.text);
  return files;
}

/// Calls `work` if the key is valid, and reports an InputError from it as an error of that key.
void checking(auto& config, std::string_view key, const auto& work) {
  try {
    if (config.is_valid(key)) work();
  } catch (const InputError& error) {
    config.reject(key, error.what());
  }
}

}  // namespace meltemi::atmosphere::impl
