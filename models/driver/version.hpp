#pragma once

#include <string_view>

namespace meltemi::driver {

/// Of Meltemi, as major.minor.patch.
std::string_view version();

}  // namespace meltemi::driver
