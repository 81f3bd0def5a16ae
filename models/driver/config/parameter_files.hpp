#pragma once

#include <string_view>
#include <vector>

#include <meltemi/models/driver/config/layered_config.hpp>

namespace meltemi::driver::impl {

/// The file that an entry names. It is tried against the working directory, then the folder of the config
/// file that names it, then each folder above that. Throws InputError.
std::filesystem::path locate(const Value& entry, const LayeredConfig& config);

/// The `value` of each table in the TOML files that `key` lists, named after its table. Problems go to the
/// config's findings.
std::vector<Value> read_parameter_files(LayeredConfig& config, std::string_view key);

}  // namespace meltemi::driver::impl
