#pragma once

#include <meltemi/models/driver/definition.hpp>

namespace meltemi::atmosphere::impl {

/// The part of the atmosphere's definition that needs no Kokkos: all but its makers and its estimate.
driver::Definition definition_of_input();

}  // namespace meltemi::atmosphere::impl
