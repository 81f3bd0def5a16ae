#pragma once

#include <cstdint>

#include <meltemi/layouts/storage/value.hpp>

namespace meltemi {

/// Covariant and contravariant components follow the grid's axes. Local ones point east, north and up.
enum class Basis : std::uint8_t { covariant, contravariant, local };

/// Which components a vector stores; the others are zero.
enum class Axes : std::uint8_t { horizontal, vertical, all };

/// A vector that carries its basis in its type.
template <Basis B, Axes A, class Number>
struct Vector {
  /// The same kind of vector with other numbers.
  template <class Other>
  using With = Vector<B, A, Other>;
  static constexpr Basis basis = B;  ///< Of its components.
  static constexpr Axes axes = A;    ///< Those that it stores.
  /// The count of stored components.
  static constexpr int size = A == Axes::all ? 3 : 1 + static_cast<int>(A == Axes::horizontal);
  Number c[size];  ///< The stored components.

  /// One of them, counted from 0.
  MELTEMI_INLINE constexpr const Number& operator[](int index) const { return c[index]; }
};

/// Covariant components along the two horizontal axes.
template <class Real>
using Covariant12 = Vector<Basis::covariant, Axes::horizontal, Real>;
/// The vertical covariant component.
template <class Real>
using Covariant3 = Vector<Basis::covariant, Axes::vertical, Real>;
/// All three covariant components.
template <class Real>
using Covariant123 = Vector<Basis::covariant, Axes::all, Real>;
/// Contravariant components along the two horizontal axes.
template <class Real>
using Contravariant12 = Vector<Basis::contravariant, Axes::horizontal, Real>;
/// The vertical contravariant component.
template <class Real>
using Contravariant3 = Vector<Basis::contravariant, Axes::vertical, Real>;
/// All three contravariant components.
template <class Real>
using Contravariant123 = Vector<Basis::contravariant, Axes::all, Real>;
/// East and north.
template <class Real>
using UV = Vector<Basis::local, Axes::horizontal, Real>;
/// Up.
template <class Real>
using W = Vector<Basis::local, Axes::vertical, Real>;
/// East, north and up.
template <class Real>
using UVW = Vector<Basis::local, Axes::all, Real>;

namespace impl {

template <class T>
inline constexpr bool is_vector = false;
template <Basis B, Axes A, class Number>
inline constexpr bool is_vector<Vector<B, A, Number>> = true;

template <class T>
inline constexpr bool has_horizontal = T::axes != Axes::vertical;
template <class T>
inline constexpr bool has_vertical = T::axes != Axes::horizontal;

/// Whether its components depend on the metric: at all, on an element's axes, and on the slope of a level.
template <class T>
inline constexpr bool follows_grid = false;
template <Basis B, Axes A, class Number>
inline constexpr bool follows_grid<Vector<B, A, Number>> = B != Basis::local;
template <class T>
inline constexpr bool follows_element_axes = false;
template <Basis B, Axes A, class Number>
inline constexpr bool follows_element_axes<Vector<B, A, Number>> = B != Basis::local && A != Axes::vertical;
template <class T>
inline constexpr bool follows_slope = false;
template <Basis B, Axes A, class Number>
inline constexpr bool follows_slope<Vector<B, A, Number>> =
    (B == Basis::covariant && A != Axes::horizontal) || (B == Basis::contravariant && A != Axes::vertical);

template <Basis B, Axes A, class Number>
MELTEMI_INLINE Vector<B, Axes::horizontal, Number> horizontal_part(const Vector<B, A, Number>& v) {
  static_assert(A != Axes::vertical, "This vector has no horizontal part.");
  return {v[0], v[1]};
}

template <Basis B, Axes A, class Number>
MELTEMI_INLINE Vector<B, Axes::vertical, Number> vertical_part(const Vector<B, A, Number>& v) {
  static_assert(A != Axes::horizontal, "This vector has no vertical part.");
  return {v[Vector<B, A, Number>::size - 1]};
}

template <Basis B, class Number>
MELTEMI_INLINE Vector<B, Axes::all, Number> joined(const Vector<B, Axes::horizontal, Number>& horizontal,
                                                   const Vector<B, Axes::vertical, Number>& vertical) {
  return {horizontal[0], horizontal[1], vertical[0]};
}

}  // namespace impl
}  // namespace meltemi
