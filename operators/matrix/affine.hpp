#pragma once

#include <meltemi/core/geometry/point.hpp>
#include <meltemi/core/values/arithmetic.hpp>

namespace meltemi::impl {

/// The unknowns of a column's equations. Their values are numbered level by level, and in turn on each.
template <Position... P>
struct Unknowns {
  static constexpr int count = sizeof...(P);
  static constexpr bool any_on_faces = ((P == Position::face) || ...);

  [[nodiscard]] MELTEMI_INLINE static constexpr Position position(int index) {
    constexpr Position all[] = {P...};
    return all[index];
  }
  /// The half levels from face 0 to value number k.
  [[nodiscard]] MELTEMI_INLINE static constexpr int half(int k) {
    const int index = (k % count + count) % count;
    return 2 * ((k - index) / count) + (position(index) == Position::center ? 1 : 0);
  }
};

/// Σ coefficient(k) · x[v + k] + constant, for k from Low to High: one row of a banded system in the unknown
/// x. It is a number to the operators, so a linear expression of the unknown evaluates to its own matrix row.
template <class Lanes, class Of, int Low, int High, bool HasConstant>
struct Affine {
  using Unknown = Of;
  static constexpr int low = Low;
  static constexpr int high = High;
  static constexpr bool has_constant = HasConstant;
  Lanes band[High - Low + 1];
  Lanes constant;

  [[nodiscard]] MELTEMI_INLINE static constexpr bool has(int k) { return k >= Low && k <= High; }
  [[nodiscard]] MELTEMI_INLINE Lanes coefficient(int k) const {
    return has(k) ? band[has(k) ? k - Low : 0] : Lanes(0);
  }

  MELTEMI_INLINE friend Affine operator*(const Lanes& factor, const Affine& a) {
    Affine result;
    MELTEMI_UNROLL
    for (int k = 0; k <= High - Low; ++k) result.band[k] = factor * a.band[k];
    result.constant = HasConstant ? factor * a.constant : Lanes(0);
    return result;
  }
  MELTEMI_INLINE friend Affine operator*(const Affine& a, const Lanes& factor) { return factor * a; }
  MELTEMI_INLINE friend Affine operator/(const Affine& a, const Lanes& divisor) {
    return (Lanes(1) / divisor) * a;
  }
  MELTEMI_INLINE friend Affine operator-(const Affine& a) { return Lanes(-1) * a; }

  MELTEMI_INLINE friend auto operator+(const Affine& a, const Lanes& b) {
    Affine<Lanes, Of, Low, High, true> result;
    MELTEMI_UNROLL
    for (int k = 0; k <= High - Low; ++k) result.band[k] = a.band[k];
    result.constant = HasConstant ? a.constant + b : b;
    return result;
  }
  MELTEMI_INLINE friend auto operator+(const Lanes& a, const Affine& b) { return b + a; }
  MELTEMI_INLINE friend auto operator-(const Affine& a, const Lanes& b) { return a + (-b); }
  MELTEMI_INLINE friend auto operator-(const Lanes& a, const Affine& b) { return (-b) + a; }
};

template <class T>
inline constexpr bool is_affine = false;
template <class Lanes, class Of, int Low, int High, bool HasConstant>
inline constexpr bool is_affine<Affine<Lanes, Of, Low, High, HasConstant>> = true;
template <class Lanes, class Of, int Low, int High, bool HasConstant>
inline constexpr bool is_number<Affine<Lanes, Of, Low, High, HasConstant>> = true;

template <class T>
concept Row = is_affine<T>;

template <Row A, Row B>
struct CommonUnknown {
  using type = typename A::Unknown;
  static_assert(std::is_same_v<type, typename B::Unknown>,
                "These unknowns are of different systems. Make all of them with one call of unknowns().");
};

template <Row A, Row B>
using Spanning =
    Affine<decltype(A::constant), typename CommonUnknown<A, B>::type, (A::low < B::low ? A::low : B::low),
           (A::high > B::high ? A::high : B::high), A::has_constant || B::has_constant>;

template <Row A, Row B>
MELTEMI_INLINE auto operator+(const A& a, const B& b) {
  // Absent terms are left out, since a compiler may not drop an added zero.
  const auto sum = [](bool has_a, auto x, bool has_b, auto y) {
    return has_a && has_b ? x + y : (has_a ? x : y);
  };
  Spanning<A, B> result;
  MELTEMI_UNROLL
  for (int k = result.low; k <= result.high; ++k) {
    result.band[k - result.low] = sum(A::has(k), a.coefficient(k), B::has(k), b.coefficient(k));
  }
  result.constant = sum(A::has_constant, a.constant, B::has_constant, b.constant);
  return result;
}

template <Row A, Row B>
MELTEMI_INLINE auto operator-(const A& a, const B& b) {
  return a + (-b);
}

template <Row A, Row B>
MELTEMI_INLINE A operator*(const A& a, const B& /*b*/) {
  static_assert(never<A>, MELTEMI_NOT_LINEAR);
  return a;
}

template <class Condition, Row A, Row B>
MELTEMI_INLINE auto select(const Condition& condition, const A& yes, const B& no) {
  Spanning<A, B> result;
  MELTEMI_UNROLL
  for (int k = result.low; k <= result.high; ++k) {
    result.band[k - result.low] = select(condition, yes.coefficient(k), no.coefficient(k));
  }
  result.constant = select(condition, yes.constant, no.constant);
  return result;
}

template <class Condition, Row B>
MELTEMI_INLINE auto select(const Condition& condition, const decltype(B::constant)& yes, const B& no) {
  return select(condition, Affine<decltype(B::constant), typename B::Unknown, B::low, B::low, true>{{0}, yes},
                no);
}

template <class Condition, Row A>
MELTEMI_INLINE auto select(const Condition& condition, const A& yes, const decltype(A::constant)& no) {
  return select(!condition, no, yes);
}

}  // namespace meltemi::impl
