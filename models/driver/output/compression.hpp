#pragma once

#include <cstddef>
#include <filesystem>

namespace meltemi::driver::impl {

/// Copies the first records of a diagnostic's file to a deflated NetCDF-4 file. Throws MachineError.
void copy_deflated(const std::filesystem::path& from, const std::filesystem::path& to, int level,
                   std::size_t records);

/// Puts such a copy of the whole file in its place, once that copy is on the disk.
void compress_series(const std::filesystem::path& path, int level);

}  // namespace meltemi::driver::impl
