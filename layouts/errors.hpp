#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

namespace meltemi {

/// The caller asked for something that cannot be: an impossible grid, fields of different grids, a bad key.
struct InputError : std::invalid_argument {
  using std::invalid_argument::invalid_argument;
};

/// The machine cannot do what was asked: too little memory, no device, a full disk.
struct MachineError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

namespace impl {

/// A name as messages give it.
inline std::string in_quotes(std::string_view name) {
  return std::string(1, '\'').append(name).append(1, '\'');
}

}  // namespace impl
}  // namespace meltemi
