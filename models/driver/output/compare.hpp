#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace meltemi::driver::impl {

/// How one output file differs between two runs.
struct Difference {
  std::string file;
  double relative = 0;     ///< max|difference| / max|value| over all records.
  std::string mismatch{};  ///< Why the values cannot be compared; empty if they can.
};

/// Compares each NetCDF and text series of two output folders, or of their output_active.
/// Throws InputError if a folder is missing, a file is damaged, or there is nothing to compare.
std::vector<Difference> compare_output(const std::filesystem::path& first,
                                       const std::filesystem::path& second);

}  // namespace meltemi::driver::impl
