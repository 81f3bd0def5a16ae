#pragma once

#include <meltemi/models/driver/definition.hpp>

namespace meltemi::atmosphere::impl {

/// Of what a program has added.
struct AddedNames {
  std::vector<std::string> initial_conditions{};
  std::vector<driver::Variable> variables{};
};

/// The part of the atmosphere's definition that needs no Kokkos: all but its makers and its estimate.
driver::Definition definition_of_input(const AddedNames& added = {});

}  // namespace meltemi::atmosphere::impl
