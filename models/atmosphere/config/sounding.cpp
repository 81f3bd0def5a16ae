#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <optional>
#include <sstream>
#include <string>

#include <fmt/core.h>

#include <meltemi/layouts/errors.hpp>
#include <meltemi/models/atmosphere/config/sounding.hpp>
#include <meltemi/models/driver/text/strings.hpp>
#include <meltemi/models/driver/text/text_file.hpp>

namespace meltemi::atmosphere::impl {
namespace {

using driver::impl::excerpt;
using driver::impl::lower_case;
using driver::impl::parse_number;
using driver::impl::trim;
using std::size_t;

enum Column : size_t { z, t, theta, p, q, u, v, column_count };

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

struct Row {
  size_t line;
  std::array<std::optional<double>, column_count> cells;
};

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

/// The rows of a file by rising height, each value within its column's range.
class Table {
 public:
  explicit Table(const std::filesystem::path& path) : name_(path.string()) {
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
      throw InputError(fmt::format(
          "{}: has {} row(s) of values; a sounding needs a header row and at least 2", name_, rows_.size()));
    }
    order_by_height();
  }

  [[nodiscard]] const std::vector<Row>& rows() const { return rows_; }
  [[nodiscard]] bool has(Column column) const { return std::ranges::count(columns_, column) > 0; }
  [[nodiscard]] const Row* lowest_with(Column column) const {
    const auto found =
        std::ranges::find_if(rows_, [&](const Row& row) { return row.cells[column].has_value(); });
    return found == rows_.end() ? nullptr : &*found;
  }
  [[noreturn]] void refuse(size_t line, const std::string& problem) const {
    throw InputError(fmt::format("{}:{}: {}", name_, line, problem));
  }

