#pragma once

#include <meltemi/models/atmosphere/config/settings.hpp>
#include <meltemi/models/atmosphere/state.hpp>

namespace meltemi::atmosphere::impl {

/// The analytic state at the grid's centres. Unless the settings ask for discrete balance, a run starts with
/// weak sound waves.
template <class Grid>
State<Grid> initial_state(const Grid& grid, const Settings& settings);

}  // namespace meltemi::atmosphere::impl
