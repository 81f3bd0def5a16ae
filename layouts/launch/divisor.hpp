#pragma once

#include <cstdint>

#include <meltemi/layouts/portability.hpp>

namespace meltemi::impl {

/// Divides by a number that is fixed for a launch, with a multiplication. A GPU has no instruction for
/// integer division, and emulating one would cost a light kernel as much as its work.
class Divisor {
 public:
  Divisor() = default;
  explicit Divisor(int value) : value_(value), scaled_inverse_(((std::uint64_t{1} << 63) - 1) / value + 1) {}

  [[nodiscard]] MELTEMI_INLINE int value() const { return value_; }

  struct Result {
    int quotient;
    int remainder;
  };

  /// Exact while dividend · value() < 2^63 and the quotient fits an int.
  [[nodiscard]] MELTEMI_INLINE Result divide(std::uint64_t dividend) const {
    const auto quotient = static_cast<unsigned>((static_cast<__uint128_t>(dividend) * scaled_inverse_) >> 63);
    return {static_cast<int>(quotient),
            static_cast<int>(static_cast<unsigned>(dividend) - quotient * value_)};
  }
  [[nodiscard]] MELTEMI_INLINE Result divide(int dividend) const {
    return divide(std::uint64_t{static_cast<unsigned>(dividend)});
  }

 private:
  int value_ = 1;
  std::uint64_t scaled_inverse_ = std::uint64_t{1} << 63;
};

}  // namespace meltemi::impl
