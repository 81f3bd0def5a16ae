#pragma once

#include <vector>

#include <meltemi/models/atmosphere/process/description.hpp>

namespace meltemi::atmosphere::impl {

/// What the core can write, without any process.
std::vector<Output> core_variables();

}  // namespace meltemi::atmosphere::impl
