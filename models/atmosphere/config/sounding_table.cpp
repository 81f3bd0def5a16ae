#include <algorithm>
#include <sstream>

#include <fmt/format.h>

#include <meltemi/layouts/errors.hpp>
#include <meltemi/models/atmosphere/config/sounding_table.hpp>
#include <meltemi/models/driver/text/strings.hpp>
#include <meltemi/models/driver/text/text_file.hpp>

namespace meltemi::atmosphere::impl::sounding_table {
namespace {

using driver::impl::excerpt;
using driver::impl::lower_case;
using driver::impl::parse_number;
using driver::impl::trim;
using std::size_t;

struct Rule {
  const char *name, *unit;
  double least, most;
  const char *if_below = "", *if_above = "";
};

constexpr const char* celsius = "; if it is in degrees Celsius, add 273.15";
constexpr std::array<Rule, column_count> rules{
    {{"z", "m", -1e4, 1e6},
     {"T", "K", 100, 2500, celsius},
     {"theta", "K", 100, 1e7, celsius},
     {"p", "Pa", 1e-12, 1e8},
     {"q", "kg/kg", 0, 0.1, "", "; if it is in g/kg, divide by 1000"},
     {"u", "m/s", -500, 500},
     {"v", "m/s", -500, 500}}};
constexpr const char* allowed_columns =
    "the columns are z (m), T or theta (K), and optionally p (Pa), q (kg/kg), u and v (m/s), named without "
    "their units";

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> cells;
  for (size_t start = 0; start <= text.size();) {
    const size_t end = std::min(text.find(separator, start), text.size());
    std::string_view cell = trim(text.substr(start, end - start));
    if (cell.size() > 1 && cell.front() == '"' && cell.back() == '"')
      cell = trim(cell.substr(1, cell.size() - 2));
    cells.emplace_back(cell);
    start = end + 1;
  }
  return cells;
}

std::vector<std::string> split_at_blanks(std::string text) {
  std::ranges::replace(text, '\t', ' ');
  auto cells = split(text, ' ');
  std::erase(cells, "");
  return cells;
}

}  // namespace

const char* name_of(Column column) { return rules[column].name; }

Table::Table(const std::filesystem::path& path) : name_(path.string()) {
  std::istringstream lines(driver::impl::read_text_file(path));
  size_t line = 0;
  for (std::string text; std::getline(lines, text);) {
    ++line;
    text = text.substr(0, text.find('#'));
    if (text.find_first_not_of(" \t,;") == std::string::npos) continue;
    if (columns_.empty()) {
      read_header(text, line);
    } else {
      read_row(text, line);
    }
  }
  if (rows_.size() < 2) {
    throw InputError(fmt::format("{}: has {} row(s) of values; a sounding needs a header row and at least 2",
                                 name_, rows_.size()));
  }
  order_by_height();
}

bool Table::has(Column column) const { return std::ranges::count(columns_, column) > 0; }

const Row* Table::lowest_with(Column column) const {
  const auto found =
      std::ranges::find_if(rows_, [&](const Row& row) { return row.cells[column].has_value(); });
  return found == rows_.end() ? nullptr : &*found;
}

void Table::refuse(size_t line, const std::string& problem) const {
  throw InputError(fmt::format("{}:{}: {}", name_, line, problem));
}

void Table::read_header(const std::string& text, size_t line) {
  const size_t first = text.find_first_of(",;");
  separator_ = first == std::string::npos ? '\t' : text[first];
  auto names = separator_ == '\t' ? split_at_blanks(text) : split(text, separator_);
  while (!names.empty() && names.back().empty()) names.pop_back();
  for (const auto& name : names) {
    if (parse_number(name)) {
      refuse(line, fmt::format("found the number {} where the header row must come; {}", excerpt(name),
                               allowed_columns));
    }
    const auto rule =
        std::ranges::find(rules, lower_case(name), [](const Rule& known) { return lower_case(known.name); });
    if (rule == rules.end())
      refuse(line, fmt::format("unknown column '{}'; {}", excerpt(name), allowed_columns));
    const auto column = static_cast<Column>(rule - rules.begin());
    if (has(column)) refuse(line, fmt::format("the column {} appears twice; keep one", rule->name));
    columns_.push_back(column);
  }
  if (!has(z)) refuse(line, fmt::format("there is no column z; {}", allowed_columns));
  if (has(t) == has(theta)) {
    refuse(line,
           fmt::format("found {}; give exactly one", has(t) ? "both T and theta" : "neither T nor theta"));
  }
}

