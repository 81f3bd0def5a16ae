#pragma once

#include <cmath>
#include <optional>

#include <meltemi/models/driver/steppers/weights.hpp>

namespace meltemi::driver {

/// A Runge-Kutta scheme, explicit or implicit-explicit. Row i gives stage i from the tendencies of the stages
/// up to it; the row after the last stage holds the weights.
struct Scheme {
  /// A weight for each stage.
  using Row = StageWeights;
  /// A Butcher tableau, without its column of times.
  using Rows = Tableau;

  /// The first of them is the old state.
  int stages;
  /// Zero on and above the diagonal.
  Rows explicit_rows;
  /// Zero above the diagonal; all zero in an explicit scheme.
  Rows implicit_rows{};
  /// If the explicit part is a chain of Euler steps, each blended with the old state: their shares. A limiter
  /// then acts on each Euler step, and so keeps its bounds.
  std::optional<Row> euler_shares{};

  /// Explicit, third order and strong-stability preserving, by Shu and Osher.
  static Scheme ssprk3() {
    return {3, {{{}, {1}, {0.25, 0.25}, {1.0 / 6, 1.0 / 6, 2.0 / 3}}}, {}, Row{1, 0.25, 2.0 / 3}};
  }

  /// Third order and L-stable, by Ascher, Ruuth and Spiteri.
  static Scheme ars343() {
    const double g = 0.4358665215084590;
    const double b1 = -1.5 * g * g + 4 * g - 0.25;
    const double b2 = 1 - g - b1;
    const double a31 = 0.321278886028627;
    const double a42 = 0.5529291480359398;
    return {4,
            {{{}, {g}, {a31, (1 + g) / 2 - a31}, {1 - 2 * a42, a42, a42}, {0, b1, b2, g}}},
            {{{}, {0, g}, {0, (1 - g) / 2, g}, {0, b1, b2, g}, {0, b1, b2, g}}}};
  }

  /// Second order and L-stable, by the same authors.
  static Scheme ars222() {
    const double g = 1 - std::sqrt(0.5);
    const double d = 1 - 0.5 / g;
    return {3, {{{}, {g}, {d, 1 - d}, {d, 1 - d}}}, {{{}, {0, g}, {0, 1 - g, g}, {0, 1 - g, g}}}};
  }

  /// Third order; its explicit part is ssprk3().
  static Scheme ssp333() {
    const double b = 0.5 + std::sqrt(3.0) / 6;
    const double g = (2 * b * b - 1.5 * b + 1.0 / 3) / (2 - 4 * b);
    Scheme scheme = ssprk3();
    scheme.implicit_rows = {
        {{}, {4 * g + 2 * b, 1 - 4 * g - 2 * b}, {0.5 - b - g, g, b}, scheme.explicit_rows[3]}};
    return scheme;
  }
};

}  // namespace meltemi::driver
