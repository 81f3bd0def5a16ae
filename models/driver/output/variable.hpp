#pragma once

#include <string>
#include <vector>

namespace meltemi::driver {

/// A quantity that a model can write.
struct Variable {
  std::string short_name;
  std::string long_name;
  std::string standard_name;  ///< From the CF table, or empty.
  std::string units;
};

/// Short names in a model's default set of diagnostics.
struct DefaultSet {
  std::vector<std::string> averages{};
  std::vector<std::string> extremes{};  ///< Their minimum and maximum are written.
  std::vector<std::string>
      sampled_hourly{};                  ///< In periods over a day, the others are sampled every 6 hours.
  std::vector<std::string> snapshots{};  ///< Written once, at the start, as `<name>_inst.nc`.
};

}  // namespace meltemi::driver
