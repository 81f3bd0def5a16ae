#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <meltemi/models/driver/config/key_rule.hpp>

namespace meltemi::driver::impl {

/// Collects what is wrong with, or worth saying about, a user's input, so that it is all said at once.
class Findings {
 public:
  void error(std::string message);
  /// Records "file:line: key: value: why".
  void error(std::string_view key, const Value& value, std::string_view why);
  void notice(std::string message);
  /// Names that share a reason share one notice.
  void no_effect(std::string_view name, std::string_view why);
  /// Records that a `kind` of name, such as "key", is not among those `known`.
  void unknown(std::string_view kind, const Value& value, const std::vector<std::string>& known,
               bool is_error);
  /// Records each field of a mapping that is not among those `known`. `subject` names the mapping.
  void check_fields(std::string_view subject, const Value& mapping, const std::vector<std::string>& known);
  /// The text of a value in its standard spelling. If the rule refuses it, that is recorded and it is empty.
  std::string conformed(std::string_view key, const Value& value, const Rule& rule);

  [[nodiscard]] std::vector<std::string> notices() const;
  [[nodiscard]] bool has_errors() const { return !errors_.empty(); }
  /// Lists the errors.
  [[nodiscard]] std::string report() const;
  /// Throws that report as an InputError, if there are any.
  void throw_errors() const;

 private:
  std::vector<std::string> errors_;
  std::vector<std::string> notices_;
  std::vector<std::pair<std::string, std::vector<std::string>>> names_by_reason_;
};

}  // namespace meltemi::driver::impl
