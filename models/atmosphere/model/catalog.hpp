#pragma once

#include <deque>
#include <memory>

#include <meltemi/models/atmosphere/cases/case.hpp>
#include <meltemi/models/atmosphere/process/description.hpp>

namespace meltemi::atmosphere::impl {

/// All that a program's atmosphere can be made of. Configs refer to it, so it is shared and never moves.
class Catalog {
 public:
  /// The bundled processes and cases, and then these. Throws InputError if their names clash.
  explicit Catalog(const std::vector<Process>& added_processes = {},
                   const std::vector<Case>& added_cases = {});
  Catalog(const Catalog&) = delete;
  Catalog& operator=(const Catalog&) = delete;

  std::vector<Process> processes;
  std::vector<Case> cases;
  std::vector<driver::Key> keys;
  std::vector<Output> variables;  ///< With the species.
  Parameters parameters;          ///< At their defaults.

 private:
  void gather_keys();
  void gather_variables();
  void gather_parameters();
  void add_choice(const Choice& choice);

  std::deque<std::string> choices_;  // Which keys refer to.
};

std::vector<Process> bundled_processes();
std::vector<Case> bundled_cases();

/// Those of its variables, and one for each species.
std::vector<Output> outputs_of(const Process& process);

}  // namespace meltemi::atmosphere::impl
