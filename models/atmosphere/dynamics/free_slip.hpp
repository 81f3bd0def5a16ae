#pragma once

#include <functional>

#include <meltemi/models/atmosphere/state/state.hpp>

namespace meltemi::atmosphere::impl {

/// A function that sets w on the ground and the lid of any state on this grid, so that the air slides along
/// them. It is empty for flat ground, where w stays zero there.
template <class Grid>
std::function<void(const State<Grid>&)> free_slip_on(const Grid& grid);

}  // namespace meltemi::atmosphere::impl
