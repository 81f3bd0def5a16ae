#pragma once

#include <meltemi/models/driver/config/findings.hpp>
#include <meltemi/models/driver/text/strings.hpp>

namespace meltemi::atmosphere::impl {

/// One mapping of a key's list, such as a tracer. What is wrong with it goes to the findings.
class ListEntry {
  using Value = driver::impl::Value;
  using Rule = driver::impl::Rule;
  using Findings = driver::impl::Findings;

 public:
  ListEntry(std::string_view key, const Value& entry, std::string_view fields, Findings& findings)
      : key_(key), entry_(entry), findings_(findings) {
    const auto known = driver::impl::words(fields);
    if (entry.kind != Value::Kind::mapping) {
      reject("each entry is a mapping of " + driver::impl::one_of(known));
      return;
    }
    findings.check_fields("an entry of " + std::string(key), entry, known);
    if (!has("name")) reject("name is missing");
  }

  [[nodiscard]] bool has(std::string_view field) const { return entry_.find(field) != nullptr; }
  [[nodiscard]] const Value& operator[](std::string_view field) const { return *entry_.find(field); }
  void reject(std::string_view why) const { findings_.error(key_, entry_, why); }

  /// Empty if it is absent or refused.
  [[nodiscard]] std::string text(std::string_view field, const Rule& rule) const {
    return has(field) ? conformed(field, (*this)[field], rule) : "";
  }
  [[nodiscard]] double number(std::string_view field, const Rule& rule, double fallback) const {
    return driver::impl::parse_number(text(field, rule)).value_or(fallback);
  }
  [[nodiscard]] std::string conformed(std::string_view field, const Value& value, const Rule& rule) const {
    return findings_.conformed(field, value, rule);
  }

 private:
  std::string_view key_;
  const Value& entry_;
  Findings& findings_;
};

}  // namespace meltemi::atmosphere::impl
