#include <algorithm>
#include <cmath>
#include <ostream>

#include <fmt/format.h>

#include <meltemi/layouts/errors.hpp>
#include <meltemi/layouts/ranks/link.hpp>
#include <meltemi/layouts/ranks/machine.hpp>
#include <meltemi/models/driver/commands/commands.hpp>
#include <meltemi/models/driver/files/version.hpp>
#include <meltemi/models/driver/interface/step_choice.hpp>
#include <meltemi/models/driver/output/compare.hpp>
#include <meltemi/models/driver/run/run.hpp>

namespace meltemi::driver::impl {
namespace {

using meltemi::impl::host_memory;

std::string in_bytes(double bytes) {
  return bytes < 1e9 ? fmt::format("{:.1f} MB", bytes / 1e6) : fmt::format("{:.1f} GB", bytes / 1e9);
}

// The ranks of a machine share its memory, and each has a GPU to itself.
double bytes_here(const Job& job, const Backend& backend) {
  const Communicator& ranks = job.run.ranks;
  return job.least_bytes() / ranks.size() *
         (backend.is_gpu() ? 1 : meltemi::impl::seat_on_machine(ranks).size);
}

std::string lack_of_memory(const Job& job, const Backend& backend, std::string_view available) {
  const double here = bytes_here(job, backend);
  return fmt::format("this grid needs {} of memory{}, and {}; choose a coarser one", in_bytes(here),
                     here < 0.999 * job.least_bytes() ? " here" : "", available);
}

std::string start(Backend& backend, int threads) {
  const int ranks = backend.ranks().size();
  return (ranks > 1 ? fmt::format("{} ranks of ", ranks) : "") + backend.start(threads);
}

// Why this program cannot run the job here; empty if nothing is known against it.
std::string obstacle(const Job& job, const Backend& backend) {
  const std::string& device = job.config.text("device");
  if (device == "CUDADevice" && !backend.is_gpu()) {
    return fmt::format(
        "device: CUDADevice needs a GPU build, and this program was built for {}; build with the cuda "
        "preset, or set device: auto",
        backend.name());
  }
  if (device.starts_with("CPU") && backend.is_gpu()) {
    return fmt::format(
        "device asks for the CPU, and this program was built for {}; build with the release preset, or set "
        "device: auto",
        backend.name());
  }
  // Linux grants more memory than it has, and kills the process later without a word.
  if (const auto memory = host_memory(); !backend.is_gpu() && bytes_here(job, backend) > memory.total) {
    return lack_of_memory(
        job, backend,
        (memory.is_limited ? "the job or container (its cgroup) is limited to " : "the machine has ") +
            in_bytes(memory.total));
  }
  return {};
}

// Some faults show only then, such as levels that cross over a mountain. Gives the reason if it is not made.
std::string try_making_model(const Job& job, Backend& backend) {
  // A check must stay quick, and harmless on a login node.
  constexpr double most_bytes = 2e9;
  const auto anywhere = [&](bool holds) {
    return meltemi::impl::on_any_rank(job.run.ranks, holds ? 1 : 0) != 0;
  };
  const double needed = bytes_here(job, backend);
  if (anywhere(!obstacle(job, backend).empty())) return "it cannot run here";
  if (anywhere(needed > most_bytes)) return "it takes over " + in_bytes(most_bytes);
  try {
    backend.start(0);
  } catch (const MachineError&) {
    if (job.run.ranks.size() > 1) throw;
    return "there is no device here";
  }
  if (anywhere(needed > backend.free_bytes())) return "too little memory is free";
  static_cast<void>(job.make_model());
  return {};
}

Summary start_and_run(const Job& job, Backend& backend, Log& log) {
  if (const std::string why = obstacle(job, backend); !why.empty()) throw MachineError(why);
  const int threads = job.config.text("device") == "CPUSingleThreaded" ? 1 : 0;
  log.line(fmt::format("Meltemi {} on {}", version(), start(backend, threads)));
  const double free = backend.free_bytes();
  // Ranks share a machine's memory, so none may take any before all have looked.
  meltemi::impl::on_any_rank(job.run.ranks, 0);
  if (bytes_here(job, backend) > free) {
    throw MachineError(lack_of_memory(
        job, backend, in_bytes(free) + (backend.is_gpu() ? " are free on the GPU" : " are free")));
  }
  return run(*job.make_model(), job.run, log);
}

Job named_job(const Program& program, const JobOptions& options) {
  if (options.files.empty() && options.assignments.empty())
    throw InputError("name a config file, or give --set KEY=VALUE");
  return read_job(program.models, options);
}

}  // namespace

Outcome run(const Program& program, const JobOptions& options, const Console& console) {
  const Job job = named_job(program, options);
  Log log(console.out, console.is_terminal);
  for (const auto& notice : job.notices) log.notice(notice);
  const Summary summary =
      job.run.finished ? report_finished(job.run, log) : start_and_run(job, program.backend, log);
  if (summary.outcome != Outcome::done) {
    log.copy_only("Error: " + summary.failure);
    console.errors << "Error: " << summary.failure << '\n';
  }
  return summary.outcome;
}

Outcome check(const Program& program, const JobOptions& options, const Console& console) {
  const Job job = named_job(program, options);
  const std::string why_not_made = try_making_model(job, program.backend);
  // All but the config is a comment, so that the whole can be saved and run.
  console.out << job.run.provenance.config << '\n';
  for (const auto& notice : job.notices) console.out << "# Note: " << notice << '\n';
  if (const std::string why = obstacle(job, program.backend); !why.empty())
    console.out << "# Note: it cannot run here: " << why << ".\n";
  if (!why_not_made.empty())
    console.out << "# Note: the grid and the initial state were not built and checked: " << why_not_made
                << ".\n";
  if (job.run.restart_file) console.out << "# Continues from: " << job.run.restart_file->string() << '\n';
  console.out << "# Steps: " << job.run.timeline.last_step() << '\n';
  if (const auto& limit = job.step_limit; limit && std::isfinite(limit->longest)) {
    console.out << fmt::format("# Step limit: {}, set by {}; dt: auto takes at most {}\n",
                               limit_in_words(limit->longest), limit->cause, limit_in_words(limit->safe));
  } else if (limit) {
    console.out << "# Step limit: none\n";
  }
  const auto& [points, bytes, remark, at_all_points] = job.estimate;
  if (points > 0) console.out << "# Points: " << points << '\n';
  if (bytes > 0) console.out << "# Memory: about " << in_bytes(bytes) << '\n';
  if (const double more = job.most_bytes_of_diagnostics(); more > 0)
    console.out << "# Diagnostics: about " << in_bytes(more) << " more, if all of them have levels\n";
  if (!remark.empty()) console.out << "# " << remark << '\n';
  return Outcome::done;
}

Outcome diff(const std::string& first, const std::string& second, double tolerance, const Console& console) {
  if (!(tolerance >= 0)) throw InputError("--rtol must be a number of at least 0");
  const auto differences = compare_output(first, second);
  int failed = 0;
  console.out << fmt::format("{:<36} max|difference| / max|value|\n", "File");
  for (const auto& [file, relative, mismatch] : differences) {
    const bool differs = !mismatch.empty() || relative > tolerance;
    failed += differs ? 1 : 0;
    console.out << fmt::format("{:<36} {}{}\n", file,
                               mismatch.empty() ? fmt::format("{:.3e}", relative) : mismatch,
                               differs ? "  DIFFERS" : "");
  }
  console.out << fmt::format("{} of {} files differ by more than {:g}.\n", failed, differences.size(),
                             tolerance);
  return failed == 0 ? Outcome::done : Outcome::check_failed;
}

Outcome info(const Program& program, const Console& console) {
  console.out << fmt::format("Meltemi {}\nBuilt for: {}\nCompiler: {}\nHost memory: {}\n", version(),
                             program.backend.name(), __VERSION__, in_bytes(host_memory().total))
              << std::flush;
  const std::string device = start(program.backend, 0);
  console.out << "Runs on: " << device << '\n';
  return Outcome::done;
}

}  // namespace meltemi::driver::impl
