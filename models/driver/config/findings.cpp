#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <meltemi/layouts/errors.hpp>
#include <meltemi/models/driver/config/findings.hpp>
#include <meltemi/models/driver/text/strings.hpp>

namespace meltemi::driver::impl {
namespace {

void add_once(std::vector<std::string>& lines, std::string line) {
  if (std::ranges::find(lines, line) == lines.end()) lines.push_back(std::move(line));
}

}  // namespace

void Findings::error(std::string message) { add_once(errors_, std::move(message)); }

void Findings::error(std::string_view key, const Value& value, std::string_view why) {
  error(fmt::format("{}: {}: {}: {}", to_string(value.origin), excerpt(key), excerpt(to_yaml(value)), why));
}

void Findings::notice(std::string message) { add_once(notices_, std::move(message)); }

void Findings::no_effect(std::string_view name, std::string_view why) {
  auto group = std::ranges::find_if(names_by_reason_, [&](const auto& entry) { return entry.first == why; });
  if (group == names_by_reason_.end()) group = names_by_reason_.insert(group, {std::string(why), {}});
  add_once(group->second, std::string(name));
}

void Findings::unknown(std::string_view kind, const Value& value, const std::vector<std::string>& known,
                       bool is_error) {
  const std::string hint = suggestion(value.name, known);
  if (is_error) return error(value.name, value, fmt::format("unknown {}{}", kind, hint));
  notice(fmt::format("{}: the unknown {} {} is ignored{}", to_string(value.origin), kind, excerpt(value.name),
                     hint));
}

void Findings::check_fields(std::string_view subject, const Value& mapping,
                            const std::vector<std::string>& known) {
  for (const Value& item : mapping.items) {
    if (std::ranges::find(known, item.name) != known.end()) continue;
    error(item.name, item,
          fmt::format("{} takes {}{}", subject, one_of(known), suggestion(item.name, known)));
  }
}

std::string Findings::conformed(std::string_view key, const Value& value, const Rule& rule) {
  try {
    return conform(value, rule).text;
  } catch (const InputError& refusal) {
    error(key, value, refusal.what());
    return {};
  }
}

std::vector<std::string> Findings::notices() const {
  std::vector<std::string> result = notices_;
  for (const auto& [why, names] : names_by_reason_) {
    result.push_back(
        fmt::format("{} {} no effect: {}.", fmt::join(names, ", "), names.size() == 1 ? "has" : "have", why));
  }
  return result;
}

void Findings::throw_errors() const {
  if (!errors_.empty()) throw InputError(report());
}

std::string Findings::report() const {
  if (errors_.size() == 1) return errors_.front();
  constexpr std::size_t most_shown = 100;
  std::string message = fmt::format("{} problems in the input:", errors_.size());
  for (std::size_t i = 0; i < std::min(errors_.size(), most_shown); ++i) message += "\n  " + errors_[i];
  if (errors_.size() > most_shown) message += "\n  ...";
  return message;
}

}  // namespace meltemi::driver::impl
