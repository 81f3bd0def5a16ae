#pragma once

#include <span>

#include <meltemi/models/atmosphere/config/reading.hpp>

namespace meltemi::atmosphere::impl {

/// The keys of ClimaAtmos that are refused, have no effect, or are an old spelling of one that acts.
std::span<const driver::Key> climaatmos_keys();

/// Gives today's keys the values that those of 2024 imply.
void translate_keys_of_2024(LayeredConfig& config);

/// Those that are set.
std::vector<std::string_view> keys_of_2024_in(const LayeredConfig& config);

}  // namespace meltemi::atmosphere::impl
