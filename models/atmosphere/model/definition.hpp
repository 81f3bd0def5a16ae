#pragma once

#include <meltemi/models/atmosphere/model/blueprint.hpp>
#include <meltemi/models/driver/interface/definition.hpp>

namespace meltemi::atmosphere::impl {

/// Reads and checks a config, but neither limits the step nor makes a model.
driver::Definition definition_of_input(const std::shared_ptr<const Catalog>& catalog);

driver::Definition definition_of(const std::shared_ptr<const Catalog>& catalog);

/// Needs a running back end. Throws InputError or MachineError.
std::shared_ptr<driver::impl::Runnable> make_model(const Blueprint& blueprint);

}  // namespace meltemi::atmosphere::impl
