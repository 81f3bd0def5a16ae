#pragma once

#include <meltemi/models/atmosphere/config/settings.hpp>
#include <meltemi/models/atmosphere/state.hpp>

namespace meltemi::atmosphere::impl {

Levels make_levels(const Settings& settings);

/// Grid must suit the settings: a ColumnGrid for a column, a TerrainGrid if there is topography.
template <class Grid>
Grid make_grid(const Context& context, const Settings& settings);

}  // namespace meltemi::atmosphere::impl
