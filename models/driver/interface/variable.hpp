#pragma once

#include <string>
#include <vector>

namespace meltemi::driver {

/// A quantity that a model can write.
struct Variable {
  std::string short_name;     ///< In configs and the names of files, such as "ta".
  std::string long_name;      ///< For people.
  std::string standard_name;  ///< From the CF table, or empty.
  std::string units;          ///< As CF writes them, such as "m s-1".
};

/// Short names in a model's default set of diagnostics.
struct DefaultSet {
  /// Their averages are written.
  std::vector<std::string> averages{};
  /// Their minima and maxima are written.
  std::vector<std::string> extremes{};
  /// In periods over a day these are sampled hourly, and the others every 6 hours. In a daily one they are
  /// sampled at every step, and the others every 30 minutes.
  std::vector<std::string> sampled_hourly{};
  /// Written once, at the start, as `<name>_inst.nc`.
  std::vector<std::string> snapshots{};
};

}  // namespace meltemi::driver
