#pragma once

#include <string>

#include <meltemi/models/atmosphere/config/parameters.hpp>
#include <meltemi/models/atmosphere/config/settings.hpp>
#include <meltemi/models/driver/config/layered_config.hpp>

namespace meltemi::atmosphere::impl {

/// The defaults, overridden by the files of the `toml` key. `settings` says which of them can act.
Parameters read_parameters(driver::impl::LayeredConfig& config, const Settings& settings);

/// As a parameter file.
std::string to_toml(const Parameters& parameters);

/// The parameters' part of the reference page.
std::string describe_parameters();

/// One that can differ between the members of an ensemble.
struct VariableParameter {
  std::string_view name;
  std::string_view units;
  Parameter member;
  driver::impl::Rule rule;
  std::string_view why_no_effect;  ///< Empty if it acts.
};
std::vector<VariableParameter> variable_parameters(const Settings& settings);

}  // namespace meltemi::atmosphere::impl
