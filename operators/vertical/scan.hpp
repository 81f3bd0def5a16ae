#pragma once

#include <meltemi/core/broadcast/functions.hpp>
#include <meltemi/core/kernels/column.hpp>

namespace meltemi {
namespace impl {

template <bool Upwards, class Column, class Step, class First, class... Cells>
MELTEMI_INLINE auto scan(const Column& column, const Step& step, const First& first, const Cells&... cells) {
  using Real = typename Column::Real;
  const auto faces = column[at_faces(first)];
  [&](const auto&... kept) {
    column.each_column([&](int index) {
      Real* const face = faces.op.data + index * column.pitch();
      const int count = column.cells();
      Real carried = face[Upwards ? 0 : count];
      MELTEMI_NO_UNROLL
      for (int k = 0; k < count; ++k) {
        const int cell = Upwards ? k : count - 1 - k;
        const auto p = column.template point<Real, half_of<Position::center>>(cell, index);
        carried = step(carried, value_in_lane<Real>(kept.at(p), 0)...);
        face[Upwards ? cell + 1 : cell] = carried;
      }
    });
  }(column[at_centers(cells)]...);
  return faces;
}

}  // namespace impl

/// In a column kernel, carries a number from face to face, upwards. The bottom face takes `first`; each later
/// face takes step(the face below, the values of `cells` in the cell between).
template <class Column, class Step, class First, class... Cells>
MELTEMI_INLINE auto scan_up(const Column& column, const Step& step, const First& first,
                            const Cells&... cells) {
  return impl::scan<true>(column, step, first, cells...);
}

/// The same from the top face down.
template <class Column, class Step, class First, class... Cells>
MELTEMI_INLINE auto scan_down(const Column& column, const Step& step, const First& first,
                              const Cells&... cells) {
  return impl::scan<false>(column, step, first, cells...);
}

}  // namespace meltemi
