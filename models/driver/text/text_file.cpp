#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <system_error>

#include <meltemi/layouts/errors.hpp>
#include <meltemi/models/driver/text/strings.hpp>
#include <meltemi/models/driver/text/text_file.hpp>

namespace meltemi::driver::impl {
namespace {

std::string last_error() { return std::generic_category().message(errno); }

}  // namespace

std::filesystem::path user_path(const std::string& text) {
  const char* const home = std::getenv("HOME");
  return home != nullptr && text.starts_with("~/") ? home + text.substr(1) : text;
}

std::string read_bytes(const std::filesystem::path& path) {
  const std::string name = path.string();
  std::error_code ignored;
  if (std::filesystem::is_directory(path, ignored)) throw InputError(name + ": is a folder, not a file");
  std::ifstream file(path, std::ios::binary);
  if (!file) throw InputError(name + ": cannot be read: " + last_error());
  std::string bytes(largest_text_file + 1, '\0');
  file.read(bytes.data(), static_cast<std::streamsize>(bytes.size()));
  bytes.resize(static_cast<std::size_t>(file.gcount()));
  if (bytes.size() > largest_text_file) throw InputError(name + ": is larger than the limit of 1 MiB");
  return bytes;
}

std::string read_text_file(const std::filesystem::path& path) {
  std::string text = read_bytes(path);
  if (has_zero_byte(text)) return text;  // These bytes are parts of other letters in UTF-16.
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  constexpr std::string_view no_break_space = "\xC2\xA0";  // Comes with text copied from a web page.
  text = replace_all(replace_all(text, byte_order_mark, ""), no_break_space, " ");
  return replace_all(replace_all(text, "\r\n", "\n"), "\r", "\n");
}

void write_text_file(const std::filesystem::path& path, std::string_view text, bool append) {
  std::ofstream file(path, append ? std::ios::app : std::ios::trunc);
  file << text;
  file.close();
  if (!file) throw MachineError(path.string() + ": cannot be written: " + last_error());
}

}  // namespace meltemi::driver::impl
