#pragma once

#include <meltemi/models/atmosphere/config/settings.hpp>
#include <meltemi/models/atmosphere/state.hpp>
#include <meltemi/models/driver/model.hpp>

namespace meltemi::atmosphere::impl {

/// Gives the model check_steady_state, and the variables of linear theory's wind and of the departure from
/// it. `elapsed` gives the seconds since the initial state.
template <class Grid>
void compare_with_linear_theory(driver::Model& model, const State<Grid>& y, const Settings& settings,
                                const std::function<double()>& elapsed);

}  // namespace meltemi::atmosphere::impl
