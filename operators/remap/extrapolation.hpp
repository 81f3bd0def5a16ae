#pragma once

#include <cstdint>

namespace meltemi {

/// How a variable continues from the lowest centre to the ground, and from the highest to the lid.
enum class Extrapolation : std::uint8_t {
  constant,  ///< With the nearest value, so that it stays within its bounds.
  linear,    ///< With the gradient between the two nearest levels, such as a lapse rate.
  /// As pressure does: its logarithm follows the three nearest levels, and is interpolated between levels.
  exponential,
};

}  // namespace meltemi
