#pragma once

#include <array>
#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

// The text of a sounding file, as numbers.
namespace meltemi::atmosphere::impl::sounding_table {

enum Column : std::size_t { z, t, theta, p, q, u, v, column_count };

/// As in the header row.
const char* name_of(Column column);

struct Row {
  std::size_t line;
  std::array<std::optional<double>, column_count> cells;
};

/// The rows of a file by rising height, each value within its column's range.
class Table {
 public:
  /// Throws InputError.
  explicit Table(const std::filesystem::path& path);

  [[nodiscard]] const std::vector<Row>& rows() const { return rows_; }
  [[nodiscard]] bool has(Column column) const;
  /// Null if every row lacks it.
  [[nodiscard]] const Row* lowest_with(Column column) const;
  [[noreturn]] void refuse(std::size_t line, const std::string& problem) const;

 private:
  void read_header(const std::string& text, std::size_t line);
  void read_row(const std::string& text, std::size_t line);
  [[nodiscard]] std::optional<double> read_cell(const std::string& text, Column column,
                                                std::size_t line) const;
  void order_by_height();

  std::string name_;
  char separator_ = ',';
  std::vector<Column> columns_;
  std::vector<Row> rows_;
};

}  // namespace meltemi::atmosphere::impl::sounding_table
