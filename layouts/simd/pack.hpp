#pragma once

#include <cstdint>
#include <cstring>
#include <type_traits>
#include <utility>

#include <meltemi/layouts/portability.hpp>

#if !defined(MELTEMI_GPU) && defined(__AVX__)
#include <immintrin.h>
#endif

// "Lanes" are what one thread computes at once: a plain number on a GPU, a Pack of levels on a CPU. Each
// function here exists for both, so that arithmetic is written once.
namespace meltemi::impl {

template <class T>
inline constexpr bool is_pack = false;

template <class Lanes>
struct LaneTraits {
  using Real = Lanes;
  static constexpr int width = 1;
};

template <class Lanes>
inline constexpr int width_of = LaneTraits<Lanes>::width;

template <class Real>
  requires std::is_arithmetic_v<Real>
MELTEMI_INLINE Real select(bool condition, Real yes, Real no) {
  return condition ? yes : no;
}

template <class Real>
  requires std::is_arithmetic_v<Real>
MELTEMI_INLINE Real lane_of(Real value, int /*lane*/) {
  return value;
}

template <class Real>
  requires std::is_arithmetic_v<Real>
MELTEMI_INLINE void set_lane(Real& lanes, int /*lane*/, Real value) {
  lanes = value;
}

/// Stores the first `count` lanes, which may be none or more than there are.
template <class Real>
MELTEMI_INLINE void store_lanes(Real* address, Real value, int count) {
  if (count > 0) *address = value;
}

MELTEMI_INLINE bool any_of(bool condition) { return condition; }

#ifdef MELTEMI_GPU

template <class Real>
using NativeLanes = Real;

#else

#if defined(__AVX512F__)
inline constexpr int pack_bytes = 64;
#elif defined(__AVX__)
inline constexpr int pack_bytes = 32;
#else
inline constexpr int pack_bytes = 16;
#endif

/// One truth value for each lane of a Pack<Real>.
template <class Real>
struct Mask {
  using Integer = std::conditional_t<sizeof(Real) == 4, std::int32_t, std::int64_t>;
  using Native [[gnu::vector_size(pack_bytes)]] = Integer;
  Native bits;

  friend Mask operator&&(Mask a, Mask b) { return {a.bits & b.bits}; }
  friend Mask operator||(Mask a, Mask b) { return {a.bits | b.bits}; }
  friend Mask operator&&(Mask a, bool b) { return {a.bits & -Integer{b}}; }
  friend Mask operator||(Mask a, bool b) { return {a.bits | -Integer{b}}; }
  friend Mask operator&&(bool a, Mask b) { return b && a; }
  friend Mask operator||(bool a, Mask b) { return b || a; }
  friend Mask operator!(Mask a) { return {~a.bits}; }
};

/// One SIMD register of numbers.
template <class Real>
struct Pack {
  using Native [[gnu::vector_size(pack_bytes)]] = Real;
  Native values;

  Pack() = default;
  Pack(Real value) : values(value - Native{}) {}  // numbers broadcast
  static Pack of(Native values) {
    Pack pack;
    pack.values = values;
    return pack;
  }

