#include <algorithm>
#include <array>
#include <cerrno>
#include <fstream>
#include <iterator>
#include <sstream>
#include <system_error>

#include <fmt/format.h>

#include <meltemi/layouts/errors.hpp>
#include <meltemi/models/atmosphere/cases/sounding/text.hpp>
#include <meltemi/models/driver/text/strings.hpp>

namespace meltemi::atmosphere::impl::sounding_file {
namespace {

using driver::impl::replace_all;
using driver::impl::trim;
using std::size_t;

std::string read_bytes(const std::filesystem::path& path) {
  const auto fail = [&](const std::string& why) { throw InputError(path.string() + ": " + why); };
  std::error_code error;
  const auto size = std::filesystem::file_size(path, error);
  if (error) fail("cannot be read: " + error.message());
  if (size >> 26U > 0) fail("is larger than the limit of 64 MiB");
  std::ifstream file(path, std::ios::binary);
  if (!file) fail("cannot be read: " + std::generic_category().message(errno));
  std::string bytes(std::istreambuf_iterator<char>(file), {});
  if (bytes.find('\0') != std::string_view::npos)
    fail("is UTF-16, UTF-32 or not text at all; save it as UTF-8 text or CSV");
  return bytes;
}

size_t start_of_comment(std::string_view text) {
  constexpr std::array spreadsheet_errors{"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?"};
  const auto is_error = [&](size_t at) {
    return std::ranges::any_of(spreadsheet_errors,
                               [&](auto name) { return text.substr(at).starts_with(name); });
  };
  bool in_quotes = false;
  for (size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '"') in_quotes = !in_quotes;
    // A spreadsheet that quotes every cell quotes a line of comment too.
    if (text[at] == '#' && (!in_quotes || at == 1) && !is_error(at)) return at;
  }
  return text.size();
}

/// The first of `marks` outside quotes and brackets, or the end.
size_t find_outside(std::string_view text, std::string_view marks) {
  constexpr std::string_view opening = "\"([", closing = "\")]";
  for (size_t at = 0; at < text.size(); ++at) {
    if (marks.find(text[at]) != std::string_view::npos) return at;
    if (const size_t kind = opening.find(text[at]); kind != std::string_view::npos) {
      if (const size_t end = text.find(closing[kind], at + 1); end != std::string_view::npos) at = end;
    }
  }
  return text.size();
}

}  // namespace

std::vector<Line> read_lines(const std::filesystem::path& path) {
  constexpr std::array<std::array<const char*, 2>, 5> spellings{
      {{"\uFEFF", ""}, {"\u00A0", " "}, {"\u2212", "-"}, {"\r\n", "\n"}, {"\r", "\n"}}};
  std::string whole = read_bytes(path);
  for (const auto& [from, to] : spellings) whole = replace_all(whole, from, to);
  std::vector<Line> lines;
  std::istringstream stream(whole);
  size_t number = 0;
  for (std::string text; std::getline(stream, text);) {
    const size_t end = start_of_comment(text);
    Line line{++number, text.substr(0, end), text.substr(std::min(end + 1, text.size()))};
    std::erase(line.comment, '"');
    if (line.text.find_first_not_of(" \t,;\"`") == std::string_view::npos) line.text.clear();
    if (!line.text.empty() || !line.comment.empty()) lines.push_back(std::move(line));
  }
  return lines;
}

char separator_of(std::string_view text) {
  if (const size_t first = find_outside(text, ",;"); first < text.size()) return text[first];
  return trim(text).find('\t') != std::string_view::npos ? '\t' : ' ';
}

std::vector<std::string> split(std::string_view text, char separator) {
  const std::string marks = separator == ' ' ? " \t" : std::string(1, separator);
  std::vector<std::string> cells;
  for (size_t start = 0; start <= text.size();) {
    const size_t length = find_outside(text.substr(start), marks);
    std::string_view cell = trim(text.substr(start, length));
    start += length + 1;
    if (cell.empty() && separator == ' ') continue;
    if (cell.size() > 1 && cell.front() == '"' && cell.back() == '"')
      cell = trim(cell.substr(1, cell.size() - 2));
    cells.emplace_back(cell);
  }
  return cells;
}

bool is_gap(std::string_view cell) {
  constexpr std::array<std::string_view, 8> words{"na",  "n/a",  "#n/a", "<na>",
                                                  "nan", "null", "none", "missing"};
  return cell.find_first_not_of("-/*") == std::string_view::npos ||
         std::ranges::count(words, driver::impl::lower_case(cell)) > 0;
}

std::string shown(std::string_view text) {
  const std::string escaped = fmt::format("{:?}", driver::impl::excerpt(trim(text)));
  return "'" + escaped.substr(1, escaped.size() - 2) + "'";
}

void refuse(const std::filesystem::path& path, size_t line, const std::string& problem) {
  throw InputError(fmt::format("{}:{}: {}", path.string(), line, problem));
}

}  // namespace meltemi::atmosphere::impl::sounding_file
