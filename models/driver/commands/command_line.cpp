#include <algorithm>
#include <map>
#include <new>
#include <ostream>

#include <CLI/CLI.hpp>

#include <meltemi/layouts/errors.hpp>
#include <meltemi/layouts/ranks/link.hpp>
#include <meltemi/models/driver/commands/commands.hpp>
#include <meltemi/models/driver/commands/keys_page.hpp>
#include <meltemi/models/driver/files/version.hpp>
#include <meltemi/models/driver/text/strings.hpp>

namespace meltemi::driver::impl {
namespace {

void add_job_options(CLI::App& command, JobOptions& options) {
  command.add_option("CONFIG", options.files, "YAML files; later ones win")->type_name("FILE");
  command.add_option("--config_file", "The same as CONFIG")->type_name("FILE")->take_all();
  command.add_option("--set", options.assignments, "Set a key, over all files; VALUE is YAML")
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false);
  command.add_option("--job_id", options.job_id, "Name of the run")->type_name("NAME");
  command.add_option("--output-dir", options.output_dir, "Write straight into this folder")->type_name("DIR");
}

// Files may be named in both ways at once, and their order matters.
std::vector<std::string> files_in_order(const CLI::App& command) {
  std::vector<std::string> files;
  std::map<const CLI::Option*, std::size_t> taken = {{command.get_option("CONFIG"), 0},
                                                     {command.get_option("--config_file"), 0}};
  for (const CLI::Option* option : command.parse_order()) {
    if (taken.contains(option)) files.push_back(option->results().at(taken[option]++));
  }
  return files;
}

// ClimaAtmos's driver has no subcommands, so its options alone mean `run`.
void supply_command(std::vector<std::string>& arguments) {
  if (arguments.empty()) return;
  const std::string first = arguments.front();
  const auto commands = words("run check diff keys info");
  if (first.starts_with("--config_file") || first.starts_with("--job_id")) {
    arguments.insert(arguments.begin(), "run");
  } else if (!first.starts_with('-') && std::ranges::find(commands, first) == commands.end()) {
    throw InputError("unknown command " + first + "; use " + one_of(commands) + suggestion(first, commands));
  }
}

Outcome dispatch(const Program& program, std::vector<std::string> arguments, const Console& console) {
  CLI::App app("Runs a Meltemi model from YAML configs.", program.name);
  app.set_version_flag("--version", "meltemi " + std::string(version()));
  app.require_subcommand(1);
  app.footer(
      "Exit codes: 0 done; 1 diff or a requested check failed; 2 bad input; 3 the run blew up;\n"
      "4 the machine (memory, device, disk).");

  JobOptions job{.ranks = program.backend.ranks()};
  CLI::App* const run = app.add_subcommand("run", "Run a config");
  add_job_options(*run, job);
  run->add_flag("--profile", job.profile, "Print the time spent in each kernel");
  CLI::App* const check =
      app.add_subcommand("check", "Print the merged config, memory need and Courant numbers");
  add_job_options(*check, job);

  std::string first;
  std::string second;
  double tolerance = 0;
  CLI::App* const diff = app.add_subcommand("diff", "Compare the output of two runs");
  diff->add_option("DIR_A", first, "An output folder")->required();
  diff->add_option("DIR_B", second, "Another")->required();
  diff->add_option("--rtol", tolerance, "Largest max|difference| / max|value| that passes (default 0)");
  const CLI::App* const keys = app.add_subcommand("keys", "List the keys and output variables");
  app.add_subcommand("info", "Describe this build and the device that it finds");

  if (arguments.empty()) {
    console.errors << app.help();
    return Outcome::bad_input;
  }
  supply_command(arguments);
  try {
    std::ranges::reverse(arguments);  // CLI11 takes them from the back.
    app.parse(arguments);
  } catch (const CLI::ParseError& error) {
    return app.exit(error, console.out, console.errors) == 0 ? Outcome::done : Outcome::bad_input;
  }
  if (run->parsed() || check->parsed()) job.files = files_in_order(run->parsed() ? *run : *check);
  if (run->parsed()) return impl::run(program, job, console);
  if (check->parsed()) return impl::check(program, job, console);
  if (diff->parsed()) return impl::diff(first, second, tolerance, console);
  if (!keys->parsed()) return info(program, console);
  console.out << keys_page(program.name, program.models);
  return Outcome::done;
}

}  // namespace

int execute(const Program& program, std::vector<std::string> arguments, const Console& console) {
  Communicator ranks;
  const auto fail = [&](Outcome outcome, const char* why) {
    const auto report = [&] { console.errors << "Error: " + std::string(why) + '\n' << std::flush; };
    if (const auto* link = link_of(ranks)) {
      link->fail(static_cast<int>(outcome), report);
    } else {
      report();
    }
    return static_cast<int>(outcome);
  };
  try {
    ranks = program.backend.ranks();
    std::ostream nowhere(nullptr);
    const Outcome outcome =
        dispatch(program, std::move(arguments), ranks.rank() == 0 ? console : Console{nowhere, nowhere});
    console.out.flush();
    // This also holds each rank until the first has finished writing.
    return static_cast<int>(meltemi::impl::from_each_rank(ranks, outcome).front());
  } catch (const std::logic_error& error) {
    // InputError, and mistakes in a model's definition.
    return fail(Outcome::bad_input, error.what());
  } catch (const std::bad_alloc&) {
    return fail(Outcome::machine_failed, "the machine is out of memory");
  } catch (const std::exception& error) {
    // MachineError, and what the back end and the file system throw.
    return fail(Outcome::machine_failed, error.what());
  }
}

}  // namespace meltemi::driver::impl
