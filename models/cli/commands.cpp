#include <algorithm>
#include <fstream>
#include <ostream>

#include <fmt/core.h>
#include <unistd.h>

#include <meltemi/layouts/errors.hpp>
#include <meltemi/models/atmosphere/atmosphere.hpp>
#include <meltemi/models/atmosphere/config/job.hpp>
#include <meltemi/models/atmosphere/config/keys.hpp>
#include <meltemi/models/cli/commands.hpp>
#include <meltemi/models/driver/output/compare.hpp>
#include <meltemi/models/driver/run/run.hpp>
#include <meltemi/models/driver/version.hpp>

namespace meltemi::cli::impl {
namespace {

using atmosphere::Backend;
using atmosphere::Device;
using driver::Outcome;

struct Plan {
  atmosphere::Job job;
  atmosphere::Estimate estimate;
  std::vector<std::string> notices;
};

Plan read_plan(const JobOptions& options) {
  if (options.files.empty() && options.assignments.empty()) {
    throw InputError("name a config file, such as configs/baroclinic_wave.yml, or give --set KEY=VALUE");
  }
  driver::Config config(atmosphere::keys());
  for (const auto& file : options.files) config.add_file(file);
  for (const auto& assignment : options.assignments) config.add_assignment(assignment);
  if (options.job_id)
    config.add("job_id", {driver::Value::Kind::scalar, *options.job_id, {}, {}, {"--job_id", 0}});
  if (options.output_dir && options.output_dir->empty()) config.findings().error("--output-dir is empty");

  atmosphere::Job job = atmosphere::read_job(config);
  job.run.profile = options.profile;
  if (options.output_dir) {
    using Style = driver::FolderChoice::Style;
    job.run.folder = {*options.output_dir,
                      job.run.folder.style == Style::replace ? Style::replace : Style::keep};
    if (!config.text("output_dir").empty()) config.no_effect("output_dir", "--output-dir is given");
  }
  const auto estimate = atmosphere::estimate(job.settings);
  return {std::move(job), estimate, config.findings().notices()};
}

// Of the machine, or of the container if that has less.
double host_memory() {
  const double machine =
      static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  double container = 0;
  std::ifstream("/sys/fs/cgroup/memory.max") >> container;
  return container > 0 ? std::min(machine, container) : machine;
}

std::string in_bytes(double bytes) {
  return bytes < 1e9 ? fmt::format("{:.1f} MB", bytes / 1e6) : fmt::format("{:.1f} GB", bytes / 1e9);
}

// Why this program cannot run the plan here; empty if nothing is known against it.
std::string obstacle(const Plan& plan) {
  const Device device = plan.job.device;
  if (device == Device::gpu && !Backend::is_gpu()) {
    return fmt::format(
        "device: CUDADevice needs a GPU build, and this program was built for {}; build with the cuda "
        "preset, or set device: auto",
        Backend::name());
  }
  if ((device == Device::cpu || device == Device::one_cpu_thread) && Backend::is_gpu()) {
    return fmt::format(
        "device asks for the CPU, and this program was built for {}; build with the release preset, or set "
        "device: auto",
        Backend::name());
  }
  // Linux grants more memory than it has, and kills the process later without a word.
  if (!Backend::is_gpu() && plan.estimate.bytes > host_memory()) {
    return fmt::format("this grid needs {} of memory, and the machine has {}; lower h_elem or z_elem",
                       in_bytes(plan.estimate.bytes), in_bytes(host_memory()));
  }
  return {};
}

}  // namespace

Outcome run(const JobOptions& options, const Console& console) {
  const Plan plan = read_plan(options);
  if (const std::string why = obstacle(plan); !why.empty()) throw MachineError(why);
  driver::Log log(console.out, console.is_terminal);
  for (const auto& notice : plan.notices) log.notice(notice);

  const Backend backend(plan.job.device == Device::one_cpu_thread ? 1 : 0);
  log.line(fmt::format("Meltemi {} on {}", driver::version(), backend.describe()));
  const auto model = atmosphere::make_model(plan.job.settings);
  const driver::Summary summary = driver::run(*model, plan.job.run, log);
  if (summary.outcome != Outcome::done) {
    log.copy_only("Error: " + summary.failure);
    console.errors << "Error: " << summary.failure << '\n';
  }
  return summary.outcome;
}

Outcome check(const JobOptions& options, const Console& console) {
  const Plan plan = read_plan(options);
  const auto& estimate = plan.estimate;
  // All but the config is a comment, so that the whole can be saved and run.
  console.out << plan.job.run.provenance.config << '\n';
  for (const auto& notice : plan.notices) console.out << "# Note: " << notice << '\n';
  if (const std::string why = obstacle(plan); !why.empty())
    console.out << "# Note: it cannot run here: " << why << ".\n";
  console.out << fmt::format(
      "# Steps: {}\n# Points: {}\n# Memory: about {}\n"
      "# Courant number of sound: {:.3g} horizontal (explicit), {:.3g} vertical (implicit)\n",
      plan.job.run.timeline.last_step(), estimate.points, in_bytes(estimate.bytes),
      estimate.horizontal_acoustic_courant, estimate.vertical_acoustic_courant);
  return Outcome::done;
}

Outcome diff(const std::string& first, const std::string& second, double tolerance, const Console& console) {
  if (!(tolerance >= 0)) throw InputError("--rtol must be a number of at least 0");
  const auto differences = driver::compare_output(first, second);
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

Outcome info(const Console& console) {
  console.out << fmt::format("Meltemi {}\nBuilt for: {}\nCompiler: {}\nHost memory: {}\n", driver::version(),
                             Backend::name(), __VERSION__, in_bytes(host_memory()))
              << std::flush;
  const Backend backend;
  console.out << "Runs on: " << backend.describe() << '\n';
  return Outcome::done;
}

}  // namespace meltemi::cli::impl
