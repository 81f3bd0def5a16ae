#pragma once

#include <cmath>

#include <Kokkos_MathematicalFunctions.hpp>
#include <Kokkos_NumericTraits.hpp>

#include <meltemi/layouts/simd/pack.hpp>

// The functions of one and of two numbers that expressions offer. Each list calls X(name).
#define MELTEMI_UNARY_FUNCTIONS(X) \
  X(exp)                           \
  X(expm1)                         \
  X(log) X(log1p) X(cbrt) X(sin) X(cos) X(tan) X(asin) X(acos) X(atan) X(sinh) X(cosh) X(tanh) X(erf) X(erfc)
#define MELTEMI_BINARY_FUNCTIONS(X) X(pow) X(atan2)

// glibc's libmvec holds SIMD versions of all of them, under the names of the x86-64 vector function ABI.
#if !defined(MELTEMI_GPU) && defined(__x86_64__) && defined(__GLIBC__) && \
    (__GLIBC__ > 2 || __GLIBC_MINOR__ >= 35)
#if defined(__AVX512F__)
#define MELTEMI_SIMD_FLOAT "_ZGVeN16"
#define MELTEMI_SIMD_DOUBLE "_ZGVeN8"
#elif defined(__AVX2__)
#define MELTEMI_SIMD_FLOAT "_ZGVdN8"
#define MELTEMI_SIMD_DOUBLE "_ZGVdN4"
#elif !defined(__AVX__)
#define MELTEMI_SIMD_FLOAT "_ZGVbN4"
#define MELTEMI_SIMD_DOUBLE "_ZGVbN2"
#endif
#endif

namespace meltemi::impl::math {

#define MELTEMI_SCALAR_FUNCTION(name)           \
  template <class... Real>                      \
    requires(std::is_arithmetic_v<Real> && ...) \
  MELTEMI_INLINE auto name(Real... x) {         \
    return Kokkos::name(x...);                  \
  }
MELTEMI_UNARY_FUNCTIONS(MELTEMI_SCALAR_FUNCTION)
MELTEMI_BINARY_FUNCTIONS(MELTEMI_SCALAR_FUNCTION)
MELTEMI_SCALAR_FUNCTION(sqrt)
MELTEMI_SCALAR_FUNCTION(abs)
MELTEMI_SCALAR_FUNCTION(copysign)
#undef MELTEMI_SCALAR_FUNCTION

template <class Lanes>
MELTEMI_INLINE Lanes min(Lanes a, Lanes b) {
  return select(b < a, b, a);
}

template <class Lanes>
MELTEMI_INLINE Lanes max(Lanes a, Lanes b) {
  return select(a < b, b, a);
}

// These two give NaN if either number is, where min() and max() give the first.
template <class Lanes>
MELTEMI_INLINE Lanes min_or_nan(Lanes a, Lanes b) {
  return select(b == b, min(a, b), b);  // NOLINT(misc-redundant-expression)
}

template <class Lanes>
MELTEMI_INLINE Lanes max_or_nan(Lanes a, Lanes b) {
  return select(b == b, max(a, b), b);  // NOLINT(misc-redundant-expression)
}

/// 1 / x to rounding, for an x of ordinary size; 0 and infinity may give NaN. A GPU's division branches to
/// treat those, which doubles the time of a chain of them.
template <class Lanes>
MELTEMI_INLINE Lanes reciprocal(Lanes x) {
#ifdef __CUDA_ARCH__
  Lanes guess;
  if constexpr (sizeof(Lanes) == 4) {
    asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(guess) : "f"(x));
  } else {
    asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(guess) : "d"(x));
  }
  const Lanes miss = Kokkos::fma(-x, guess, Lanes(1));
  return Kokkos::fma(guess, sizeof(Lanes) == 4 ? miss : Kokkos::fma(miss, miss, miss), guess);
#else
  return Lanes(1) / x;
#endif
}

#ifndef MELTEMI_GPU

template <class Function, class Real, class... Others>
Pack<Real> lane_by_lane(Function function, Pack<Real> x, Others... others) {
  for (int lane = 0; lane < width_of<Pack<Real>>; ++lane) {
    x.values[lane] = function(x.values[lane], others.values[lane]...);
  }
  return x;
}

#ifdef MELTEMI_SIMD_FLOAT
using Floats = Pack<float>::Native;
using Doubles = Pack<double>::Native;
#define MELTEMI_PACK_FUNCTION(name, signature, float_parameters, double_parameters)                        \
  [[gnu::const]] Floats simd_##name float_parameters noexcept asm(MELTEMI_SIMD_FLOAT signature #name "f"); \
  [[gnu::const]] Doubles simd_##name double_parameters noexcept asm(MELTEMI_SIMD_DOUBLE signature #name);  \
  template <class Real, class... Others>                                                                   \
  Pack<Real> name(Pack<Real> x, Others... others) {                                                        \
    return Pack<Real>::of(simd_##name(x.values, others.values...));                                        \
  }
#else
#define MELTEMI_PACK_FUNCTION(name, ...)                                          \
  template <class Real, class... Others>                                          \
  Pack<Real> name(Pack<Real> x, Others... others) {                               \
    return lane_by_lane([](auto... v) { return std::name(v...); }, x, others...); \
  }
#endif
#define MELTEMI_UNARY(name) MELTEMI_PACK_FUNCTION(name, "v_", (Floats), (Doubles))
#define MELTEMI_BINARY(name) MELTEMI_PACK_FUNCTION(name, "vv_", (Floats, Floats), (Doubles, Doubles))
MELTEMI_UNARY_FUNCTIONS(MELTEMI_UNARY)
MELTEMI_BINARY_FUNCTIONS(MELTEMI_BINARY)
#undef MELTEMI_UNARY
#undef MELTEMI_BINARY
#undef MELTEMI_PACK_FUNCTION

template <class Real>
Pack<Real> sqrt(Pack<Real> x) {
#if defined(__AVX512F__)
  if constexpr (sizeof(Real) == 4) {
    return Pack<Real>::of(_mm512_mask_sqrt_ps(x.values, 0xFFFF, x.values));
  } else {
    return Pack<Real>::of(_mm512_mask_sqrt_pd(x.values, 0xFF, x.values));
  }
#elif defined(__AVX__)
  if constexpr (sizeof(Real) == 4) {
    return Pack<Real>::of(_mm256_sqrt_ps(x.values));
  } else {
    return Pack<Real>::of(_mm256_sqrt_pd(x.values));
  }
#else
  return lane_by_lane([](Real v) { return std::sqrt(v); }, x);
#endif
}

template <class Real>
Pack<Real> copysign(Pack<Real> magnitude, Pack<Real> sign) {
  using Bits = typename Mask<Real>::Native;
  const auto sign_bit = reinterpret_cast<Bits>(Pack<Real>(-0.0).values);
  return Pack<Real>::of(
      reinterpret_cast<typename Pack<Real>::Native>((reinterpret_cast<Bits>(magnitude.values) & ~sign_bit) |
                                                    (reinterpret_cast<Bits>(sign.values) & sign_bit)));
}

template <class Real>
Pack<Real> abs(Pack<Real> x) {
  return copysign(x, Pack<Real>(0));
}

#endif

}  // namespace meltemi::impl::math
