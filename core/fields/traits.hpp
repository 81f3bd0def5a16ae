#pragma once

// What an expression holds, as bits. An operation adds its `traits` to those of its arguments, and takes
// away its `settles`.
namespace meltemi::impl::trait {

inline constexpr unsigned heights = 1U << 0;    ///< height() or thickness().
inline constexpr unsigned volume = 1U << 1;     ///< jacobian().
inline constexpr unsigned curvature = 1U << 2;  ///< What differs in a deep atmosphere, or over terrain.
inline constexpr unsigned sphere = 1U << 3;     ///< longitude() or latitude().
inline constexpr unsigned plane = 1U << 4;      ///< x_coordinate() or y_coordinate().
inline constexpr unsigned view = 1U << 5;
inline constexpr unsigned displaced_vector = 1U << 6;  ///< One that follows the grid, from another place.
inline constexpr unsigned bundle = 1U << 7;
inline constexpr unsigned weak = 1U << 8;  ///< The result of a weak operator, which lacks its DSS.
inline constexpr unsigned unknown = 1U << 9;
inline constexpr unsigned end_of_unknown = 1U << 10;  ///< Outside the condition of that boundary.

}  // namespace meltemi::impl::trait
