#pragma once

#include <iosfwd>
#include <string>
#include <vector>

namespace meltemi::cli {

/// Where the program writes.
struct Console {
  std::ostream& out;
  std::ostream& errors;
  bool is_terminal = false;  ///< Of `out`.
};

/// Does what the arguments say, and gives the exit code. The program's own name is not among them.
int execute(std::vector<std::string> arguments, const Console& console);

}  // namespace meltemi::cli
