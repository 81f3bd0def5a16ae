#pragma once

#include <meltemi/models/atmosphere/config/settings.hpp>
#include <meltemi/models/driver/definition.hpp>

namespace meltemi::atmosphere::impl {

/// The size and the Courant numbers of an atmosphere whose lowest cell is that thick, in metres.
driver::Estimate estimate(const Settings& settings, double lowest_thickness);

}  // namespace meltemi::atmosphere::impl
