#pragma once

#include <meltemi/layouts/simd/math.hpp>

namespace meltemi::atmosphere::impl {

/// The turbulent Prandtl number at a gradient Richardson number: 0.74 in neutral air, and at most 10.
template <class Real, class Number>
MELTEMI_INLINE Number prandtl_number_at(const Number& richardson) {
  const Number x = Real(0.74) + Real(4.076923) * richardson;
  const Number root = sqrt(x * x - Real(2.96) * richardson);
  // The same root of a quadratic, in the form that does not cancel.
  return where(x > Real(0), min(Real(0.5) * (x + root), Number(10)),
               Real(1.48) * richardson / (min(x, Real(0)) - root));
}

}  // namespace meltemi::atmosphere::impl
