#pragma once

#include <meltemi/models/atmosphere/data/data_files.hpp>

namespace meltemi::atmosphere::impl {

/// A variable on the surface, ready for InputData.
struct SurfaceSource {
  driver::InputSource source;
  Unit unit;
};

enum class SurfaceData : std::uint8_t { sea_temperature, sea_ice, land_mask, ocean_heating };

/// The key that names its file.
std::string key_of(SurfaceData which);

/// Nothing if that key is not set. Throws InputError.
std::optional<SurfaceSource> surface_source(const driver::Config& config, SurfaceData which);

/// Refuses a file that cannot be read, or that does not cover the run.
void check_surface_file(driver::Config& config, SurfaceData which);

/// Those that say how all such files are read.
std::vector<driver::Key> surface_file_keys();

}  // namespace meltemi::atmosphere::impl
