#pragma once

#include <meltemi/core/values/advice.hpp>
#include <meltemi/core/values/vector.hpp>

// Vectors and structs add, subtract and scale component by component.
namespace meltemi {
namespace impl {

template <class T>
inline constexpr bool is_number = std::is_arithmetic_v<T> || is_pack<T>;

/// What a component can be.
template <class T>
concept Number = is_number<T>;

template <class A, class B>
inline constexpr bool same_kind =
    std::is_same_v<typename A::template With<float>, typename B::template With<float>>;

template <class A, class B>
concept VectorAndNumber = (is_vector<A> && Number<B>) || (Number<A> && is_vector<B>);

template <Compound A, class Function>
MELTEMI_INLINE auto transformed(const A& a, Function function) {
  typename A::template With<decltype(function(0))> result;
  MELTEMI_UNROLL
  for (int f = 0; f < a.size; ++f) result.c[f] = function(f);
  return result;
}

/// A literal takes the precision of what it scales.
template <class Component, class Factor>
MELTEMI_INLINE auto as_factor_of(const Factor& factor) {
  if constexpr (std::is_arithmetic_v<Factor> && std::is_arithmetic_v<Component>) {
    return static_cast<Component>(factor);
  } else {
    return factor;
  }
}

/// Picks lane by lane between two values of any one kind.
template <class Condition, class Yes, class No>
MELTEMI_INLINE auto choose(const Condition& condition, const Yes& yes, const No& no) {
  if constexpr (Compound<Yes> && Compound<No>) {
    static_assert(same_kind<Yes, No>, "Both alternatives must be the same kind of vector or struct.");
    return transformed(yes, [&](int f) { return select(condition, yes.c[f], no.c[f]); });
  } else {
    static_assert(!Compound<Yes> && !Compound<No>, "One alternative is a number and the other is not.");
    return select(condition, yes, no);
  }
}

/// Zero, of the same kind as `value`.
template <class Lanes, class Value>
MELTEMI_INLINE auto zero_like([[maybe_unused]] const Value& value) {
  if constexpr (Compound<Value>) {
    return transformed(value, [](int) { return Lanes(0); });
  } else {
    return Lanes(0);
  }
}

}  // namespace impl

/// Negates each component.
template <impl::Compound A>
MELTEMI_INLINE auto operator-(const A& a) {
  return impl::transformed(a, [&](int f) { return -a.c[f]; });
}

/// Vectors of one basis may differ in axes; their sum has those of both.
template <impl::Compound A, impl::Compound B>
MELTEMI_INLINE auto operator+(const A& a, const B& b) {
  using namespace impl;
  if constexpr (same_kind<A, B>) {
    return transformed(a, [&](int f) { return a.c[f] + b.c[f]; });
  } else if constexpr (!is_vector<A> || !is_vector<B>) {
    static_assert(never<A>, "Only structs of one type can be added.");
  } else if constexpr (A::basis != B::basis) {
    static_assert(never<A>, MELTEMI_WRONG_BASIS);
  } else if constexpr (A::axes == Axes::all && B::axes == Axes::horizontal) {
    return joined(horizontal_part(a) + b, vertical_part(a));
  } else if constexpr (A::axes == Axes::all) {
    return joined(horizontal_part(a), vertical_part(a) + b);
  } else if constexpr (A::axes == Axes::horizontal && B::axes == Axes::vertical) {
    return joined(a, b);
  } else {
    return b + a;
  }
}

/// The same for their difference.
template <impl::Compound A, impl::Compound B>
MELTEMI_INLINE auto operator-(const A& a, const B& b) {
  return a + (-b);
}

/// These three only say what to write instead.
template <class A, class B>
  requires impl::VectorAndNumber<A, B>
MELTEMI_INLINE auto operator+(const A& /*a*/, const B& /*b*/) {
  static_assert(impl::never<A>, MELTEMI_VECTOR_WITH_NUMBER);
}
template <class A, class B>
  requires impl::VectorAndNumber<A, B>
MELTEMI_INLINE auto operator-(const A& /*a*/, const B& /*b*/) {
  static_assert(impl::never<A>, MELTEMI_VECTOR_WITH_NUMBER);
}
template <class A, class B>
  requires(impl::is_vector<A> && impl::is_vector<B>)
MELTEMI_INLINE auto operator*(const A& /*a*/, const B& /*b*/) {
  static_assert(impl::never<A>, "Multiply two vectors with dot() or cross().");
}

/// Scales each component.
template <impl::Number Factor, impl::Compound A>
MELTEMI_INLINE auto operator*(const Factor& factor, const A& a) {
  const auto scale = impl::as_factor_of<std::remove_cvref_t<decltype(a.c[0])>>(factor);
  return impl::transformed(a, [&](int f) { return scale * a.c[f]; });
}

/// The same, with the factor last.
template <impl::Compound A, impl::Number Factor>
MELTEMI_INLINE auto operator*(const A& a, const Factor& factor) {
  return factor * a;
}

/// Multiplies by the inverse, so that it takes one division.
template <impl::Compound A, impl::Number Divisor>
MELTEMI_INLINE auto operator/(const A& a, const Divisor& divisor) {
  const auto scale = impl::as_factor_of<std::remove_cvref_t<decltype(a.c[0])>>(divisor);
  return (decltype(scale)(1) / scale) * a;
}

}  // namespace meltemi
