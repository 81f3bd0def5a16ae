#pragma once

#include <meltemi/models/driver/interface/definition.hpp>

namespace meltemi::atmosphere {

/// The nonhydrostatic atmosphere, for driver::main(). extensions.hpp lets a program add to it.
driver::Definition definition();

}  // namespace meltemi::atmosphere
