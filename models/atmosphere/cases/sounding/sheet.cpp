#include <algorithm>
#include <span>

#include <fmt/format.h>

#include <meltemi/layouts/errors.hpp>
#include <meltemi/models/atmosphere/cases/sounding/sheet.hpp>
#include <meltemi/models/atmosphere/cases/sounding/text.hpp>
#include <meltemi/models/driver/text/strings.hpp>

namespace meltemi::atmosphere::impl::sounding_file {
namespace {

using driver::impl::parse_number;
using driver::impl::replace_all;
using std::size_t;
using std::filesystem::path;
using Cells = std::vector<std::string>;
using Lines = std::span<const Line>;
constexpr size_t npos = std::string::npos;

bool is_number(const std::string& cell) { return parse_number(cell).has_value(); }
bool is_known(const std::string& title) { return column_titled(title).quantity.has_value(); }
bool is_rule(const std::string& text) {
  return text.find("---") != npos && text.find_first_not_of("- ") == npos;
}

Cells cells_of(std::string_view text) {
  const char separator = separator_of(text);
  Cells cells = split(text, separator == '\t' ? ' ' : separator);
  std::erase(cells, "");
  return cells;
}

bool holds_only_values(const Line& line) {
  const Cells cells = cells_of(line.text);
  return std::ranges::count_if(cells, is_number) > 1 &&
         std::ranges::all_of(cells, [](const auto& cell) { return is_number(cell) || is_gap(cell); });
}

/// Blanks also stand within a title, as in "Wind speed (kt)".
Cells join_words(const Cells& words) {
  constexpr size_t longest_title = 4;
  Cells titles;
  for (size_t first = 0; first < words.size();) {
    size_t count = 1;
    std::string title = words[first], longer = title;
    for (size_t more = 1; more < longest_title && first + more < words.size(); ++more) {
      const std::string& next = words[first + more];
      longer += " " + next;
      const bool is_bracketed = more == count && next.find_first_of("([") == 0;
      if (is_bracketed ||
          (is_known(longer) && (!is_known(next) || !is_known(words[first]) || next.size() > 3))) {
        title = longer;
        count = more + 1;
      }
    }
    titles.push_back(title);
    first += count;
  }
  return titles;
}

std::vector<Column> columns_of(const std::string& header) {
  const char separator = separator_of(header);
  Cells titles = split(header, separator);
  const auto holds_several = [](const std::string& title) {
    return !is_known(title) && std::ranges::count_if(split(title, ' '), is_known) > 1;
  };
  if (separator == ' ' || (separator == '\t' && std::ranges::any_of(titles, holds_several)))
    titles = join_words(split(header, ' '));
  while (!titles.empty() && titles.back().empty()) titles.pop_back();
  std::vector<Column> columns(titles.size());
  std::ranges::transform(titles, columns.begin(), column_titled);
  return columns;
}

/// How much a line looks like a header: a height and a temperature count most.
size_t score_as_header(const std::string& text) {
  size_t known = 0;
  bool has_height = false, has_heat = false;
  for (const Column& column : columns_of(text)) {
    const auto quantity = column.quantity ? column.quantity : resembled(column.title);
    known += column.quantity ? 2 : quantity ? 1 : 0;
    has_height = has_height || column.quantity == z;
    has_heat = has_heat || column.quantity == t || column.quantity == theta;
  }
  return known + (has_height && has_heat ? 1000 : 0);
}

/// A line of surface pressure, potential temperature and mixing ratio, and then rows without pressure.
Sheet read_input_sounding(const path& file, Lines lines) {
  Sheet sheet{.header_line = lines.front().number};
  for (const char* title : {"z (m)", "theta (K)", "r (g/kg)", "u (m/s)", "v (m/s)", "p (hPa)"})
    sheet.columns.push_back(column_titled(title));
  for (const Line& line : lines.subspan(1)) {
    if (line.text.empty()) continue;
    Cells cells = cells_of(line.text);
    if (cells.size() != 5) {
      refuse(file, line.number,
             fmt::format("the row {} has {} value(s), but an input_sounding has z, theta, qv, u and v",
                         shown(line.text), cells.size()));
    }
    cells.emplace_back();
    sheet.rows.push_back({line.number, cells});
  }
  const Cells surface = cells_of(lines.front().text);
  if (parse_number(sheet.rows.front().cells.front()) != 0.0)
    sheet.rows.insert(sheet.rows.begin(), {sheet.header_line, {"0", surface[1], surface[2], "", "", ""}});
  sheet.rows.front().cells.back() = surface[0];
  return sheet;
}

bool is_input_sounding(Lines lines) {
  const Lines rest = lines.subspan(1);
  const auto second = std::ranges::find_if(rest, [](const Line& line) { return !line.text.empty(); });
  return second != rest.end() && cells_of(lines.front().text).size() == 3 &&
         cells_of(second->text).size() == 5;
}

class TableReader {
 public:
  TableReader(path file, const Line& header, std::string text)
      : file_(std::move(file)),
        header_(std::move(text)),
        separator_(separator_of(header_)),
        sheet_{header.number, columns_of(header_)} {}

