#pragma once

#include <meltemi/models/atmosphere/process/setup.hpp>

namespace meltemi::atmosphere::impl {

Storage exchange_field();

/// Sets Slots::surface_fluxes to the means, over the next step, of those that Slots::surface_layer starts it
/// with.
template <class Grid>
void set_up_exchange(Setup<Grid>& setup);

}  // namespace meltemi::atmosphere::impl