 private:
  void read_header(const std::string& text, size_t line) {
    const size_t first = text.find_first_of(",;");
    separator_ = first == std::string::npos ? '\t' : text[first];
    auto names = separator_ == '\t' ? split_at_blanks(text) : split(text, separator_);
    while (!names.empty() && names.back().empty()) names.pop_back();
    for (const auto& name : names) {
      if (parse_number(name)) {
        refuse(line, fmt::format("found the number {} where the header row must come; {}", excerpt(name),
                                 allowed_columns));
      }
      const auto rule = std::ranges::find(rules, lower_case(name),
                                          [](const Rule& known) { return lower_case(known.name); });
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

  void read_row(const std::string& text, size_t line) {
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
    for (size_t i = 0; i < cells.size(); ++i)
      row.cells[columns_[i]] = read_cell(cells[i], rules[columns_[i]], line);
    if (!row.cells[z])
      refuse(line, fmt::format("z is missing in '{}'; every row needs a height", excerpt(trim(text))));
    rows_.push_back(row);
  }

  [[nodiscard]] std::optional<double> read_cell(const std::string& text, const Rule& rule,
                                                size_t line) const {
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

  void order_by_height() {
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

  std::string name_;
  char separator_ = ',';
  std::vector<Column> columns_;
  std::vector<Row> rows_;
};

/// Catches the wrong unit in the pressure that all others follow from.
void check_anchor(const Table& table, const Row& row, const Parameters& parameters) {
  constexpr double typical_temperature = 250, factor = 5;
  const double scale_height = parameters.gas_constant * typical_temperature / parameters.gravity;
  const double typical = parameters.sea_level_pressure * std::exp(-*row.cells[z] / scale_height);
  const double given = *row.cells[p];
  if (given >= typical / factor && given <= typical * factor) return;
  table.refuse(row.line, fmt::format("p is {}, but at {} m it must be from {:.6g} to {:.6g} Pa{}", given,
                                     *row.cells[z], typical / factor, typical * factor,
                                     given < typical ? "; if it is in hPa, multiply by 100" : ""));
}

void check_balance(const Table& table, const Row& row, double balanced, double anchor) {
  // Small differences in gravity or temperature add up with each scale height.
  const double factor = std::exp(0.05 * (1 + std::log(anchor / balanced)));
  const double given = *row.cells[p];
  if (given >= balanced / factor && given <= balanced * factor) return;
  table.refuse(
      row.line,
      fmt::format("p is {}, but hydrostatic balance at {} m allows {:.6g} to {:.6g} Pa; check that z is "
                  "in m and p in Pa, or leave p out",
                  given, *row.cells[z], balanced / factor, balanced * factor));
}

/// The mean of 1/(ab) over a layer in which both are linear.
double mean_reciprocal(double a_start, double a_end, double b_start, double b_end) {
  const double excess = a_end * b_start / (a_start * b_end) - 1;
  return (excess == 0 ? 1 : std::log1p(excess) / excess) / (a_start * b_end);
}

}  // namespace

double Sounding::Profile::at(double height) const {
  if (heights.empty()) return 0;
  const auto above = static_cast<size_t>(std::ranges::upper_bound(heights, height) - heights.begin());
  if (above == 0) return values.front();
  if (above == heights.size()) return values.back();
  return std::lerp(values[above - 1], values[above],
                   (height - heights[above - 1]) / (heights[above] - heights[above - 1]));
}

Sounding::Sounding(const std::filesystem::path& path, const Parameters& parameters)
    : parameters_(parameters) {
  const Table table(path);
  is_potential_ = table.has(theta);
  const Column heat = is_potential_ ? theta : t;
  if (table.lowest_with(heat) == nullptr) {
    table.refuse(table.rows().front().line,
                 fmt::format("{} is missing in every row; give at least one", rules[heat].name));
  }
  for (const Row& row : table.rows()) {
    heights_.push_back(*row.cells[z]);
    const auto add = [&](Profile& profile, Column column) {
      if (!row.cells[column]) return;
      profile.heights.push_back(*row.cells[z]);
      profile.values.push_back(*row.cells[column]);
    };
    add(temperature_, heat);
    add(humidity_, q);
    add(eastward_wind_, u);
    add(northward_wind_, v);
  }

  const Row* const base = table.lowest_with(p);
  if (base != nullptr) check_anchor(table, *base, parameters);
  const bool is_anchored =
      base != nullptr ? anchor(*base->cells[z], *base->cells[p]) : anchor(0, parameters.sea_level_pressure);
  if (!is_anchored) {
    table.refuse(table.lowest_with(heat)->line,
                 fmt::format("no hydrostatic profile joins {} = {} K at {} m to the pressure "
                             "elsewhere; give p in this row",
                             rules[heat].name, temperature_.values.front(), temperature_.heights.front()));
  }
  for (size_t i = 0; i < levels_.size(); ++i) {
    const Row& row = table.rows()[i];
    if (!(levels_[i].pressure > 0)) {
      table.refuse(
          row.line,
          fmt::format("{} is {:.6g} K at {} m, too cold to leave a hydrostatic pressure there; raise it, "
                      "or end the sounding lower",
                      rules[heat].name, temperature_.at(heights_[i]), heights_[i]));
    }
    if (row.cells[p]) check_balance(table, row, levels_[i].pressure, *base->cells[p]);
  }
}

Sounding::Level Sounding::at(double height) const {
  const auto above = static_cast<size_t>(std::ranges::upper_bound(heights_, height) - heights_.begin());
  const size_t row = above == 0 ? 0 : above - 1;
  return carry(levels_[row], heights_[row], height);
}

bool Sounding::is_moist() const {
  return std::ranges::any_of(humidity_.values, [](double humidity) { return humidity > 0; });
}

double Sounding::exner(double pressure) const {
  return std::pow(pressure / parameters_.reference_pressure,
                  parameters_.gas_constant / parameters_.heat_capacity);
}

/// Solves the hydrostatic equation exactly between two heights that have no row between them.
Sounding::Level Sounding::carry(const Level& start, double from, double to) const {
  Level end{start.temperature, start.pressure, humidity_.at(to), eastward_wind_.at(to),
            northward_wind_.at(to)};
  const auto gas_constant = [&](const Level& level) {
    return std::lerp(parameters_.gas_constant, parameters_.vapor_gas_constant, level.humidity);
  };
  const auto thickness = [&](double first, double last) {
    return parameters_.gravity * (to - from) *
           mean_reciprocal(first, last, gas_constant(start), gas_constant(end));
  };
  const double middle = (from + to) / 2;
  if (is_potential_ && middle > temperature_.heights.front() && middle < temperature_.heights.back()) {
    const double kappa = parameters_.gas_constant / parameters_.heat_capacity;
    const double end_exner =
        std::max(0.0, exner(start.pressure) - kappa * thickness(temperature_.at(from), temperature_.at(to)));
    end.pressure = parameters_.reference_pressure * std::pow(end_exner, 1 / kappa);
    end.temperature = temperature_.at(to) * end_exner;
  } else {
    if (!is_potential_) end.temperature = temperature_.at(to);
    end.pressure *= std::exp(-thickness(start.temperature, end.temperature));
  }
  return end;
}

/// Fills every level from the pressure of a row that gives a temperature.
void Sounding::integrate(size_t row, double pressure) {
  const double height = heights_[row];
  levels_.resize(heights_.size());
  levels_[row] = {temperature_.at(height) * (is_potential_ ? exner(pressure) : 1), pressure,
                  humidity_.at(height), eastward_wind_.at(height), northward_wind_.at(height)};
  for (size_t i = row + 1; i < levels_.size(); ++i)
    levels_[i] = carry(levels_[i - 1], heights_[i - 1], heights_[i]);
  for (size_t i = row; i > 0; --i) levels_[i - 1] = carry(levels_[i], heights_[i], heights_[i - 1]);
}

/// Bisects, because with theta the temperature that holds below the rows depends on their pressure.
/// Returns whether some profile has that pressure at that height.
bool Sounding::anchor(double height, double pressure) {
  const auto row =
      static_cast<size_t>(std::ranges::find(heights_, temperature_.heights.front()) - heights_.begin());
  const auto pressure_from = [&](double guess) {
    integrate(row, guess);
    return at(height).pressure;
  };
  // Halving from above finds the warmest solution, which is the physical one.
  double low = pressure * 1e9;
  while (low > pressure * 1e-9 && pressure_from(low) > pressure) low /= 2;
  double high = 2 * low;
  for (int bit = 0; bit < std::numeric_limits<double>::digits; ++bit) {
    const double middle = (low + high) / 2;
    (pressure_from(middle) > pressure ? high : low) = middle;
  }
  return std::abs(pressure_from(low) / pressure - 1) < 1e-9;
}

}  // namespace meltemi::atmosphere::impl
