#pragma once

#include <meltemi/models/driver/output/diagnostic.hpp>

namespace meltemi::driver::impl {

/// The model's own, or else the means of all; without the variables that this run lacks.
DefaultSet default_set_of(const Definition& model, const Plan& plan);

/// Adds the default set, with a period that suits the run. A file already in `diagnostics` is left alone.
void add_default_diagnostics(std::vector<Diagnostic>& diagnostics, const DefaultSet& set,
                             const Timeline& timeline);

}  // namespace meltemi::driver::impl
