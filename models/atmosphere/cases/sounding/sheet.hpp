#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

#include <meltemi/models/atmosphere/cases/sounding/quantities.hpp>

namespace meltemi::atmosphere::impl::sounding_file {

/// The columns and rows of a file, still as text, whatever its layout.
struct Sheet {
  struct Row {
    std::size_t line;
    std::vector<std::string> cells;  ///< One for each column.
  };
  std::size_t header_line = 0;
  std::vector<Column> columns{};
  std::vector<Row> rows{};
};

/// Reads a table with a header row, a listing of the University of Wyoming, or the input_sounding of WRF and
/// CM1. Throws InputError.
Sheet read_sheet(const std::filesystem::path& file);

}  // namespace meltemi::atmosphere::impl::sounding_file
