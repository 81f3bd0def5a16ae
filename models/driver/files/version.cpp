#include <meltemi/models/driver/files/version.hpp>

namespace meltemi::driver::impl {

std::string_view version() { return MELTEMI_VERSION; }

}  // namespace meltemi::driver::impl
