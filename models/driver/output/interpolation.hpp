#pragma once

#include <meltemi/models/driver/interface/runnable.hpp>

namespace meltemi::driver::impl {

/// What a variable's CF name and units say of its interpolation.
OutputLayout interpolation_of(const Variable& variable, const std::vector<Variable>& all);

}  // namespace meltemi::driver::impl
