#pragma once

#include <meltemi/models/atmosphere/domain/domain.hpp>
#include <meltemi/models/atmosphere/state/state.hpp>
#include <meltemi/models/atmosphere/thermodynamics/constants.hpp>

namespace meltemi::atmosphere::impl {

/// Grid must suit the domain: a ColumnGrid for a column, a TerrainGrid if there is topography.
template <class Grid>
Grid make_grid(const Context& context, const Domain& domain, const Constants& constants);

}  // namespace meltemi::atmosphere::impl
