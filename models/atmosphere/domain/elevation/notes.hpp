#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace meltemi::atmosphere::impl::elevation {

/// What a user should know about a file's heights. Throws the InputError that an ElevationMap would.
std::vector<std::string> notes_on(const std::filesystem::path& path, const std::string& variable);

}  // namespace meltemi::atmosphere::impl::elevation
