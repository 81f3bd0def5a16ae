#pragma once

#include <vector>

#include <meltemi/models/atmosphere/config/settings.hpp>
#include <meltemi/models/driver/output/variable.hpp>

namespace meltemi::atmosphere::impl {

/// What an atmosphere with these settings can write.
std::vector<driver::Variable> variables(const Settings& settings);
std::vector<driver::Variable> all_variables();

/// The short names of those that have levels.
std::vector<std::string> names_with_levels(const Settings& settings);

driver::DefaultSet default_set();

}  // namespace meltemi::atmosphere::impl
