#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace meltemi::driver::impl {

/// A path from a config, with a leading "~/" expanded as a shell would.
std::filesystem::path user_path(const std::string& text);

inline constexpr std::size_t largest_text_file = std::size_t{1} << 20U;

/// A whole file. Throws InputError if it is missing or larger than 1 MiB.
std::string read_bytes(const std::filesystem::path& path);

/// The same, with LF line ends and plain spaces. It is not decoded: that is left to its parser.
std::string read_text_file(const std::filesystem::path& path);

/// UTF-16 text and binary files have one.
inline bool has_zero_byte(std::string_view bytes) { return bytes.find('\0') != std::string_view::npos; }

/// Replaces or extends a file. Throws MachineError.
void write_text_file(const std::filesystem::path& path, std::string_view text, bool append = false);

}  // namespace meltemi::driver::impl
