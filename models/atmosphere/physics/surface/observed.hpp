#pragma once

#include <meltemi/models/atmosphere/data/surface_files.hpp>
#include <meltemi/models/atmosphere/process/setup.hpp>
#include <meltemi/models/driver/input/input_data.hpp>

namespace meltemi::atmosphere::impl {

inline bool has_land_or_ice(const driver::Config& config) {
  return !config.text("sea_temperature_file").empty() || !config.text("land_mask_file").empty();
}

/// Gives the function that sets a field to a file's values at a time, in SI units; or nothing, without that
/// file.
template <class Grid>
std::function<void(double)> reader_of(const Setup<Grid>& setup, SurfaceData which,
                                      const SurfaceField<typename Grid::Real, Grid>& field) {
  const auto found = surface_source(setup.config, which);
  if (!found) return {};
  return [field, unit = found->unit,
          data = std::make_shared<driver::InputData<Grid>>(setup.grid, found->source)](double time) {
    data->read(field, time);
    assign(field, unit.factor * field + unit.offset);
  };
}

}  // namespace meltemi::atmosphere::impl
