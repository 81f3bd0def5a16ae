#include <algorithm>
#include <cmath>
#include <optional>

#include <fmt/format.h>

#include <meltemi/layouts/errors.hpp>
#include <meltemi/models/driver/config/key_rule.hpp>
#include <meltemi/models/driver/text/strings.hpp>
#include <meltemi/models/driver/time/calendar.hpp>
#include <meltemi/models/driver/time/period.hpp>

namespace meltemi::driver::impl {
namespace {

using Type = Rule::Type;
using Kind = Value::Kind;

[[noreturn]] void expected(const Rule& rule, const std::string& hint = {}) {
  throw InputError("expected " + describe(rule) + hint);
}

std::string conform_flag(const std::string& text, const Rule& rule) {
  const std::string word = lower_case(text);
  if (word == "true" || word == "yes" || word == "on") return "true";
  if (word == "false" || word == "no" || word == "off") return "false";
  expected(rule);
}

std::string conform_number(std::string text, const Rule& rule) {
  if (text.find(',') != std::string::npos) {
    expected(rule, "; a comma is ambiguous, so write a decimal point and no thousands separator");
  }
  std::erase(text, '_');  // YAML 1.1 groups digits so.
  const auto number = parse_number(text);
  if (!number || *number < rule.least || *number > rule.most || (rule.above_least && *number == rule.least) ||
      (rule.type == Type::integer && *number != std::floor(*number))) {
    expected(rule);
  }
  return fmt::format("{}", *number);
}

std::string conform_choice(const std::string& text, const Rule& rule) {
  const std::string word = lower_case(text);
  for (const std::string& choice : words(rule.choices)) {
    if (lower_case(choice) == word) return choice;
  }
  for (const std::string& alias : words(rule.aliases)) {
    const auto equals = alias.find('=');
    if (lower_case(alias.substr(0, equals)) == word) return alias.substr(equals + 1);
  }
  const auto unbuilt = words(rule.unbuilt);
  if (std::ranges::any_of(unbuilt, [&](const auto& name) { return lower_case(name) == word; })) {
    throw InputError("not built yet; use " + describe(rule));
  }
  const std::string hint = suggestion(text, words(rule.choices));
  if (rule.unbuilt.ends_with('*')) throw InputError("unknown or not built yet; use " + describe(rule) + hint);
  expected(rule, hint);
}

std::string conform_scalar(const std::string& text, const Rule& rule) {
  switch (rule.type) {
    case Type::flag:
      return conform_flag(text, rule);
    case Type::integer:
    case Type::real:
      return conform_number(text, rule);
    case Type::choice:
      return conform_choice(text, rule);
    case Type::period:
      return to_string(parse_period(text));
    case Type::date:
      return to_string(parse_date(text));
    case Type::duration: {
      if (!rule.choices.empty() && lower_case(text) == rule.choices) return std::string(rule.choices);
      const Duration duration = parse_duration(text);
      if (rule.above_least && duration == Duration::zero()) expected(rule);
      return to_string(duration);
    }
    default:
      if (text.empty()) expected(rule);
      return text;
  }
}

std::string describe_range(const Rule& rule) {
  const Rule unbounded;
  if (rule.least == unbounded.least) return {};
  if (rule.most == unbounded.most)
    return fmt::format(" {} {}", rule.above_least ? "above" : "of at least", rule.least);
  return fmt::format(rule.above_least ? fmt::runtime(" above {}, up to {}") : fmt::runtime(" from {} to {}"),
                     rule.least, rule.most);
}

}  // namespace

Value conform(const Value& value, const Rule& rule) {
  Value result = value;
  if (rule.type == Type::any) return result;
  if (rule.type == Type::file && value.kind == Kind::mapping) {
    result.text = to_yaml(value);  // So that it never reads as left out.
    return result;
  }
  if (rule.type == Type::list || rule.type == Type::files) {
    result.kind = Kind::list;
    result.items = value.as_list();
    return result;
  }
  const bool is_null_choice = value.kind == Kind::null && rule.choices.find('~') != std::string_view::npos;
  if (is_null_choice) return result;
  if (value.kind != Kind::scalar) expected(rule);
  result.text = conform_scalar(std::string(trim(value.text)), rule);
  if (rule.type == Type::choice && result.text == "~") {
    result.kind = Kind::null;
    result.text.clear();
  }
  return result;
}

std::string describe(const Rule& rule) {
  switch (rule.type) {
    case Type::flag:
      return "true or false";
    case Type::integer:
      return "a whole number" + describe_range(rule);
    case Type::real:
      return "a number" + describe_range(rule);
    case Type::text:
      return "a name";
    case Type::choice:
      return one_of(words(rule.choices));
    case Type::duration:
      if (!rule.choices.empty()) return fmt::format("a time above zero, such as 10mins, or {}", rule.choices);
      return rule.above_least ? "a time above zero, such as 10mins" : "a time, such as 10days";
    case Type::period:
      return "a period, such as 6hours, 1months or 10steps";
    case Type::date:
      return "a date, such as 20100101";
    case Type::list:
      return "a list";
    case Type::file:
      return "a file";
    case Type::files:
      return "a list of files";
    case Type::any:
      break;
  }
  return "any value";
}

}  // namespace meltemi::driver::impl
