#pragma once

#include <array>
#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include <meltemi/models/atmosphere/cases/sounding/sheet.hpp>

namespace meltemi::atmosphere::impl::sounding_file {

struct Row {
  std::size_t line;
  /// In the usual units. A speed and a direction have become u and v, and a mixing ratio q.
  std::array<std::optional<double>, quantity_count> cells;
};

/// The rows of a file by rising height, each value within its quantity's range.
class Table {
 public:
  /// Throws InputError.
  explicit Table(const std::filesystem::path& path);

  [[nodiscard]] const std::vector<Row>& rows() const { return rows_; }
  /// T, or else theta.
  [[nodiscard]] Quantity heat() const { return column_of(t) != nullptr ? t : theta; }
  /// Null if every row lacks it.
  [[nodiscard]] const Row* lowest_with(Quantity quantity) const;
  /// What was left out or assumed.
  [[nodiscard]] const std::vector<std::string>& notes() const { return notes_; }
  [[noreturn]] void refuse(std::size_t line, const std::string& problem) const;

 private:
  [[nodiscard]] const Column* column_of(Quantity quantity) const;
  void choose_columns();
  void check_unknown(const Column& column) const;
  void accept_decimal_commas();
  [[nodiscard]] Row read_row(const Sheet::Row& text) const;
  [[nodiscard]] std::optional<double> read_cell(const std::string& text, const Column& column,
                                                const Row& row) const;
  void order_by_height();
  void check_units() const;
  void check_jumps() const;

  std::filesystem::path path_;
  Sheet sheet_;
  std::vector<Row> rows_;
  std::vector<std::string> notes_;
};

}  // namespace meltemi::atmosphere::impl::sounding_file
