#pragma once

#include <array>
#include <cmath>

namespace meltemi::driver {

/// An implicit-explicit Runge-Kutta scheme. Row i gives stage i from the tendencies of the stages up to it;
/// the row after the last stage holds the weights.
struct ImexTableau {
  static constexpr int most_stages = 4;
  using Rows = std::array<std::array<double, most_stages>, most_stages + 1>;

  int stages;
  Rows explicit_rows;
  Rows implicit_rows;

  /// Third order and L-stable, by Ascher, Ruuth and Spiteri.
  static ImexTableau ars343() {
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
  static ImexTableau ars222() {
    const double g = 1 - std::sqrt(0.5);
    const double d = 1 - 0.5 / g;
    return {3, {{{}, {g}, {d, 1 - d}, {d, 1 - d}}}, {{{}, {0, g}, {0, 1 - g, g}, {0, 1 - g, g}}}};
  }

  /// Third order; its explicit part is strong-stability preserving.
  static ImexTableau ssp333() {
    const double b = 0.5 + std::sqrt(3.0) / 6;
    const double g = (2 * b * b - 1.5 * b + 1.0 / 3) / (2 - 4 * b);
    return {3,
            {{{}, {1}, {0.25, 0.25}, {1.0 / 6, 1.0 / 6, 2.0 / 3}}},
            {{{}, {4 * g + 2 * b, 1 - 4 * g - 2 * b}, {0.5 - b - g, g, b}, {1.0 / 6, 1.0 / 6, 2.0 / 3}}}};
  }
};

}  // namespace meltemi::driver
