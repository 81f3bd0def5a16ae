#pragma once

#include <meltemi/models/atmosphere/cases/start.hpp>
#include <meltemi/models/atmosphere/state/state.hpp>

namespace meltemi::atmosphere::impl {

template <class Grid>
State<Grid> initial_state(const Grid& grid, const driver::Config& config, const Settings& settings,
                          const Start& start);

}  // namespace meltemi::atmosphere::impl
