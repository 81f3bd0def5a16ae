#pragma once

#include <meltemi/models/atmosphere/config/settings.hpp>

namespace meltemi::atmosphere::impl {

/// With a value for each member. read_settings keeps only the two ends of a range, so that an ensemble too
/// large for the machine is refused before it takes any memory.
Settings with_ranges_filled(Settings settings);

}  // namespace meltemi::atmosphere::impl
