#pragma once

#include <meltemi/models/atmosphere/config/parameters.hpp>
#include <meltemi/models/atmosphere/config/reading.hpp>

namespace meltemi::atmosphere::impl {

std::vector<driver::Key> parameter_keys();

/// Overrides the defaults by the files of the `toml` key, and by the entries of `ensemble` for so many
/// members.
void read_parameters(LayeredConfig& config, int members, Parameters& parameters);

/// Gives notice of those that were set in vain.
void note_idle_parameters(LayeredConfig& config, const Parameters& parameters);

/// As a parameter file.
std::string to_toml(const Parameters& parameters);

}  // namespace meltemi::atmosphere::impl
