#pragma once

#include <concepts>
#include <type_traits>
#include <utility>

#include <meltemi/layouts/simd/pack.hpp>

// A stored value is a number, a compound (such as a vector) or a plain struct of numbers and compounds.
// Inside a kernel each of its numbers becomes lanes.
namespace meltemi {
namespace impl {

/// A fixed count of components that can be rebuilt around another kind of number.
template <class T>
concept Compound = requires { typename T::template With<float>; };

/// Converts to Real and to nothing else, so that it initialises exactly one number of a struct.
template <class Real>
struct Exactly {
  int index;
  template <std::same_as<Real> T>
  MELTEMI_INLINE constexpr operator T() const {
    return static_cast<T>(index);
  }
};

template <class Value, class Real,
          class Indices = std::make_integer_sequence<int, sizeof(Value) / sizeof(Real)>>
struct Numbered;

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wmissing-braces"
template <class Value, class Real, int... index>
struct Numbered<Value, Real, std::integer_sequence<int, index...>> {
  static constexpr bool possible = sizeof...(index) > 0 && requires { Value{Exactly<Real>{index}...}; };
  /// A value whose components are 0, 1, 2 and so on.
  MELTEMI_INLINE static constexpr Value value() { return Value{Exactly<Real>{index}...}; }
};
#pragma GCC diagnostic pop

template <class Value, class Real>
concept MadeOf = std::same_as<Value, Real> || (std::is_aggregate_v<Value> && Numbered<Value, Real>::possible);

template <class Value>
concept Storable = MadeOf<Value, float> || MadeOf<Value, double>;

template <class Value>
using RealOf = std::conditional_t<MadeOf<Value, float>, float, double>;

template <class Value>
inline constexpr int components_of = sizeof(Value) / sizeof(RealOf<Value>);

template <class Value>
MELTEMI_INLINE constexpr auto first_number(const Value& value) {
  if constexpr (std::is_arithmetic_v<Value>) {
    return value;
  } else {
    static_assert(Compound<Value>, "Select a member that is a number or a vector.");
    return value.c[0];
  }
}

/// The index of a member's first component.
template <class Struct, class Member>
MELTEMI_INLINE constexpr int first_component(Member Struct::* member) {
  return static_cast<int>(first_number(Numbered<Struct, RealOf<Struct>>::value().*member));
}

}  // namespace impl

/// A plain struct as a kernel holds it: component by component. Programs only pass it on; it stands outside
/// impl so that they find its operators.
template <class Struct, class Number>
struct Record {
  using Plain = Struct;
  template <class Other>
  using With = Record<Struct, Other>;
  static constexpr int size = impl::components_of<Struct>;
  Number c[size];
};

namespace impl {

template <class T>
inline constexpr bool is_record = false;
template <class Struct, class Number>
inline constexpr bool is_record<Record<Struct, Number>> = true;

template <class Value, class Lanes>
struct InKernelType {
  using type = std::conditional_t<std::is_class_v<Value>, Record<Value, Lanes>, Lanes>;
};
template <Compound Value, class Lanes>
struct InKernelType<Value, Lanes> {
  using type = typename Value::template With<Lanes>;
};
template <class Lanes>
struct InKernelType<bool, Lanes> {
  using type = MaskOf<Lanes>;
};

/// The type in which a kernel holds a stored value.
template <class Value, class Lanes>
using InKernel = typename InKernelType<Value, Lanes>::type;

template <class Held, class Real>
struct StoredType {
  using type = Real;
};
template <Compound Held, class Real>
struct StoredType<Held, Real> {
  using type = typename Held::template With<Real>;
};
template <class Struct, class Number, class Real>
struct StoredType<Record<Struct, Number>, Real> {
  using type = Struct;
};

/// The inverse of InKernel.
template <class Held, class Real>
using Stored = typename StoredType<Held, Real>::type;

template <class Held>
inline constexpr int size_of = 1;
template <Compound Held>
inline constexpr int size_of<Held> = Held::size;

/// Component `index` of a number or a compound.
template <class Held>
MELTEMI_INLINE constexpr auto& part(Held& value, [[maybe_unused]] int index) {
  if constexpr (Compound<std::remove_const_t<Held>>) {
    return value.c[index];
  } else {
    return value;
  }
}

/// The same bytes as another type: a plain struct and its Record.
template <class To, class From>
MELTEMI_INLINE To same_bytes(const From& from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  memcpy(static_cast<void*>(&to), &from, sizeof(To));
  return to;
}

/// A stored value, component by component.
template <class Value>
MELTEMI_INLINE auto by_component(const Value& value) {
  if constexpr (std::is_class_v<Value> && !Compound<Value>) {
    static_assert(Storable<Value>,
                  "A struct value must hold only floats or only doubles, plain or in vectors.");
    return same_bytes<Record<Value, RealOf<Value>>>(value);
  } else {
    return value;
  }
}

/// A stored value in every lane.
template <class Lanes, class Value>
MELTEMI_INLINE auto broadcast(const Value& value) {
  using Real = typename LaneTraits<Lanes>::Real;
  const auto parts = by_component(value);
  InKernel<Value, Lanes> held;
  MELTEMI_UNROLL
  for (int f = 0; f < size_of<decltype(held)>; ++f) part(held, f) = Lanes(static_cast<Real>(part(parts, f)));
  return held;
}

/// The stored value in one lane.
template <class Real, class Held>
MELTEMI_INLINE auto value_in_lane(const Held& held, int lane) {
  if constexpr (Compound<Held>) {
    typename Held::template With<Real> parts;
    MELTEMI_UNROLL
    for (int f = 0; f < Held::size; ++f) parts.c[f] = lane_of(held.c[f], lane);
    if constexpr (is_record<Held>) {
      return same_bytes<typename Held::Plain>(parts);
    } else {
      return parts;
    }
  } else {
    return lane_of(held, lane);
  }
}

}  // namespace impl
}  // namespace meltemi
