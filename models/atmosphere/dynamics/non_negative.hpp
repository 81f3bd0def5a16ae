#pragma once

#include <functional>
#include <vector>

#include <meltemi/models/atmosphere/state/state.hpp>
#include <meltemi/models/atmosphere/thermodynamics/constants.hpp>

namespace meltemi::atmosphere::impl {

/// A function that removes what transport has left negative of the water, and of each tracer that is
/// `chosen`. It conserves mass, water and energy.
template <class Grid>
std::function<void(const State<Grid>&)> non_negative_for(const State<Grid>& like,
                                                         const std::vector<bool>& chosen,
                                                         const Constants& constants);

}  // namespace meltemi::atmosphere::impl
