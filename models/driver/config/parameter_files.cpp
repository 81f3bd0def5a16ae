#include <algorithm>
#include <sstream>

#include <fmt/format.h>

// A header such as [$x] breaks an assertion of toml++, just before it would report the error. With NDEBUG its
// assertions become assumptions, so they are turned off in this way.
#undef NDEBUG
#define TOML_ASSERT(condition) static_cast<void>(0)
#include <toml++/toml.h>

#include <meltemi/layouts/errors.hpp>
#include <meltemi/models/driver/config/parameter_files.hpp>
#include <meltemi/models/driver/text/strings.hpp>
#include <meltemi/models/driver/text/text_file.hpp>

namespace meltemi::driver::impl {
namespace {

namespace fs = std::filesystem;

std::string text_of(const toml::node& node) {
  if (const auto number = node.value<double>()) return fmt::format("{}", *number);
  if (const auto text = node.value<std::string>()) return *text;
  std::ostringstream type;
  type << node.type();
  return type.str();
}

toml::table parse_file(const fs::path& path) {
  const std::string text = read_text_file(path);
  // The parser recurses once for each part of a dotted name, without a limit of its own.
  constexpr int most_dots = 1000;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    if (std::ranges::count(line, '.') > most_dots) {
      throw InputError(fmt::format("{}: a line holds more than {} dots", path.string(), most_dots));
    }
  }
  try {
    return toml::parse(text);
  } catch (const toml::parse_error& error) {
    if (has_zero_byte(text) || !is_utf8(text))
      throw InputError(path.string() + ": is not UTF-8, as TOML must be; save it as UTF-8");
    const bool is_fenced = text.find("```") != std::string::npos;
    throw InputError(fmt::format("{}:{}: not valid TOML: {}", path.string(), error.source().begin.line,
                                 is_fenced ? "remove the Markdown fences (```)" : error.description()));
  }
}

void read_file(const fs::path& path, std::vector<Value>& parameters, Findings& findings) {
  const toml::table table = parse_file(path);
  if (table.empty()) findings.notice(path.string() + " has no effect: it sets no parameter.");
  for (const auto& [name, node] : table) {
    const toml::node* const given = node.is_table() ? node.as_table()->get("value") : nullptr;
    const toml::node& shown = given != nullptr ? *given : node;
    const Value parameter{Value::Kind::scalar,
                          text_of(shown),
                          {},
                          std::string(name.str()),
                          {path.string(), static_cast<int>(shown.source().begin.line)}};
    const auto earlier = std::ranges::find(parameters, parameter.name, &Value::name);
    if (given == nullptr) {
      findings.error(
          parameter.name, parameter,
          fmt::format("expected a line [{}] and below it value = NUMBER", excerpt(parameter.name)));
    } else if (earlier != parameters.end()) {
      findings.error(parameter.name, parameter, "already set at " + to_string(earlier->origin));
    } else {
      parameters.push_back(parameter);
    }
  }
}

}  // namespace

std::vector<Value> read_parameter_files(LayeredConfig& config, std::string_view key) {
  std::vector<Value> parameters;
  for (const Value& entry : config.value(key).items) {
    try {
      if (entry.kind != Value::Kind::scalar) continue;  // reject_missing_files() says what is wrong with it.
      read_file(locate(entry, config), parameters, config.findings());
    } catch (const InputError& error) {
      config.findings().error(key, entry, error.what());
    }
  }
  return parameters;
}

std::optional<double> stored_parameter(const std::string& text, const std::string& name) {
  try {
    return toml::parse(text)[name]["value"].value<double>();
  } catch (const toml::parse_error&) {
    return std::nullopt;
  }
}

bool parameters_agree(const std::string& first, const std::string& second) {
  try {
    const toml::table earlier = toml::parse(first);
    toml::table merged = toml::parse(second);
    const toml::table later = merged;
    for (const auto& [name, node] : earlier) {
      if (merged.contains(name)) merged.insert_or_assign(name, node);
    }
    return merged == later;
  } catch (const toml::parse_error&) {
    return first == second;
  }
}

}  // namespace meltemi::driver::impl
