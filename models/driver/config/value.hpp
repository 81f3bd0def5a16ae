#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace meltemi::driver::impl {

/// Where a value was written.
struct Origin {
  std::string source;  ///< A file, "--set" or "default".
  int line = 0;        ///< From 1; 0 if the source has no lines.
};

/// "file:line".
std::string to_string(const Origin& origin);

/// A piece of YAML, with aliases expanded, that remembers where it came from.
struct Value {
  enum class Kind : std::uint8_t { null, scalar, list, mapping };
  Kind kind = Kind::null;
  std::string text;          ///< Of a scalar.
  std::vector<Value> items;  ///< Of a list or mapping.
  std::string name;          ///< Its key, if it is an item of a mapping.
  Origin origin;

  /// The item of a mapping with this key, or null.
  [[nodiscard]] const Value* find(std::string_view key) const;
  /// The items of a list; none for null; and anything else as a list of one.
  [[nodiscard]] std::vector<Value> as_list() const;
};

/// Reads one YAML document, within limits on nesting and on the expansion of aliases. Throws InputError.
Value parse_yaml(std::string_view text, const std::string& source);

/// On one line, as YAML that parse_yaml reads back.
std::string to_yaml(const Value& value);

/// As a YAML string in double quotes, on one line.
std::string in_quotes(const std::string& text);

/// Whether YAML can hold these bytes as text.
bool is_utf8(const std::string& text);

}  // namespace meltemi::driver::impl
