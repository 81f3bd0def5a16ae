#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include <meltemi/models/driver/config/key.hpp>

namespace meltemi::atmosphere {

/// A number that the files of the `toml` key can set.
struct Parameter {
  std::string name;
  double value;             ///< Its default.
  driver::impl::Rule rule;  ///< One of driver::rules for numbers.
  std::string units;        ///< As CF writes them, such as "m s-1", or "1".
  std::string meaning;
};

/// The parameters of a run. Asking for one that no process declares throws InputError.
class Parameters {
 public:
  /// Throws InputError if the members of an ensemble differ in it.
  [[nodiscard]] double operator[](std::string_view name) const;
  /// Of any member.
  [[nodiscard]] double least(std::string_view name) const;
  /// Likewise.
  [[nodiscard]] double greatest(std::string_view name) const;
  /// Whether an ensemble gives each member its own.
  [[nodiscard]] bool varies(std::string_view name) const { return !entry(name).varied.empty(); }
  /// The run says this if the user has set the parameter.
  void no_effect(std::string_view name, std::string_view why) { entry(name).why_no_effect = why; }
  /// The same for several.
  void no_effect(std::initializer_list<std::string_view> names, std::string_view why) {
    for (const std::string_view name : names) no_effect(name, why);
  }

  // The rest is the atmosphere's.
  struct Entry {
    Parameter parameter;  ///< With the value of this run.
    bool can_vary = true;
    bool is_key = false;  ///< A key sets it, and no file.
    bool is_given = false;
    std::string why_no_effect{};
    /// For each member; or just the ends of a range, so that an ensemble that is too large for the machine is
    /// refused before it takes any memory.
    std::vector<double> varied{};

    [[nodiscard]] double of_member(int member, int members) const;
  };
  std::vector<Entry> entries;
  [[nodiscard]] const Entry& entry(std::string_view name) const;
  Entry& entry(std::string_view name);
};

}  // namespace meltemi::atmosphere
