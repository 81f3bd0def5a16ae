#pragma once

#include <meltemi/operators/operators.hpp>

// Expressions are types, so these are drawn at compile time.
namespace meltemi::tests {

KOKKOS_FUNCTION constexpr unsigned next_seed(unsigned seed, unsigned branch) {
  return (seed + branch) * 2654435761U ^ (seed >> 13);
}

/// The operators that an expression may hold, besides those at a point.
enum class Reach : std::uint8_t { point, level, column };

/// Numbers on centres, of ordinary size. `a` and `b` are numbers, and `u` and `v` are vectors.
template <unsigned Seed, int Depth, Reach Allowed>
KOKKOS_FUNCTION auto random_expression(const auto& a, const auto& b, const auto& u, const auto& v) {
  constexpr unsigned choice = Seed >> 8;
  if constexpr (Depth == 0) {
    if constexpr (choice % 6 == 0) return a * height();
    if constexpr (choice % 6 == 1) return b / thickness();
    if constexpr (choice % 6 == 2) return a * norm_squared(u);
    if constexpr (choice % 6 == 3) return b * dot(u, v);
    if constexpr (choice % 6 == 4) return a * component<0>(local(cross(u, v))) * radius_ratio();
    if constexpr (choice % 6 == 5) return b * sin(latitude()) * jacobian();
  } else {
    const auto x = random_expression<next_seed(Seed, 1), Depth - 1, Allowed>(a, b, u, v);
    const auto y = random_expression<next_seed(Seed, 2), Depth - 1, Reach::point>(b, a, u, v);
    if constexpr (Allowed == Reach::point) {
      if constexpr (choice % 3 == 0) return x + y;
      if constexpr (choice % 3 == 1) return x * sin(y);
      if constexpr (choice % 3 == 2) return where(a > b, x, y);
    } else if constexpr (Allowed == Reach::level) {
      if constexpr (choice % 2 == 0) return div(x * u) + y;
      if constexpr (choice % 2 == 1) return dot(grad(x), v) + y;
    } else {
      if constexpr (choice % 4 == 0) return to_centers(to_faces(x, extrapolate())) + y;
      if constexpr (choice % 4 == 1) return div_z(grad_z(x, set_value(1))) + y;
      if constexpr (choice % 4 == 2) return at_bottom(x) - y * norm_squared(at_top(u));
      if constexpr (choice % 4 == 3) return to_centers(integral_below(x)) + y;
    }
  }
}

/// Calls check(seed) for so many seeds, each as a constant.
template <int Count>
void for_each_seed(const auto& check) {
  [&]<unsigned... K>(std::integer_sequence<unsigned, K...> /*indices*/) {
    (check(std::integral_constant<unsigned, (next_seed(2026, K) << 10) + (K << 8)>{}), ...);
  }(std::make_integer_sequence<unsigned, Count>{});
}

}  // namespace meltemi::tests
