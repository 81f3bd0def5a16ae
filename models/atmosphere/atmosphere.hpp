#pragma once

#include <memory>

#include <meltemi/models/atmosphere/config/settings.hpp>
#include <meltemi/models/driver/definition.hpp>

namespace meltemi::atmosphere {

/// The dry nonhydrostatic atmosphere, for driver::main().
driver::Definition definition();

namespace impl {
/// Needs a running back end. Throws InputError or MachineError.
std::shared_ptr<driver::impl::Runnable> make_model(const Settings& settings);
}  // namespace impl

}  // namespace meltemi::atmosphere