void Table::read_row(const std::string& text, size_t line) {
  auto cells = split(text, separator_);
  // Spreadsheets pad rows with separators.
  while (cells.size() > columns_.size() && cells.back().empty()) cells.pop_back();
  // Single tabs can leave a cell empty; any other white space only aligns.
  const bool has_space =
      std::ranges::any_of(cells, [](const auto& cell) { return cell.find(' ') != cell.npos; });
  if (separator_ == '\t' && (cells.size() != columns_.size() || has_space)) cells = split_at_blanks(text);
  if (cells.size() != columns_.size()) {
    const char* advice = "separate them as in the header, and write NA for a missing one";
    if (cells.size() > columns_.size() && separator_ == ',')
      advice = "if one has a decimal comma, write a point";
    refuse(line, fmt::format("the row '{}' has {} value(s), but the header has {} columns; {}",
                             excerpt(trim(text)), cells.size(), columns_.size(), advice));
  }
  Row row{line, {}};
  for (size_t i = 0; i < cells.size(); ++i) row.cells[columns_[i]] = read_cell(cells[i], columns_[i], line);
  if (!row.cells[z])
    refuse(line, fmt::format("z is missing in '{}'; every row needs a height", excerpt(trim(text))));
  rows_.push_back(row);
}

std::optional<double> Table::read_cell(const std::string& text, Column column, size_t line) const {
  const Rule& rule = rules[column];
  const std::string lower = lower_case(text);
  const auto number = parse_number(text);
  if (text.empty() || lower == "nan" || lower == "na" || number == -999.0 || number == -9999.0)
    return std::nullopt;
  if (!number) {
    const char* advice = text.find(',') == std::string::npos
                             ? "write a number without its unit, or NA"
                             : "write a point for a decimal comma, and no other comma";
    refuse(line, fmt::format("{} is '{}'; {}", rule.name, excerpt(text), advice));
  }
  if (*number < rule.least || *number > rule.most) {
    refuse(line, fmt::format("{} is {}, but must be from {:g} to {:g} {}{}", rule.name, *number, rule.least,
                             rule.most, rule.unit, *number < rule.least ? rule.if_below : rule.if_above));
  }
  return number;
}

void Table::order_by_height() {
  const bool falls = rows_[1].cells[z] < rows_[0].cells[z];
  for (size_t i = 1; i < rows_.size(); ++i) {
    const Row &row = rows_[i], &before = rows_[i - 1];
    if (row.cells[z] == before.cells[z]) {
      refuse(row.line, fmt::format("z is {}, a duplicate of line {}; give each height once", *row.cells[z],
                                   before.line));
    }
    if ((row.cells[z] < before.cells[z]) != falls) {
      refuse(row.line, fmt::format("z is {} after {}; the heights must all rise or all fall", *row.cells[z],
                                   *before.cells[z]));
    }
  }
  if (falls) std::ranges::reverse(rows_);
  // Standard atmospheres in km reach 120.
  constexpr double least_depth = 150;
  const double bottom = *rows_.front().cells[z], top = *rows_.back().cells[z];
  if (top - bottom < least_depth) {
    refuse(rows_.back().line,
           fmt::format("z runs from {} to {}, but must span at least {} m; if it is in km, "
                       "multiply by 1000",
                       bottom, top, least_depth));
  }
}

}  // namespace meltemi::atmosphere::impl::sounding_table
