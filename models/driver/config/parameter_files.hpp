#pragma once

#include <string_view>
#include <vector>

#include <meltemi/models/driver/config/config.hpp>

namespace meltemi::driver::impl {

/// The `value` of each table in the TOML files that `key` lists, named after its table.
/// A path is tried against the working directory, then the folder of the config file that names it, then
/// each folder above that. Problems go to the config's findings.
std::vector<Value> read_parameter_files(Config& config, std::string_view key);

}  // namespace meltemi::driver::impl
