#pragma once

#include <algorithm>
#include <cctype>
#include <initializer_list>
#include <string>
#include <string_view>

namespace meltemi::driver::impl {

inline bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

/// Lower case, and without the marks in which spellings differ: "m**2 s**-2" gives "m2s-2".
inline std::string plain(std::string text) {
  std::erase_if(text, [](char c) { return c == '\0' || c == ' ' || c == '_' || c == '*' || c == '^'; });
  for (char& c : text) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return text;
}

}  // namespace meltemi::driver::impl
