#include <meltemi/models/atmosphere/config/definition.hpp>
#include <meltemi/models/atmosphere/config/keys.hpp>
#include <meltemi/models/atmosphere/config/parameter_table.hpp>
#include <meltemi/models/atmosphere/config/variables.hpp>

namespace meltemi::atmosphere::impl {
namespace {

constexpr const char* classes = R"(### Classes

The class of a key is A for the dynamical core, grid, time and output; B for simple physics; C for large
physics packages; N for what is specific to ClimaAtmos's Julia code; and N* for its other linear solvers.
)";

void check(driver::Config& config, driver::Plan& plan) {
  const Settings settings = read_settings(config);
  plan = {variables(settings), to_toml(settings.parameters)};
}

}  // namespace

driver::Definition definition_of_input() {
  return {.name = "atmosphere",
          .keys = {keys().begin(), keys().end()},
          .variables = all_variables(),
          .default_set = default_set(),
          .check = check,
          .notes = classes + ("\n### Parameters\n\n" + describe_parameters()) +
                   "\nThe variables of shortwave and longwave fluxes need `rad: gray`, `orog` needs terrain, "
                   "and those of linear theory\n"
                   "need `check_steady_state`.\n"};
}

}  // namespace meltemi::atmosphere::impl
