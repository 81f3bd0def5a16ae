#pragma once

#include <span>

#include <meltemi/models/driver/config/key.hpp>

namespace meltemi::atmosphere::impl {

/// ClimaAtmos's keys, built or not, less those that the driver gives every model.
std::span<const driver::Key> keys();

}  // namespace meltemi::atmosphere::impl
