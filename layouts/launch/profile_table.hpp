#pragma once

#include <string>
#include <vector>

#include <meltemi/layouts/launch/context.hpp>

namespace meltemi {

/// A table of timed kernels, costliest first, with the share of `copy_bandwidth` that each reached.
std::string profile_table(std::vector<KernelProfile> kernels, double copy_bandwidth);

}  // namespace meltemi
