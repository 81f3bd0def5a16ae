#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

namespace meltemi::radiation {

/// RRTMGP's two sets of tables: 128 longwave and 112 shortwave terms, or 256 and 224.
enum class Tables : std::uint8_t { reduced, full };

/// The folder that holds those tables: `given`, or if that is empty the first of the usual places that has
/// them. Otherwise it throws an InputError that says where to get them.
std::filesystem::path find_tables(Tables tables, const std::filesystem::path& given = {});

namespace impl {

enum class Light : std::uint8_t { longwave, shortwave };

std::string gas_file(Tables tables, Light light);
std::string cloud_file(Light light);

}  // namespace impl
}  // namespace meltemi::radiation
