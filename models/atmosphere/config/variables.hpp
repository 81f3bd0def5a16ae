#pragma once

#include <vector>

#include <meltemi/models/atmosphere/config/settings.hpp>
#include <meltemi/models/driver/output/variable.hpp>

namespace meltemi::atmosphere::impl {

/// What an atmosphere with this radiation can write.
std::vector<driver::Variable> variables(Radiation radiation);

driver::DefaultSet default_set();

}  // namespace meltemi::atmosphere::impl
