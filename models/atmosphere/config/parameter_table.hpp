#pragma once

#include <string>

#include <meltemi/models/atmosphere/config/parameters.hpp>
#include <meltemi/models/atmosphere/config/settings.hpp>
#include <meltemi/models/driver/config/config.hpp>

namespace meltemi::atmosphere::impl {

/// The defaults, overridden by the files of the `toml` key. `settings` says which of them can act.
Parameters read_parameters(driver::Config& config, const Settings& settings);

/// As a parameter file.
std::string to_toml(const Parameters& parameters);

/// The parameters' part of the reference page.
std::string describe_parameters();

}  // namespace meltemi::atmosphere::impl
