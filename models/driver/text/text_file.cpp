#include <array>
#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <system_error>

#include <meltemi/layouts/errors.hpp>
#include <meltemi/models/driver/text/text_file.hpp>

namespace meltemi::driver::impl {
namespace {

constexpr std::size_t largest_file = std::size_t{1} << 20U;

std::string last_error() { return std::generic_category().message(errno); }

void append_utf8(std::string& text, char32_t code) {
  constexpr std::array<char32_t, 4> lead = {0x00, 0xC0, 0xE0, 0xF0};
  const unsigned trailing =
      (code >= 0x80 ? 1U : 0U) + (code >= 0x800 ? 1U : 0U) + (code >= 0x10000 ? 1U : 0U);
  text += static_cast<char>(lead.at(trailing) | (code >> (6 * trailing)));
  for (unsigned left = trailing; left > 0; --left) {
    text += static_cast<char>(0x80U | ((code >> (6 * (left - 1))) & 0x3FU));
  }
}

std::string from_utf16(std::string_view bytes, bool big_endian) {
  const auto unit = [&](std::size_t at) -> char32_t {
    const char32_t first = static_cast<unsigned char>(bytes[at]);
    const char32_t second = static_cast<unsigned char>(bytes[at + 1]);
    return big_endian ? first << 8U | second : second << 8U | first;
  };
  std::string text;
  for (std::size_t at = 0; at + 1 < bytes.size(); at += 2) {
    char32_t code = unit(at);
    if ((code & 0xFC00U) == 0xD800U && at + 3 < bytes.size()) {
      at += 2;
      code = 0x10000U + ((code & 0x3FFU) << 10U) + (unit(at) & 0x3FFU);
    }
    append_utf8(text, code);
  }
  return text;
}

// Bytes that are not UTF-8 are taken as Latin-1, which is how older editors save a degree sign.
std::string from_utf8_or_latin1(std::string_view bytes) {
  const auto byte = [&](std::size_t at) -> unsigned {
    return at < bytes.size() ? static_cast<unsigned char>(bytes[at]) : 0U;
  };
  std::string text;
  for (std::size_t at = 0; at < bytes.size();) {
    const unsigned lead = byte(at);
    const std::size_t length =
        1U + (lead >= 0xC2 ? 1U : 0U) + (lead >= 0xE0 ? 1U : 0U) + (lead >= 0xF0 ? 1U : 0U);
    bool is_sequence = length > 1 && lead < 0xF5;
    for (std::size_t k = 1; k < length; ++k) is_sequence = is_sequence && (byte(at + k) & 0xC0U) == 0x80U;
    if (is_sequence) {
      text += bytes.substr(at, length);
      at += length;
    } else {
      append_utf8(text, lead);
      ++at;
    }
  }
  return text;
}

std::string decode(std::string_view bytes) {
  // Without a byte-order mark, the zero half of an ASCII letter gives UTF-16 away.
  if (bytes.starts_with("\xFF\xFE") || (bytes.size() > 1 && bytes[1] == 0)) return from_utf16(bytes, false);
  if (bytes.starts_with("\xFE\xFF") || (bytes.size() > 1 && bytes[0] == 0)) return from_utf16(bytes, true);
  return from_utf8_or_latin1(bytes);
}

std::string replace_all(std::string_view text, std::string_view from, std::string_view to) {
  std::string result;
  for (auto at = text.find(from); at != std::string_view::npos; at = text.find(from)) {
    result.append(text.substr(0, at)).append(to);
    text.remove_prefix(at + from.size());
  }
  return result.append(text);
}

}  // namespace

std::filesystem::path user_path(const std::string& text) {
  const char* const home = std::getenv("HOME");
  return home != nullptr && text.starts_with("~/") ? home + text.substr(1) : text;
}

std::string read_text_file(const std::filesystem::path& path) {
  const std::string name = path.string();
  std::error_code ignored;
  if (std::filesystem::is_directory(path, ignored)) throw InputError(name + ": is a folder, not a file");
  std::ifstream file(path, std::ios::binary);
  if (!file) throw InputError(name + ": cannot be read: " + last_error());
  std::string bytes(largest_file + 1, '\0');
  file.read(bytes.data(), static_cast<std::streamsize>(bytes.size()));
  bytes.resize(static_cast<std::size_t>(file.gcount()));
  if (bytes.size() > largest_file) throw InputError(name + ": is larger than the limit of 1 MiB");

  std::string text = decode(bytes);
  if (text.find('\0') != std::string::npos) throw InputError(name + ": is not UTF-8 or UTF-16 text");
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
