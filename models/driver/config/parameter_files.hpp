#pragma once

#include <string_view>
#include <vector>

#include <meltemi/models/driver/config/input_files.hpp>

namespace meltemi::driver::impl {

/// The `value` of each table in the TOML files that `key` lists, named after its table. Problems go to the
/// config's findings.
std::vector<Value> read_parameter_files(LayeredConfig& config, std::string_view key);

}  // namespace meltemi::driver::impl
