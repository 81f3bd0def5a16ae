#pragma once

#include <array>
#include <optional>
#include <vector>

#include <meltemi/models/driver/output/diagnostic.hpp>

// A variable shares its file with coordinates and their bounds, and cannot have the name of one.
namespace meltemi::driver::impl {

/// Finds the names that no grid allows.
void check_variable_names(const std::vector<Diagnostic>& diagnostics, Findings& findings);

/// Throws InputError for one that this model's grid does not allow.
void check_variable_names(const std::vector<Diagnostic>& diagnostics, Runnable& model,
                          const std::optional<std::array<int, 3>>& output_points);

}  // namespace meltemi::driver::impl
