#pragma once

#include <meltemi/models/atmosphere/process/setup.hpp>

namespace meltemi::atmosphere::impl {

/// For a process that refuses columns.
template <class Generic>
SetUp on_element_grids(const Generic& set_up) {
  return SetUp::of<ExtrudedGrid<float>, ExtrudedGrid<double>, TerrainGrid<float>, TerrainGrid<double>>(
      set_up);
}

}  // namespace meltemi::atmosphere::impl