  /// `lines` are all of the file's.
  Sheet read(Lines lines) && {
    for (size_t k = 0; k < lines.size(); ++k) {
      const Line& line = lines[k];
      if (sheet_.rows.empty() && !holds_only_values(line) && !read_units(line.comment, line.number))
        read_legend(line);
      if (line.number <= sheet_.header_line || line.text.empty()) continue;
      if (is_rule(line.text)) {
        is_listing_ = separator_ == ' ';
      } else if (is_listing_ && !sheet_.rows.empty() && starts_with_words(line.text)) {
        refuse_more_rows(line, lines.subspan(k));
        break;
      } else if (!sheet_.rows.empty() || !read_units(line.text, line.number)) {
        Cells cells = cells_in(line);
        if (!std::ranges::all_of(cells, is_gap)) sheet_.rows.push_back({line.number, std::move(cells)});
      }
    }
    return std::move(sheet_);
  }

 private:
  static bool starts_with_words(const std::string& text) {
    const std::string first = split(text, ' ').front();
    return !is_number(first) && !is_gap(first);
  }

  /// A listing ends with facts about the station.
  void refuse_more_rows(const Line& end, Lines rest) const {
    const auto more = std::ranges::find_if(rest, holds_only_values);
    if (more == rest.end()) return;
    refuse(file_, end.number,
           fmt::format("the rows end at {}, but more follow on line {}; keep one sounding in a file",
                       shown(end.text), more->number));
  }

  /// Returns whether the text is a row of units.
  bool read_units(const std::string& text, size_t line) {
    const std::string row = text.substr(text.find(':') + 1);  // After any "Units:".
    Cells cells = split(row, separator_of(row));
    while (cells.size() > sheet_.columns.size() && cells.back().empty()) cells.pop_back();
    const auto units =
        std::ranges::count_if(cells, [](const auto& cell) { return cell != "1" && is_unit(cell); });
    const auto others =
        std::ranges::count_if(cells, [](const auto& cell) { return !is_unit(cell) && !is_gap(cell); });
    const bool fits = cells.size() == sheet_.columns.size();
    if (units == 0 || (!fits && units <= others)) return false;
    if (std::ranges::any_of(cells, [](const auto& cell) { return cell != "1" && is_number(cell); }))
      return false;
    if (!fits) {
      refuse(
          file_, line,
          fmt::format("the row {} has {} unit(s), but the header has {} columns; write - where there is none",
                      shown(row), cells.size(), sheet_.columns.size()));
    }
    for (size_t i = 0; i < cells.size(); ++i) set_unit(sheet_.columns[i], cells[i], line);
    return true;
  }

  /// Takes the units from a comment such as "z in ft, T [C]".
  void read_legend(const Line& line) {
    const std::string text = replace_all(driver::impl::lower_case(line.comment), "units:", "");
    for (const std::string& part : split(replace_all(text, ";", ","), ',')) {
      const Column stated = column_titled(part);
      const auto column = std::ranges::find(sheet_.columns, stated.quantity, &Column::quantity);
      // "TC" alone is more likely a tropical cyclone.
      if (stated.unit != nullptr && column != sheet_.columns.end() && part.find_first_of(" ([:=_") != npos)
        set_unit(*column, stated.unit->name, line.number);
    }
  }

  void set_unit(Column& column, const std::string& text, size_t line) const {
    if (is_gap(text)) return;
    // The unit tells what a title such as "humidity" stands for.
    if (const Column both = column_titled(column.title + " " + text); both.quantity && both.unit != nullptr)
      column.quantity = both.quantity;
    if (!column.quantity) return;
    const Unit* const unit = find_unit(*column.quantity, text);
    if (unit == nullptr) {
      refuse(file_, line,
             fmt::format("the unit of {} is {}, but must be {}", shown(column.title), shown(text),
                         list_units(*column.quantity)));
    }
    if (column.unit != nullptr && column.unit != unit) {
      refuse(file_, line,
             fmt::format("{} has the units {} and {}; keep one", shown(column.title), column.unit->name,
                         unit->name));
    }
    column.unit = unit;
  }

