#pragma once

#include <cstdint>

namespace meltemi {

/// How an advected number is carried from centres to faces. In the van Leer schemes, a cell on a boundary has
/// no slope.
enum class Upwinding : std::uint8_t {
  centered,            ///< The plain mean.
  first_order,         ///< The upwind cell.
  third_order,         ///< Beside a boundary, the stencil leans away from it whatever the flow.
  third_order_upwind,  ///< Beside a boundary, flow away from it takes the upwind cell instead.
  van_leer,            ///< The cell's slope is limited so as to make no new extremes.
  van_leer_mean,       ///< The slope is the mean of the two differences, unlimited.
  van_leer_positive,   ///< That mean, limited only so that no value in the cell is negative.
  van_leer_harmonic,   ///< The harmonic mean of the two differences, or zero at an extreme.
};

}  // namespace meltemi
