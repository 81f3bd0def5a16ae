#pragma once

#include <meltemi/models/atmosphere/config/settings.hpp>
#include <meltemi/models/atmosphere/extensions.hpp>
#include <meltemi/models/atmosphere/state.hpp>

namespace meltemi::atmosphere::impl {

template <class Grid>
WholeState<Grid> initial_state(const Grid& grid, const Settings& settings, const Additions& additions);

}  // namespace meltemi::atmosphere::impl
