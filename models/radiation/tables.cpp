#include <algorithm>
#include <cstdlib>
#include <vector>

#include <meltemi/layouts/errors.hpp>
#include <meltemi/models/radiation/tables.hpp>

namespace meltemi::radiation {
namespace {

namespace fs = std::filesystem;
using impl::Light;

std::vector<fs::path> usual_places() {
  std::vector<fs::path> places;
  for (const auto& [variable, below] : {std::pair{"MELTEMI_REFERENCE_DIR", "data/radiation"},
                                        {"XDG_DATA_HOME", "meltemi/rrtmgp/share/rte-rrtmgp"},
                                        {"HOME", ".local/share/meltemi/rrtmgp/share/rte-rrtmgp"},
                                        {"CONDA_PREFIX", "share/rte-rrtmgp"}}) {
    if (const char* folder = std::getenv(variable); folder != nullptr && *folder != 0)
      places.push_back(fs::path(folder) / below);
  }
  return places;
}

/// Empty if the folder has all four.
std::string missing_file(const fs::path& folder, Tables tables) {
  for (const Light light : {Light::longwave, Light::shortwave}) {
    for (const std::string& name : {impl::gas_file(tables, light), impl::cloud_file(light)}) {
      if (std::error_code ignored; !fs::is_regular_file(folder / name, ignored)) return name;
    }
  }
  return {};
}

}  // namespace

std::string impl::gas_file(Tables tables, Light light) {
  if (light == Light::longwave)
    return tables == Tables::full ? "rrtmgp-gas-lw-g256.nc" : "rrtmgp-gas-lw-g128.nc";
  return tables == Tables::full ? "rrtmgp-gas-sw-g224.nc" : "rrtmgp-gas-sw-g112.nc";
}

std::string impl::cloud_file(Light light) {
  return light == Light::longwave ? "rrtmgp-clouds-lw-bnd.nc" : "rrtmgp-clouds-sw-bnd.nc";
}

fs::path find_tables(Tables tables, const fs::path& given) {
  for (const fs::path& folder : given.empty() ? usual_places() : std::vector{given}) {
    if (missing_file(folder, tables).empty()) return folder;
  }
  // The bootstrap looks for the first sentence.
  throw InputError((given.empty()
                        ? "The RRTMGP tables are not installed."
                        : "The folder " + given.string() + " has no " + missing_file(given, tables) + ".") +
                   " They are in conda-forge's package rte_rrtmgp, under share/rte-rrtmgp, and in the "
                   "archive of tag v1.9 of "
                   "github.com/earth-system-radiation/rrtmgp-data. Name their folder with radiation_data");
}

}  // namespace meltemi::radiation
