#include <algorithm>
#include <iterator>
#include <vector>

#include <fmt/format.h>

#include <meltemi/models/driver/commands/keys_page.hpp>
#include <meltemi/models/driver/interface/common_keys.hpp>
#include <meltemi/models/driver/job/job.hpp>
#include <meltemi/models/driver/output/default_set.hpp>
#include <meltemi/models/driver/text/strings.hpp>

namespace meltemi::driver::impl {
namespace {

std::string describe_support(const Key& key) {
  if (key.support == Support::not_built) return "Not built: the default only";
  if (key.support == Support::no_effect) return fmt::format("No effect: {}", key.why_no_effect);
  std::vector<std::string> unbuilt = words(key.rule.unbuilt);
  std::ranges::replace(unbuilt, std::string("*"), std::string("any other"));
  return describe(key.rule) + (unbuilt.empty() ? "" : ". Not built: " + one_of(unbuilt));
}

std::string markdown_table(std::span<const Key> keys) {
  const bool has_classes = std::ranges::any_of(keys, [](const Key& key) { return !key.key_class.empty(); });
  std::string table = has_classes ? "| Key | Default | Class | Meaning | Values |\n|---|---|---|---|---|\n"
                                  : "| Key | Default | Meaning | Values |\n|---|---|---|---|\n";
  for (const Key& key : keys) {
    table += fmt::format("| `{}` | `{}` | {}{}{} | {} |\n", key.name, key.default_value, key.key_class,
                         has_classes ? " | " : "", key.meaning, describe_support(key));
  }
  return table;
}

template <class Predicate>
std::string section(std::string_view title, const std::vector<Key>& keys, Predicate belongs) {
  std::vector<Key> chosen;
  std::ranges::copy_if(keys, std::back_inserter(chosen), belongs);
  return chosen.empty() ? "" : fmt::format("\n### {}\n\n{}", title, markdown_table(chosen));
}

std::string describe_keys(const std::vector<Key>& keys) {
  const auto current = [](Support support) {
    return [support](const Key& key) { return !key.retired && key.support == support; };
  };
  return section("Keys that act", keys, current(Support::built)) +
         section("Keys accepted with a notice", keys, current(Support::no_effect)) +
         section("Keys refused unless at their default", keys, current(Support::not_built)) +
         section("Keys of the 2024 format", keys, [](const Key& key) { return key.retired; });
}

std::string describe_variables(const Definition& model) {
  const auto averaged = default_set_of(model, {model.variables}).averages;
  std::string text =
      "\n### Variables\n\n| Short name | Meaning | Units | Averaged by default |\n|---|---|---|---|\n";
  for (const Variable& variable : model.variables) {
    text += fmt::format("| `{}` | {} | {} | {} |\n", variable.short_name, variable.long_name, variable.units,
                        std::ranges::count(averaged, variable.short_name) > 0 ? "yes" : "");
  }
  return text;
}

}  // namespace

std::string keys_page(const std::string& program, std::span<const Definition> models) {
  std::string page = fmt::format(
      "# Keys and variables\n\n`{} keys` prints this page. `~` is YAML's null. Without the key `model`, the "
      "first model runs.\nA key that a model lists again has that model's default.\n\n"
      "## Keys of every model\n\n{}",
      program, markdown_table(common_keys()));
  for (const Definition& model : models) {
    page += fmt::format("\n## Model `{}`\n{}{}{}{}", model.name, describe_keys(own_keys(model)),
                        model.notes.empty() ? "" : "\n", model.notes, describe_variables(model));
  }
  return page;
}

}  // namespace meltemi::driver::impl
