#pragma once

#include <vector>

#include <meltemi/models/atmosphere/process/description.hpp>

namespace meltemi::atmosphere::impl {

/// What the core can write, without any process.
std::vector<Output> core_variables();

/// Adds those that follow from them. Each gives way to a tracer or a process's variable of its name.
void add_derived_variables(std::vector<Output>& variables);

}  // namespace meltemi::atmosphere::impl
