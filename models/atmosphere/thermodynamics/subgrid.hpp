#pragma once

#include <cmath>

#include <meltemi/models/atmosphere/thermodynamics/water.hpp>

namespace meltemi::atmosphere {

/// Standard deviations within a cell.
template <class Number>
struct Spread {
  Number humidity;
  Number temperature;
};

template <class Number>
struct CloudMeans {
  Number excess;  ///< Of water over a threshold.
  Number cover;   ///< The share of the cell that has any.
};

/// Gauss-Hermite means over correlated normal distributions of humidity and temperature.
template <class Real>
class Subgrid {
 public:
  /// With 1 to 5 points along each axis.
  Subgrid(int points, double correlation)
      : points_(points), correlation_(correlation), independence_(std::sqrt(1 - correlation * correlation)) {
    // The roots of the Hermite polynomial of that degree.
    const double apart = points < 4 ? 0 : std::sqrt(points == 4 ? 6 : 10);
    const double middle = points < 3 ? points - 1 : (points == 5 ? 5 : 3);
    inner_ = std::sqrt(middle - apart);
    outer_ = points < 4 ? 0 : std::sqrt(middle + apart);
    const double inner_weights[] = {1, 0.5, 1.0 / 6, (3 + apart) / 12, (7 + 2 * apart) / 60};
    const double outer_weights[] = {0, 0, 2.0 / 3, (3 - apart) / 12, (7 - 2 * apart) / 60};
    inner_weight_ = inner_weights[points - 1];
    outer_weight_ = outer_weights[points - 1];
  }

  [[nodiscard]] MELTEMI_INLINE bool is_resolved() const { return points_ == 1; }

  static constexpr int most_nodes = 25;

  /// Calls visit(share, T, q) for each node.
  template <class Number, class Visit>
  MELTEMI_INLINE void for_each_node(const Water<Real>& water, const Number& T, const Number& q,
                                    const Spread<Number>& spread, const Visit& visit) const {
    const Real coldest = max(water.T_floor, Real(1));  // a wide spread may reach below 0 K
    const Number kelvin_per_humidity = where(spread.humidity < Real(tiny), Number(0),
                                             correlation_ * spread.temperature * reciprocal(spread.humidity));
    MELTEMI_NO_UNROLL
    for (int i = 0; i < points_; ++i) {
      const Number q_here = min(max(q + node(i) * spread.humidity, Real(0)), Real(0.1));
      MELTEMI_NO_UNROLL
      for (int j = 0; j < points_; ++j) {
        const Number T_here =
            T + kelvin_per_humidity * (q_here - q) + independence_ * node(j) * spread.temperature;
        visit(weight(i) * weight(j), max(T_here, coldest), q_here);
      }
    }
  }

  /// Of the water above `threshold` times saturation.
  template <class Number>
  MELTEMI_INLINE CloudMeans<Number> means(const Water<Real>& water, const Number& T, const Number& rho,
                                          const Number& q, const Spread<Number>& spread,
                                          const Number& threshold) const {
    CloudMeans<Number> mean{Number(0), Number(0)};
    Number mean_q(0);
    for_each_node(water, T, q, spread, [&](Real share, const Number& T_here, const Number& q_here) {
      const Number excess = q_here - threshold * water.saturation(T_here, rho);
      mean_q = mean_q + share * q_here;
      mean.excess = mean.excess + share * max(excess, Real(0));
      mean.cover = mean.cover + where(excess > Real(0), Number(share), Number(0));
    });
    // Clipping at zero must not add water.
    mean.excess = mean.excess * min(q * reciprocal(max(mean_q, Real(tiny))), Real(1));
    return mean;
  }

 private:
  static constexpr Real tiny = 1e-20;

  // A GPU would put an array that a loop indexes in slow memory.
  [[nodiscard]] MELTEMI_INLINE Real node(int i) const {
    const Real distance = i < 2 ? inner_ : (i < 4 ? outer_ : Real(0));
    return i % 2 == 0 ? distance : -distance;
  }
  [[nodiscard]] MELTEMI_INLINE Real weight(int i) const {
    return i < 2 ? inner_weight_ : (i < 4 ? outer_weight_ : Real(8.0 / 15));
  }

  int points_;
  Real correlation_, independence_, inner_, outer_, inner_weight_, outer_weight_;
};

}  // namespace meltemi::atmosphere
