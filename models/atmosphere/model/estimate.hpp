#pragma once

#include <meltemi/models/atmosphere/model/blueprint.hpp>
#include <meltemi/models/driver/interface/definition.hpp>

namespace meltemi::atmosphere::impl {

driver::Estimate estimate(const Blueprint& blueprint);

}  // namespace meltemi::atmosphere::impl
