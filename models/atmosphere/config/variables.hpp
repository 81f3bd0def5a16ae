#pragma once

#include <string>
#include <vector>

#include <meltemi/models/atmosphere/config/settings.hpp>
#include <meltemi/models/driver/model.hpp>

namespace meltemi::atmosphere {

/// What an atmosphere with these settings can write.
std::vector<driver::Variable> variables(const Settings& settings);

/// Short names of the variables that the default set of diagnostics averages.
std::vector<std::string> default_averages(const Settings& settings);

}  // namespace meltemi::atmosphere
