#pragma once

#include <cmath>
#include <numbers>

#include <meltemi/layouts/portability.hpp>

// For angles of a few turns at most. CUDA's sinf and cosf hold Float64 code for huge ones, and these do not.
namespace meltemi::impl {

template <class Real>
MELTEMI_INLINE Real bounded_sin(Real angle) {
#ifdef __CUDA_ARCH__
  return sinpi(angle * Real(std::numbers::inv_pi));
#else
  return std::sin(angle);
#endif
}

template <class Real>
MELTEMI_INLINE Real bounded_cos(Real angle) {
#ifdef __CUDA_ARCH__
  return cospi(angle * Real(std::numbers::inv_pi));
#else
  return std::cos(angle);
#endif
}

}  // namespace meltemi::impl