  /// In a listing a missing value is blank, and the others end where their titles end. Empty if they do not.
  [[nodiscard]] Cells aligned_cells(const std::string& text) const {
    Cells cells;
    size_t start = 0;
    for (const Column& column : sheet_.columns) {
      const size_t end = header_.find(column.title, start) + column.title.size();
      const Cells words = start < text.size() ? split(text.substr(start, end - start), ' ') : Cells{};
      if (words.size() > 1 || (end < text.size() && text[end] != ' ' && text[end - 1] != ' ')) return {};
      cells.push_back(words.empty() ? "" : words.front());
      start = end;
    }
    return text.find_first_not_of(' ', start) == npos ? cells : Cells{};
  }

  [[nodiscard]] Cells cells_in(const Line& line) const {
    const size_t count = sheet_.columns.size();
    const bool is_delimited = separator_ == ',' || separator_ == ';';
    Cells cells = split(line.text, is_delimited ? separator_ : '\t');
    // Spreadsheets pad rows with separators.
    while (cells.size() > count && cells.back().empty()) cells.pop_back();
    if (is_delimited ? cells.size() == count : fills_columns(cells)) return cells;
    if (!is_delimited) {
      cells = split(line.text, ' ');
      if (auto titled = without_padding(cells); !titled.empty()) return titled;
      if (auto aligned = is_listing_ ? aligned_cells(line.text) : Cells{}; !aligned.empty()) return aligned;
    }
    refuse(file_, line.number,
           fmt::format("the row {} has {} value(s), but the header has {} columns; {}", shown(line.text),
                       cells.size(), count,
                       cells.size() > count && separator_ == ','
                           ? "if one has a decimal comma, write a point"
                           : "separate them as in the header, and write NA for a missing one"));
  }

  /// Single tabs can leave a cell empty; any other white space only aligns.
  [[nodiscard]] bool fills_columns(const Cells& cells) const {
    if (cells.size() != sheet_.columns.size()) return false;
    for (size_t i = 0; i < cells.size(); ++i) {
      const Column& column = sheet_.columns[i];
      if (column.quantity ? cells[i].find(' ') != npos : column.title.empty() && i > 0 && !cells[i].empty())
        return false;
    }
    return true;
  }

  /// Deals values out to the columns that have titles, as repeated tabs leave some without. Empty on a
  /// misfit.
  [[nodiscard]] Cells without_padding(const Cells& values) const {
    Cells cells;
    size_t next = 0;
    for (const Column& column : sheet_.columns) {
      if (!column.title.empty() && next == values.size()) return {};
      cells.push_back(column.title.empty() ? "" : values[next++]);
    }
    return next == values.size() ? cells : Cells{};
  }

  path file_;
  std::string header_;
  char separator_;
  bool is_listing_ = false;
  Sheet sheet_;
};

}  // namespace

Sheet read_sheet(const path& file) {
  const std::vector<Line> lines = read_lines(file);
  const auto values = std::ranges::find_if(lines, holds_only_values);
  const bool has_values = values != lines.end();
  if (has_values && is_input_sounding({values, lines.end()}))
    return read_input_sounding(file, {values, lines.end()});

  // Titles may stand above the header, and NumPy writes it as a comment.
  constexpr std::ptrdiff_t most_lines_above = 200;
  const Lines above(lines.begin(), lines.begin() + std::min(values - lines.begin(), most_lines_above));
  for (const auto part : {&Line::text, &Line::comment}) {
    const Line* header = nullptr;
    size_t best = 1;
    for (const Line& line : above) {
      const size_t score = score_as_header(line.*part);
      if (score > best) header = &line;
      best = std::max(best, score);
    }
    if (header != nullptr && (part == &Line::text || best >= 1000))
      return TableReader(file, *header, header->*part).read(lines);
  }
  const char* const needed = "that names the columns, such as z (m),T (K)";
  if (!has_values) throw InputError(fmt::format("{}: has no header row {}", file.string(), needed));
  refuse(file, values->number,
         fmt::format("the values {} need a header row above them {}", shown(values->text), needed));
}

}  // namespace meltemi::atmosphere::impl::sounding_file
