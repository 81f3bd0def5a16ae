#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

// The lines of a sounding file, and their cells.
namespace meltemi::atmosphere::impl::sounding_file {

struct Line {
  std::size_t number;
  std::string text, comment;
};

/// Throws InputError unless the file holds text.
std::vector<Line> read_lines(const std::filesystem::path& path);

/// The first comma or semicolon outside quotes and brackets, or else a tab, or else a space.
char separator_of(std::string_view text);

/// Cells without their quotes. A space stands for any run of blanks. Quotes and brackets keep a cell whole.
std::vector<std::string> split(std::string_view text, char separator);

/// Whether a cell says in words or marks that it has no value.
bool is_gap(std::string_view cell);

/// For a message: short, in quotes, and with any stray bytes spelled out.
std::string shown(std::string_view text);

[[noreturn]] void refuse(const std::filesystem::path& path, std::size_t line, const std::string& problem);

}  // namespace meltemi::atmosphere::impl::sounding_file
