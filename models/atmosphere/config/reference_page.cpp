#include <algorithm>
#include <iterator>
#include <vector>

#include <fmt/core.h>

#include <meltemi/models/atmosphere/config/keys.hpp>
#include <meltemi/models/atmosphere/config/parameter_table.hpp>
#include <meltemi/models/atmosphere/config/variables.hpp>

namespace meltemi::atmosphere {
namespace {

using driver::Key;
using driver::Support;

constexpr const char* introduction = R"(# Keys, parameters and variables

`meltemi keys > docs/keys.md` writes this page. [Configuration](configuration.md) explains the files.

The class of a key is A for the dynamical core, grid, time and output; B for simple physics; C for large
physics packages; N for what is specific to ClimaAtmos's Julia code; and N* for its other linear solvers.
`~` is YAML's null.
)";

template <class Predicate>
std::string section(std::string_view title, Predicate belongs) {
  std::vector<Key> chosen;
  std::ranges::copy_if(keys(), std::back_inserter(chosen), belongs);
  return fmt::format("\n## {}\n\n{}", title, markdown_table(chosen));
}

std::string describe_variables() {
  Settings with_radiation;
  with_radiation.radiation = Radiation::gray;
  const auto always = variables({});
  const auto averaged = default_averages(with_radiation);
  std::string text =
      "| Short name | Meaning | Units | Needs | Averaged by default |\n|---|---|---|---|---|\n";
  for (const auto& variable : variables(with_radiation)) {
    const auto& name = variable.short_name;
    text +=
        fmt::format("| `{}` | {} | {} | {} | {} |\n", name, variable.long_name, variable.units,
                    std::ranges::count(always, name, &driver::Variable::short_name) > 0 ? "" : "`rad: gray`",
                    std::ranges::count(averaged, name) > 0 ? "yes" : "");
  }
  return text;
}

}  // namespace

std::string reference_page() {
  const auto current = [](Support support) {
    return [support](const Key& key) { return !key.retired && key.support == support; };
  };
  return introduction + section("Keys that act", current(Support::built)) +
         section("Keys accepted with a notice", current(Support::no_effect)) +
         section("Keys refused unless at their default", current(Support::not_built)) +
         section("Keys of the 2024 format", [](const Key& key) { return key.retired; }) +
         "\n## Parameters\n\n" + impl::describe_parameters() + "\n## Variables\n\n" + describe_variables();
}

}  // namespace meltemi::atmosphere
