#pragma once

#include <functional>
#include <optional>

#include <meltemi/models/atmosphere/config/parameters.hpp>
#include <meltemi/models/atmosphere/config/reading.hpp>
#include <meltemi/models/atmosphere/thermodynamics/constants.hpp>

// The air and the planet, as a config describes them.
namespace meltemi::atmosphere::impl {

std::vector<driver::Key> moisture_keys();
std::optional<Moisture> read_moisture(LayeredConfig& config);

/// One for each member of Constants.
std::vector<Parameter> constants_as_parameters();

/// `value_of` gets the name and the default of each.
Constants constants_from(const std::function<double(const std::string&, double)>& value_of);

/// Also says which of them have no effect.
Constants read_constants(LayeredConfig& config, Parameters& parameters,
                         const std::optional<Moisture>& moisture);

}  // namespace meltemi::atmosphere::impl
