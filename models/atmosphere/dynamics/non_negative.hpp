#pragma once

#include <functional>

#include <meltemi/models/atmosphere/config/settings.hpp>
#include <meltemi/models/atmosphere/state.hpp>

namespace meltemi::atmosphere::impl {

/// A function that removes what transport has left negative of the water, and of the tracers that started
/// without negative values. It conserves mass, water and energy, and is empty if that is switched off.
template <class Grid>
std::function<void(const WholeState<Grid>&)> non_negative_on(const Grid& grid, const Settings& settings);

}  // namespace meltemi::atmosphere::impl
