#pragma once

#include <cstddef>
#include <vector>

namespace meltemi::driver::impl {

/// Gives each NaN of a grid, stored by rows, the mean of its neighbours, ring by ring from the edges of its
/// gap. If `is_periodic`, the last column lies beside the first.
void fill_gaps(std::vector<double>& values, std::size_t columns, bool is_periodic);

}  // namespace meltemi::driver::impl
