#pragma once

#include <string_view>

namespace meltemi::driver::impl {

/// Of Meltemi, as major.minor.patch.
std::string_view version();

}  // namespace meltemi::driver::impl
