#pragma once

#include <meltemi/operators/vertical/stencils.hpp>

namespace meltemi::atmosphere::impl {

/// ∂x/∂z on faces, and zero on the ground and the lid.
MELTEMI_INLINE auto vertical_slope(const auto& x) {
  return component<0>(grad_z(x, extrapolate())) / thickness();
}

}  // namespace meltemi::atmosphere::impl
