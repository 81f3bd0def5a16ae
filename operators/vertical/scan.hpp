#pragma once

#include <meltemi/core/broadcast/geometric.hpp>
#include <meltemi/core/kernels/column.hpp>
#include <meltemi/operators/vertical/boundaries.hpp>

// Scans go through whole columns, so assign() gives them a column kernel. In a fused column kernel, keep one
// with column[...] if it is used twice.
namespace meltemi {
namespace impl {

template <bool Upwards, class Step>
struct Scan {
  static constexpr bool whole_column = true;
  static constexpr Position position = Position::face;
  Step step;

  template <class Column, class First, class... Cells>
  MELTEMI_INLINE auto operator()(const Column& column, const First& first, const Cells&... cells) const {
    using Real = typename Column::Real;
    const auto faces = column.keep(first);
    using Carried = typename decltype(faces)::Op::Value;
    Tuple<decltype(column.keep(cells))...>{column.keep(cells)...}.unpack([&](const auto&... kept) {
      column.each_column([&](int index) {
        const int count = column.cells();
        Carried carried = value_in_lane<Real>(
            faces.at(column.template point<Real, half_of<Position::face>>(Upwards ? 0 : count, index)), 0);
        MELTEMI_NO_UNROLL
        for (int k = 0; k < count; ++k) {
          const int cell = Upwards ? k : count - 1 - k;
          const auto p = column.template point<Real, half_of<Position::center>>(cell, index);
          carried = step(carried, value_in_lane<Real>(kept.at(p), 0)...);
          Real* const face = faces.op.data + index * column.pitch() + (Upwards ? cell + 1 : cell);
          const auto parts = by_component(carried);
          MELTEMI_UNROLL
          for (int f = 0; f < components_of<Carried>; ++f) face[f * faces.op.slot_size] = part(parts, f);
        }
      });
    });
    return faces;
  }
};

template <bool Upwards>
struct RunningIntegral {
  static constexpr bool whole_column = true;
  static constexpr Position position = Position::face;

  struct Add {
    template <class Value>
    MELTEMI_INLINE Value operator()(const Value& total, const Value& term) const {
      return value_in_lane<RealOf<Value>>(by_component(total) + by_component(term), 0);
    }
  };

  template <class Column, class X>
  MELTEMI_INLINE auto operator()(const Column& column, const X& x) const {
    using Real = typename Column::Real;
    using Value = Stored<typename Column::template HeldAt<Position::center, X>, Real>;
    return Scan<Upwards, Add>{}(column, at_faces(as_expression<Real>(Value{})), x * thickness());
  }
};

}  // namespace impl

/// Carries a number, a vector or a struct from face to face, upwards. The bottom face takes `first`; each
/// later face takes step(the face below, the values of `cells` in the cell between).
template <class Step, class First, class... Cells>
MELTEMI_INLINE auto scan_up(const Step& step, const First& first, const Cells&... cells) {
  return impl::operate(impl::Scan<true, Step>{step}, at_faces(first), at_centers(cells)...);
}

/// The same from the top face down.
template <class Step, class First, class... Cells>
MELTEMI_INLINE auto scan_down(const Step& step, const First& first, const Cells&... cells) {
  return impl::operate(impl::Scan<false, Step>{step}, at_faces(first), at_centers(cells)...);
}

/// On each face, ∫ x dz over the cells below it.
template <class X>
MELTEMI_INLINE auto integral_below(const X& x) {
  return impl::operate(impl::RunningIntegral<true>{}, at_centers(x));
}

/// On each face, ∫ x dz over the cells above it.
template <class X>
MELTEMI_INLINE auto integral_above(const X& x) {
  return impl::operate(impl::RunningIntegral<false>{}, at_centers(x));
}

/// ∫ x dz over all cells of each column.
template <class X>
MELTEMI_INLINE auto column_integral(const X& x) {
  return at_top(integral_below(x));
}

}  // namespace meltemi
