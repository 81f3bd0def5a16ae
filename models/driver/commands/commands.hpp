#pragma once

#include <meltemi/models/driver/commands/command_line.hpp>
#include <meltemi/models/driver/job/job.hpp>
#include <meltemi/models/driver/job/summary.hpp>

// The subcommands. They throw InputError and MachineError.
namespace meltemi::driver::impl {

Outcome run(const Program& program, const JobOptions& options, const Console& console);
Outcome check(const Program& program, const JobOptions& options, const Console& console);
Outcome diff(const std::string& first, const std::string& second, double tolerance, const Console& console);
Outcome info(const Program& program, const Console& console);

}  // namespace meltemi::driver::impl
