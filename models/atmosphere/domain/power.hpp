#pragma once

namespace meltemi::atmosphere::impl {

/// A small whole power, for formulas that run on the host.
template <int Exponent>
constexpr double to_the(double x) {
  if constexpr (Exponent == 1) {
    return x;
  } else {
    const double root = to_the<Exponent / 2>(x);
    return Exponent % 2 == 0 ? root * root : root * root * x;
  }
}

}  // namespace meltemi::atmosphere::impl
