#pragma once

#include <iosfwd>
#include <string>
#include <vector>

#include <meltemi/models/driver/commands/backend.hpp>
#include <meltemi/models/driver/interface/definition.hpp>

namespace meltemi::driver::impl {

struct Program {
  std::string name;
  const std::vector<Definition>& models;  ///< The default comes first.
  Backend& backend;
};

/// Where the program writes.
struct Console {
  std::ostream& out;
  std::ostream& errors;
  bool is_terminal = false;  ///< Of `out`.
};

/// Does what the arguments say, and gives the exit code. The program's own name is not among them.
int execute(const Program& program, std::vector<std::string> arguments, const Console& console);

}  // namespace meltemi::driver::impl
