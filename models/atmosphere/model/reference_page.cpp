#include <fmt/format.h>

#include <meltemi/models/atmosphere/model/reference_page.hpp>

namespace meltemi::atmosphere::impl {
namespace {

constexpr const char* classes = R"(### Classes

The class of a key is A for the dynamical core, grid, time and output; B for simple physics; C for large
physics packages; N for what is specific to ClimaAtmos's Julia code; and N* for its other linear solvers.
)";

std::string describe_processes(const Catalog& catalog) {
  std::string text = "\n### Processes\n\n| Process | Chosen by | Its variables |\n|---|---|---|\n";
  for (const Process& process : catalog.processes) {
    std::string choice = process.is_on ? "The case, or the files of the surface" : "Always on";
    if (!process.switches.empty()) choice = fmt::format("`{}`", process.switches.front().name);
    if (!process.when.key.empty()) choice = fmt::format("`{}: {}`", process.when.key, process.when.value);
    std::string variables;
    for (const Output& output : outputs_of(process))
      variables += fmt::format("`{}` ", output.variable.short_name);
    text += fmt::format("| {} | {} | {}|\n", process.name, choice, variables);
  }
  return text + "\nThe variables of water need moist air. Each tracer is a variable too.\n";
}

std::string describe_parameters(const Catalog& catalog) {
  std::string text =
      "\n### Parameters\n\nThe members of an ensemble can differ in `latitude`, in "
      "`f_plane_coriolis_frequency`, and in any "
      "parameter of a process.\n\n| Parameter | Of | Default | Units | Meaning | Values "
      "|\n|---|---|---|---|---|---|\n";
  for (const Parameters::Entry& entry : catalog.parameters.entries) {
    if (entry.is_key) continue;
    const Parameter& parameter = entry.parameter;
    const auto owner = std::ranges::find_if(catalog.processes, [&](const Process& process) {
      return std::ranges::count(process.parameters, parameter.name, &Parameter::name) > 0;
    });
    text += fmt::format("| `{}` | {} | {} | {} | {} | {} |\n", parameter.name,
                        owner == catalog.processes.end() ? "the core" : owner->name, parameter.value,
                        parameter.units, parameter.meaning, describe(parameter.rule));
  }
  return text;
}

}  // namespace

std::string describe(const Catalog& catalog) {
  return classes + describe_processes(catalog) + describe_parameters(catalog);
}

}  // namespace meltemi::atmosphere::impl
