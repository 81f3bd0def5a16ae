#pragma once

#include <algorithm>
#include <initializer_list>
#include <stdexcept>
#include <utility>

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

}  // namespace meltemi::atmosphere::impl
