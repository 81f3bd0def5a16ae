#pragma once

#include <chrono>

namespace meltemi::driver {

/// Model time. It is an integer, so it never drifts.
using Duration = std::chrono::microseconds;

/// As a number of seconds.
inline double seconds(Duration duration) { return std::chrono::duration<double>(duration).count(); }

}  // namespace meltemi::driver
