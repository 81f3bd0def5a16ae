#pragma once

#include <filesystem>
#include <string_view>

#include <meltemi/models/driver/config/layered_config.hpp>

namespace meltemi::driver::impl {

/// In a merged config, this and the checksum of its files end the line of a key that names files.
inline constexpr std::string_view checksum_comment = "  # checksum ";

/// The absolute path of the file that an entry names. It is looked for in the working directory, and in the
/// nearest folder that has it, from that of the config file upwards; for --set, of each config file. Throws
/// InputError if there is none, or two that differ.
std::filesystem::path locate(const Value& entry, const LayeredConfig& config);

/// Gives each key that names files their absolute paths, and lets the merged config carry the small ones. A
/// carried file is read from a temporary copy. Keys whose files are not found stay as they are.
void resolve_input_files(LayeredConfig& config);

/// Rejects those keys, unless the model has done so or has no use for them.
void reject_missing_files(LayeredConfig& config);

}  // namespace meltemi::driver::impl
