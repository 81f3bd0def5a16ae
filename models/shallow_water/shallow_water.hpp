#pragma once

#include <meltemi/models/driver/interface/definition.hpp>

namespace meltemi::shallow_water {

/// The shallow-water equations on the sphere, for driver::main().
driver::Definition definition();

}  // namespace meltemi::shallow_water
