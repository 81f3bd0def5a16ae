#pragma once

#include <filesystem>

namespace meltemi::driver::impl {

/// Whether a file of the classic formats ends before the last value that its header promises. Past the end,
/// the library reads zeros without complaint, and it does not tell where the values lie. False for other
/// files.
bool is_cut_short(const std::filesystem::path& path);

}  // namespace meltemi::driver::impl
