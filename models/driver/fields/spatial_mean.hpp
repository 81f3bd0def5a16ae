#pragma once

#include <meltemi/models/driver/fields/any_field.hpp>

namespace meltemi::driver::impl {

/// Along each row of a regular grid, of whose places this rank has `own`.
SpatialMean mean_of_rows(const OutputGrid& grid, const std::vector<int>& own);

/// Over all nodes, with the weights of their quadrature; or over all columns.
SpatialMean mean_of_nodes(const FieldShape& at);

}  // namespace meltemi::driver::impl
