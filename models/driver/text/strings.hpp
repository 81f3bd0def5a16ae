#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace meltemi::driver::impl {

/// With A to Z in lower case.
std::string lower_case(std::string_view text);

/// Without white space at either end.
std::string_view trim(std::string_view text);

std::string replace_all(std::string_view text, std::string_view from, std::string_view to);

/// The parts between spaces.
std::vector<std::string> words(std::string_view text);
/// Whether it is one of the words() of a text.
bool is_word_of(std::string_view word, std::string_view text);

/// "a, b or c".
std::string one_of(const std::vector<std::string>& options);

/// A finite decimal number that fills the text, in any locale.
std::optional<double> parse_number(std::string_view text);

/// "; did you mean X?" for the candidate that `word` most resembles, or nothing if none is close.
std::string suggestion(std::string_view word, const std::vector<std::string>& candidates);

/// Cut to a length that suits a message, with control characters made visible.
std::string excerpt(std::string_view text);

}  // namespace meltemi::driver::impl
