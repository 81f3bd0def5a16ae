#include <algorithm>
#include <cmath>
#include <numbers>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <meltemi/layouts/errors.hpp>
#include <meltemi/models/atmosphere/cases/sounding/table.hpp>
#include <meltemi/models/atmosphere/cases/sounding/text.hpp>
#include <meltemi/models/driver/text/strings.hpp>

namespace meltemi::atmosphere::impl::sounding_file {
namespace {

using std::size_t;

/// Quantities that can stand in for each other have the same.
Quantity family_of(Quantity quantity) {
  if (quantity == theta) return t;
  return quantity >= u ? u : quantity >= q ? q : quantity;
}

/// Whether a number such as 999.0 or -9999 marks a gap, which it does where no air has that value.
bool is_flag(double number, const Column& column, double height) {
  if (std::abs(number) >= 1e19) return true;
  if (fmt::format("{}", number).find_first_not_of("-9.") != std::string_view::npos) return false;
  if (number < 0) return number <= (column.quantity == z ? -999 : -99.9);
  if (column.quantity == z) return number >= 99999;
  if (column.quantity == p) return number * (column.unit != nullptr ? column.unit->scale : 1) >= 999000;
  if (column.quantity == t && height > 100e3) return number >= 9999;
  if (column.quantity == theta && height > 25e3) return number >= 9999 && height < 70e3;
  return number >= 999;
}

/// A report lists the standard levels under its station too, with a height and nothing else.
bool is_under_station(const Row& row) {
  constexpr std::array standard_levels{1000e2, 925e2, 850e2, 700e2};
  return row.cells[z] != 0.0 && std::ranges::count(standard_levels, row.cells[p].value_or(0)) > 0 &&
         std::ranges::count_if(row.cells, [](const auto& cell) { return cell.has_value(); }) == 2;
}

/// A radiosonde's heights are rounded or interpolated, so the same air may come twice, slightly out of order.
bool is_same_air(const Row& row, const Row& other) {
  const auto differ = [&](Quantity quantity, double allowed) {
    return row.cells[quantity] && other.cells[quantity] &&
           std::abs(*row.cells[quantity] - *other.cells[quantity]) > allowed;
  };
  return row.cells[p] && other.cells[p] && !differ(p, 0.02 * *row.cells[p]) && !differ(z, 50) &&
         !differ(t, 2) && !differ(theta, 2);
}

}  // namespace

Table::Table(const std::filesystem::path& path) : path_(path), sheet_(read_sheet(path)) {
  choose_columns();
  accept_decimal_commas();
  for (const Sheet::Row& text : sheet_.rows) {
    const Row row = read_row(text);
    if (!row.cells[z] && !row.cells[p]) refuse(row.line, "z is missing; every row needs a height");
    if (row.cells[z]) rows_.push_back(row);
  }
  if (rows_.size() >= 2) order_by_height();
  if (const size_t lost = sheet_.rows.size() - rows_.size(); lost > 0)
    notes_.push_back(
        fmt::format("{} row(s) of the sounding lack a height or repeat one, and are left out.", lost));
  rows_.erase(rows_.begin(), std::ranges::find_if_not(rows_, is_under_station));
  if (rows_.size() < 2) {
    throw InputError(fmt::format("{}: has {} row(s) of values; a sounding needs a header row and at least 2",
                                 path.string(), rows_.size()));
  }
  if (lowest_with(heat()) == nullptr)
    refuse(rows_.front().line,
           fmt::format("{} is missing in every row; give at least one", describe(heat()).name));
  check_units();
  check_jumps();
}

const Column* Table::column_of(Quantity quantity) const {
  const auto found = std::ranges::find(sheet_.columns, std::optional(quantity), &Column::quantity);
  return found == sheet_.columns.end() ? nullptr : &*found;
}

const Row* Table::lowest_with(Quantity quantity) const {
  const auto found =
      std::ranges::find_if(rows_, [&](const Row& row) { return row.cells[quantity].has_value(); });
  return found == rows_.end() ? nullptr : &*found;
}

void Table::refuse(size_t line, const std::string& problem) const {
  sounding_file::refuse(path_, line, problem);
}

void Table::choose_columns() {
  const auto has = [&](Quantity quantity) { return column_of(quantity) != nullptr; };
  const size_t line = sheet_.header_line;
  std::vector<std::string> unused;
  for (Column& column : sheet_.columns) {
    if (!column.quantity) {
      check_unknown(column);
    } else if (const Column* first = column_of(*column.quantity); first != &column) {
      refuse(line, fmt::format("the column {} appears twice, as {} and {}; keep one",
                               describe(*column.quantity).name, shown(first->title), shown(column.title)));
    }
    if (column.quantity == theta && has(t)) column.quantity.reset();
    if (!column.quantity && !column.title.empty()) unused.push_back(shown(column.title));
    if (column.quantity == mixing_ratio && plain(column.title).starts_with("qv"))
      notes_.emplace_back(
          "The sounding's qv is taken as a mixing ratio, as in WRF. Name a specific humidity q.");
  }
  if (!has(z)) refuse(line, "there is no column of heights; add one, such as z (m)");
  if (!has(t) && !has(theta))
    refuse(line, "there is no column of temperatures; add one, such as T (K) or theta (K)");
  if (has(wind_speed) != has(wind_direction) && !(has(u) && has(v)))
    refuse(line, "the wind needs both a speed and a direction, or else the columns u and v");
  if (!unused.empty())
    notes_.push_back(fmt::format("These columns of the sounding are not used: {}.", fmt::join(unused, ", ")));
}

/// To skip what may be the only humidity or wind would give other air than the file describes.
void Table::check_unknown(const Column& column) const {
  const auto quantity = resembled(column.title);
  if (!quantity) return;
  const auto is_given = [&](const Column& other) {
    if (!other.quantity || family_of(*other.quantity) != family_of(*quantity)) return false;
    const bool is_other_component =
        (other.quantity == u && quantity == v) || (other.quantity == v && quantity == u);
    return !is_other_component;
  };
  if (std::ranges::any_of(sheet_.columns, is_given)) return;
  refuse(sheet_.header_line,
         fmt::format(
             "the name or the unit of the column {} is unknown; if it holds {}, call it so, with the unit "
             "{} in brackets; if not, rename or remove it",
             shown(column.title), describe(*quantity).name, list_units(*quantity)));
}

/// Only if no number has a point, and some comma cannot be one between thousands.
void Table::accept_decimal_commas() {
  std::vector<std::string*> cells;
  for (Sheet::Row& row : sheet_.rows) {
    for (size_t i = 0; i < row.cells.size(); ++i) {
      if (sheet_.columns[i].quantity) cells.push_back(&row.cells[i]);
    }
  }
  const auto has_point = [](const std::string* cell) { return cell->find('.') != std::string_view::npos; };
  const auto has_decimal_comma = [](const std::string* cell) {
    const size_t comma = cell->rfind(',');
    return comma != std::string_view::npos && (cell->size() - comma != 4 || cell->starts_with("0,"));
  };
  if (std::ranges::any_of(cells, has_point) || std::ranges::none_of(cells, has_decimal_comma)) return;
  for (std::string* cell : cells) std::ranges::replace(*cell, ',', '.');
}

Row Table::read_row(const Sheet::Row& text) const {
  Row row{text.line, {}};
  auto& cells = row.cells;
  // The height comes first, since it tells which values are flags.
  for (size_t k = 0; k < quantity_count; ++k) {
    if (const Column* column = column_of(static_cast<Quantity>(k)))
      cells[k] = read_cell(text.cells[static_cast<size_t>(column - sheet_.columns.data())], *column, row);
  }
  if (!cells[q] && cells[mixing_ratio]) cells[q] = *cells[mixing_ratio] / (1 + *cells[mixing_ratio]);
  if (!(cells[u] && cells[v]) && cells[wind_speed] && (cells[wind_direction] || cells[wind_speed] == 0.0)) {
    const double from = cells[wind_direction].value_or(0) * std::numbers::pi / 180;
    cells[u] = -*cells[wind_speed] * std::sin(from);
    cells[v] = -*cells[wind_speed] * std::cos(from);
  }
  return row;
}

std::optional<double> Table::read_cell(const std::string& text, const Column& column, const Row& row) const {
  if (is_gap(text)) return std::nullopt;
  const Description& rule = describe(*column.quantity);
  const auto number = driver::impl::parse_number(text);
  if (!number) {
    const char* advice = text.find(',') == std::string_view::npos
                             ? "write a number without its unit, or NA"
                             : "write a point for a decimal comma, and no other comma";
    refuse(row.line, fmt::format("{} is {}; {}", rule.name, shown(text), advice));
  }
  if (is_flag(*number, column, row.cells[z].value_or(0))) return std::nullopt;
  const Unit& unit = column.unit != nullptr ? *column.unit : usual_unit(*column.quantity);
  const double value = *number * unit.scale + unit.offset;
  if (value >= rule.least && value <= rule.most) return value;
  const Unit* const likely = column.unit == nullptr ? find_unit(*column.quantity, rule.likely_unit) : nullptr;
  refuse(
      row.line,
      fmt::format("{} is {}, but must be from {:g} to {:g} {}; {}", rule.name, *number,
                  (rule.least - unit.offset) / unit.scale, (rule.most - unit.offset) / unit.scale, unit.name,
                  likely != nullptr
                      ? fmt::format("if it is in {1}, write {0} ({1}) in the header", rule.name, likely->name)
                      : "check its unit, or write NA for a missing value"));
}

void Table::order_by_height() {
  const bool falls = rows_.back().cells[z] < rows_.front().cells[z];
  std::vector<Row> kept{rows_.front()};
  for (size_t i = 1; i < rows_.size(); ++i) {
    const Row &row = rows_[i], &before = kept.back();
    const double height = *row.cells[z], last = *before.cells[z];
    if (falls ? height < last : height > last) {
      kept.push_back(row);
    } else if (is_under_station(before) && kept.size() == 1) {
      kept.back() = row;
    } else if (!is_same_air(row, before)) {
      refuse(
          row.line,
          height == last
              ? fmt::format("z is {} m, a duplicate of line {}; give each height once", height, before.line)
              : fmt::format("z is {} m after {}; the heights must all rise or all fall", height, last));
    }
  }
  rows_ = std::move(kept);
  if (falls) std::ranges::reverse(rows_);
}

/// Catches the units that a column's range lets pass.
void Table::check_units() const {
  // Standard atmospheres in km reach 120.
  constexpr double least_depth = 150;
  const double bottom = *rows_.front().cells[z], top = *rows_.back().cells[z];
  if (top - bottom < least_depth && column_of(z)->unit == nullptr) {
    refuse(rows_.back().line,
           fmt::format("z runs only from {} to {}; write z (km) or z (m) in the header", bottom, top));
  }
  const auto most_humid = [&](double bound) {
    return std::ranges::find_if(rows_, [&](const Row& row) { return row.cells[relative_humidity] > bound; });
  };
  if (most_humid(0) != rows_.end() && most_humid(1.2) == rows_.end() &&
      column_of(relative_humidity)->unit == nullptr)
    refuse(most_humid(0)->line, "RH is near 1 at most; write RH (fraction) or RH (%) in the header");
}

/// Catches flags of other kinds, and slips of the pen.
void Table::check_jumps() const {
  constexpr double greatest_ratio = 1.5, steepest = 0.05;  // K/m
  const Row* below = nullptr;
  for (const Row& row : rows_) {
    if (!row.cells[heat()]) continue;
    if (below != nullptr) {
      const double lower = *below->cells[heat()], upper = *row.cells[heat()];
      const double depth = *row.cells[z] - *below->cells[z];
      // High up, theta does rise that fast.
      const bool may_rise = heat() == theta && *row.cells[z] > 25e3;
      if ((lower > greatest_ratio * upper || (upper > greatest_ratio * lower && !may_rise)) &&
          std::abs(upper - lower) > steepest * depth) {
        refuse(row.line,
               fmt::format("{} jumps from {:g} K on line {} to {:g} K within {:g} m; write NA for a "
                           "missing value",
                           describe(heat()).name, lower, below->line, upper, depth));
      }
    }
    below = &row;
  }
}

}  // namespace meltemi::atmosphere::impl::sounding_file
