#pragma once

#include <meltemi/models/atmosphere/config/settings.hpp>
#include <meltemi/models/atmosphere/extensions.hpp>

namespace meltemi::atmosphere::impl {

/// Needs a running back end. Throws InputError or MachineError.
std::shared_ptr<driver::impl::Runnable> make_model(const Settings& settings, const Additions& additions = {});

}  // namespace meltemi::atmosphere::impl
