#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include <meltemi/models/driver/config/input_files.hpp>

namespace meltemi::driver::impl {

/// The `value` of each table in the TOML files that `key` lists, named after its table. Problems go to the
/// config's findings.
std::vector<Value> read_parameter_files(LayeredConfig& config, std::string_view key);

/// The `value` of one table of a TOML text that a run has written.
std::optional<double> stored_parameter(const std::string& text, const std::string& name);

/// Whether two TOML texts give equal values to the names that both have. A later version may name more.
bool parameters_agree(const std::string& first, const std::string& second);

}  // namespace meltemi::driver::impl
