#pragma once

#include <meltemi/core/kernels/column.hpp>
#include <meltemi/operators/matrix/elimination.hpp>
#include <meltemi/operators/matrix/matrix.hpp>

namespace meltemi {
namespace impl {

template <Position P>
struct Solve {
  static constexpr bool whole_column = true;
  static constexpr Position position = P;

  template <class Column, class Residual>
  MELTEMI_INLINE auto operator()(const Column& column, const Residual& residual) const {
    using Lanes = typename Column::Lanes;
    using Held = typename Column::template HeldAt<P, Residual>;
    using Row = typename Column::template HeldAt<P, decltype(matrix_of(residual))>;
    static_assert(Row::low % 2 == 0,
                  "solve() needs its equations where the unknown is: on centres, or on faces.");
    constexpr int widest = (-Row::low > Row::high ? -Row::low : Row::high) / 2;
    constexpr int reach = widest > 0 ? widest : 1;
    using Bands = Band<-2 * reach, 2 * reach, Lanes>;

    const auto solution = column.template reserve<typename Column::Real, P>(1 + Bands::size);
    column.template compute<P>(residual, [&](const auto& p, const Held& value) {
      column.put(solution.data, p, -part(value, 0).constant);
      const Bands row = MatrixOf{}(p, value) + Band<Bands::low, Bands::low, Lanes>{Lanes(-0.0)} +
                        Band<Bands::high, Bands::high, Lanes>{Lanes(-0.0)};
      MELTEMI_UNROLL
      for (int k = 0; k < Bands::size; ++k)
        column.put(solution.data + (1 + k) * solution.slot_size, p, row.c[k]);
    });
    column.template each_column<width_of<Lanes>>([&](int first) {
      const AcrossColumns<Lanes> columns(first, column.count(), column.pitch());
      BandedSolver<reach, Lanes>(columns, solution.data, solution.slot_size)
          .solve(column.cells() + (P == Position::face ? 1 : 0));
    });
    column.release(Bands::size);
    return make_expression(solution);
  }
};

}  // namespace impl

/// The numbers that, as the unknown, make `residual` zero in each column. The residual is a number or a
/// vertical vector, at the unknown's position. There is no pivoting, so the matrix should be diagonally
/// dominant. As with a scan, assign() gives it a column kernel.
template <impl::Operand Residual>
MELTEMI_INLINE auto solve(const Residual& residual) {
  return impl::operate(impl::Solve<impl::OperandTraits<Residual>::position>{}, residual);
}

/// The x for which product(matrix, x) is `right`.
template <impl::Operand Matrix, class Right>
MELTEMI_INLINE auto solve(const Matrix& matrix, const Right& right) {
  constexpr Position position = impl::CommonPosition<impl::OperandTraits<Matrix>::position,
                                                     impl::OperandTraits<Right>::position>::value;
  static_assert(position != Position::none, "Say where to solve, with at_centers() or at_faces().");
  return solve(product(matrix, impl::make_expression(impl::Unknown<position>{})) - right);
}

}  // namespace meltemi
