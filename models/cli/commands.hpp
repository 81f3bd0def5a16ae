#pragma once

#include <optional>
#include <string>
#include <vector>

#include <meltemi/models/cli/command_line.hpp>
#include <meltemi/models/driver/run/summary.hpp>

/// The subcommands. They throw InputError and MachineError.
namespace meltemi::cli::impl {

/// The options of `run` and `check`.
struct JobOptions {
  std::vector<std::string> files;
  std::vector<std::string> assignments;
  std::optional<std::string> job_id;
  std::optional<std::string> output_dir;
  bool profile = false;
};

driver::Outcome run(const JobOptions& options, const Console& console);
driver::Outcome check(const JobOptions& options, const Console& console);
driver::Outcome diff(const std::string& first, const std::string& second, double tolerance,
                     const Console& console);
driver::Outcome info(const Console& console);

}  // namespace meltemi::cli::impl
