#pragma once

#include <meltemi/models/atmosphere/process/description.hpp>

// What the processes of the sea's temperature share.
namespace meltemi::atmosphere::impl {

inline bool has_slab_ocean(const driver::Config& config) {
  return config.text("prognostic_surface") != "PrescribedSST";
}

inline Parameter sea_surface_warming() {
  return {"sea_surface_warming", 0, driver::rules::between(-100, 100), "K", "Added to it everywhere"};
}

}  // namespace meltemi::atmosphere::impl
