#pragma once

#include <string>

namespace meltemi::driver {

/// The result of a model's own check.
struct Verdict {
  bool passed = false;  ///< If not, the exit code is 1.
  std::string report;   ///< Shown either way.
};

}  // namespace meltemi::driver
