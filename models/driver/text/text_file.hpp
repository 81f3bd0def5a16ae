#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace meltemi::driver::impl {

/// A path from a config, with a leading "~/" expanded as a shell would.
std::filesystem::path user_path(const std::string& text);

/// The text of a config or parameter file as UTF-8 with LF line ends, however it was saved.
/// Throws InputError if it is missing, binary or larger than 1 MiB.
std::string read_text_file(const std::filesystem::path& path);

/// Replaces or extends a file. Throws MachineError.
void write_text_file(const std::filesystem::path& path, std::string_view text, bool append = false);

}  // namespace meltemi::driver::impl