  friend Pack operator+(Pack a, Pack b) { return of(a.values + b.values); }
  friend Pack operator-(Pack a, Pack b) { return of(a.values - b.values); }
  friend Pack operator*(Pack a, Pack b) { return of(a.values * b.values); }
  friend Pack operator/(Pack a, Pack b) { return of(a.values / b.values); }
  friend Pack operator-(Pack a) { return of(-a.values); }
  friend Mask<Real> operator<(Pack a, Pack b) { return {a.values < b.values}; }
  friend Mask<Real> operator<=(Pack a, Pack b) { return {a.values <= b.values}; }
  friend Mask<Real> operator>(Pack a, Pack b) { return {a.values > b.values}; }
  friend Mask<Real> operator>=(Pack a, Pack b) { return {a.values >= b.values}; }
  friend Mask<Real> operator==(Pack a, Pack b) { return {a.values == b.values}; }
  friend Mask<Real> operator!=(Pack a, Pack b) { return {a.values != b.values}; }
  friend Pack select(Mask<Real> condition, Pack yes, Pack no) {
    return of(condition.bits ? yes.values : no.values);
  }
  friend Pack select(bool condition, Pack yes, Pack no) { return condition ? yes : no; }
};

template <class Real>
using NativeLanes = Pack<Real>;

template <class Real>
inline constexpr bool is_pack<Pack<Real>> = true;

template <class R>
struct LaneTraits<Pack<R>> {
  using Real = R;
  static constexpr int width = pack_bytes / sizeof(R);
};

template <class Real>
Real lane_of(const Pack<Real>& pack, int lane) {
  return pack.values[lane];
}

template <class Real>
bool lane_of(const Mask<Real>& mask, int lane) {
  return mask.bits[lane] != 0;
}

template <class Real>
bool any_of(const Mask<Real>& mask) {
#if defined(__AVX512F__)
  const auto bits = reinterpret_cast<__m512i>(mask.bits);
  return (sizeof(Real) == 4 ? _mm512_test_epi32_mask(bits, bits) : _mm512_test_epi64_mask(bits, bits)) != 0;
#elif defined(__AVX__)
  return _mm256_movemask_ps(reinterpret_cast<__m256>(mask.bits)) != 0;
#else
  typename Mask<Real>::Integer any = 0;
  for (int lane = 0; lane < width_of<Pack<Real>>; ++lane) any |= mask.bits[lane];
  return any != 0;
#endif
}

template <class Real>
void set_lane(Pack<Real>& pack, int lane, Real value) {
  pack.values[lane] = value;
}

template <class Real>
void set_lane(Mask<Real>& mask, int lane, bool value) {
  mask.bits[lane] = value ? -1 : 0;
}

template <class Real>
typename Mask<Real>::Native lane_numbers() {
  return []<int... lane>(std::integer_sequence<int, lane...>) {
    return typename Mask<Real>::Native{lane...};
  }(std::make_integer_sequence<int, width_of<Pack<Real>>>{});
}

// Accesses through this type may alias numbers only; memcpy would alias pointers and strides too.
template <class Real>
struct Unaligned {
  using Native [[gnu::vector_size(pack_bytes), gnu::aligned(sizeof(Real))]] = Real;
};

template <class Real>
void store_lanes(Real* address, Pack<Real> pack, int count) {
  if (count >= width_of<Pack<Real>>) [[likely]] {
    *reinterpret_cast<typename Unaligned<Real>::Native*>(address) = pack.values;
  } else if (count > 0) {
#if defined(__AVX512F__)
    if constexpr (sizeof(Real) == 4) {
      _mm512_mask_storeu_ps(address, (1U << count) - 1, pack.values);
    } else {
      _mm512_mask_storeu_pd(address, (1U << count) - 1, pack.values);
    }
#elif defined(__AVX__)
    const auto mask = reinterpret_cast<__m256i>(lane_numbers<Real>() < count);
    if constexpr (sizeof(Real) == 4) {
      _mm256_maskstore_ps(address, mask, pack.values);
    } else {
      _mm256_maskstore_pd(address, mask, pack.values);
    }
#else
    for (int lane = 0; lane < count; ++lane) address[lane] = pack.values[lane];
#endif
  }
}

#endif

template <class Lanes, class Real>
MELTEMI_INLINE Lanes load_lanes(const Real* address) {
#ifndef MELTEMI_GPU
  if constexpr (is_pack<Lanes>) {
    return Lanes::of(*reinterpret_cast<const typename Unaligned<Real>::Native*>(address));
  } else
#endif
    return *address;
}

/// True in the lanes whose number is less than `count`.
template <class Lanes>
MELTEMI_INLINE auto first_lanes(int count) {
#ifndef MELTEMI_GPU
  if constexpr (is_pack<Lanes>) {
    using Real = typename LaneTraits<Lanes>::Real;
    return Mask<Real>{lane_numbers<Real>() < count};
  } else
#endif
    return count > 0;
}

template <class Lanes>
using MaskOf = decltype(first_lanes<Lanes>(0));

/// Asks a CPU to bring memory that will soon be used into its outer caches.
MELTEMI_INLINE void prefetch([[maybe_unused]] const void* address) {
#ifndef MELTEMI_GPU
  __builtin_prefetch(address, 0, 2);
#endif
}

}  // namespace meltemi::impl
