#pragma once

#include <meltemi/layouts/portability.hpp>

namespace meltemi::impl {

/// The Gauss-Lobatto-Legendre rule on [-1, 1], with 2 to `max_points` points. It can be made at compile time.
struct GllRule {
  static constexpr int max_points = 8;

  int points;
  double node[max_points]{};
  double weight[max_points]{};
  /// The slope of the j-th Lagrange polynomial at node i is derivative[i][j].
  double derivative[max_points][max_points]{};

  MELTEMI_INLINE constexpr explicit GllRule(int count) : points(count) {
    const int degree = count - 1;
    node[0] = -1;
    node[degree] = 1;
    // Between the ends, the nodes are the extrema of the Legendre polynomial; they mirror exactly.
    for (int i = 1; 2 * i < degree; ++i) {
      node[i] = next_extremum(degree, node[i - 1]);
      node[degree - i] = -node[i];
    }
    for (int i = 0; i < count; ++i) {
      const double here = legendre(degree, node[i]).value;
      weight[i] = 2 / (degree * count * here * here);
      for (int j = 0; j < count; ++j) {
        if (j != i) derivative[i][j] = here / (legendre(degree, node[j]).value * (node[i] - node[j]));
      }
    }
    derivative[degree][degree] = 0.25 * degree * count;
    derivative[0][0] = -derivative[degree][degree];
  }

  /// Minus the adjoint of the derivative under the weights.
  [[nodiscard]] MELTEMI_INLINE constexpr double weak_derivative(int i, int j) const {
    return -derivative[j][i] * weight[j] / weight[i];
  }

  /// The j-th Lagrange polynomial at x.
  [[nodiscard]] MELTEMI_INLINE constexpr double lagrange(int j, double x) const {
    double product = 1;
    for (int i = 0; i < points; ++i) {
      if (i != j) product *= (x - node[i]) / (node[j] - node[i]);
    }
    return product;
  }

 private:
  struct Legendre {
    double value;
    double slope;
  };

  MELTEMI_INLINE static constexpr Legendre legendre(int degree, double x) {
    double before = 1;
    Legendre p{x, 1};
    for (int n = 2; n <= degree; ++n) {
      const Legendre next{((2 * n - 1) * x * p.value - (n - 1) * before) / n, n * p.value + x * p.slope};
      before = p.value;
      p = next;
    }
    return p;
  }

  MELTEMI_INLINE static constexpr double next_extremum(int degree, double after) {
    constexpr double step = 0.05;  // less than the least distance between nodes
    double low = after + step;
    const bool rising = legendre(degree, low).slope > 0;
    while ((legendre(degree, low + step).slope > 0) == rising) low += step;
    double high = low + step;
    for (int halving = 0; halving < 56; ++halving) {
      const double middle = 0.5 * (low + high);
      ((legendre(degree, middle).slope > 0) == rising ? low : high) = middle;
    }
    return 0.5 * (low + high);
  }
};

}  // namespace meltemi::impl
