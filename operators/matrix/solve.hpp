#pragma once

#include <meltemi/core/broadcast/functions.hpp>
#include <meltemi/core/kernels/column.hpp>
#include <meltemi/operators/matrix/affine.hpp>
#include <meltemi/operators/matrix/banded.hpp>

namespace meltemi {
namespace impl {

template <Position P>
struct Unknown {
  static constexpr Position position = P;
  template <class At>
  MELTEMI_INLINE auto operator()(const At& /*p*/) const {
    using Lanes = typename At::Lanes;
    return Affine<Lanes, At::level_offset, At::level_offset, false>{{Lanes(1)}, Lanes(0)};
  }
};

struct TridiagonalProduct {
  using Taps = TapsAt<-2, 0, 2>;
  template <class P, class Below, class Here, class Above, class Lanes>
  MELTEMI_INLINE auto operator()(const P& p, const Below& below, const Here& here, const Above& above,
                                 const Lanes& lower, const Lanes& diagonal, const Lanes& upper) const {
    const auto from_below = lower * below;
    const auto from_above = upper * above;
    return choose(p.near_bottom(), zero_like<Lanes>(from_below), from_below) + diagonal * here +
           choose(p.near_top(), zero_like<Lanes>(from_above), from_above);
  }
};

}  // namespace impl

/// The unknown of a column equation, on centres. Any expression that is linear in it can be given to solve().
MELTEMI_INLINE auto center_unknown() { return impl::make_expression(impl::Unknown<Position::center>{}); }

/// The same on faces.
MELTEMI_INLINE auto face_unknown() { return impl::make_expression(impl::Unknown<Position::face>{}); }

/// lower · x[v - 1] + diagonal · x[v] + upper · x[v + 1], without the terms that would leave the column.
template <class Lower, class Diagonal, class Upper, impl::Operand X>
MELTEMI_INLINE auto tridiagonal(const Lower& lower, const Diagonal& diagonal, const Upper& upper,
                                const X& x) {
  return impl::operate(impl::TridiagonalProduct{}, x, lower, diagonal, upper);
}

/// In a column kernel, the value of the unknown that makes `residual` zero in each column. The residual is a
/// number or a vertical vector, at the unknown's position. There is no pivoting, so the matrix should be
/// diagonally dominant.
template <class Real, class GridShape, bool Rehearsing, class Op, class... Args>
MELTEMI_INLINE auto solve(const Column<Real, GridShape, Rehearsing>& column,
                          const Expression<Op, Args...>& residual) {
  using Lanes = impl::NativeLanes<Real>;
  constexpr Position position = Expression<Op, Args...>::position;
  using Held =
      typename Column<Real, GridShape, Rehearsing>::template HeldAt<position, Expression<Op, Args...>>;
  using Row = std::remove_cvref_t<decltype(impl::part(std::declval<Held&>(), 0))>;
  static_assert(impl::is_affine<Row> && impl::size_of<Held> == 1,
                "solve() needs one equation for each level, in center_unknown() or face_unknown().");
  constexpr int widest = -Row::low > Row::high ? -Row::low : Row::high;
  constexpr int reach = widest > 0 ? widest : 1;
  constexpr int bands = 2 * reach + 1;

  const auto solution = column.template reserve<Real, position>(1 + bands);
  column.template compute<position>(residual, [&](const auto& p, const Held& value) {
    const Row& row = impl::part(value, 0);
    column.put(solution.data, p, -row.constant);
    MELTEMI_UNROLL
    for (int k = -reach; k <= reach; ++k) {
      const Lanes entry = row.coefficient(k);
      column.put(solution.data + (1 + reach + k) * solution.slot_size, p,
                 k == 0 ? entry : impl::choose(k < 0 ? p.near_bottom(-k) : p.near_top(k), Lanes(0), entry));
    }
  });
  column.template each_column<impl::width_of<Lanes>>([&](int first) {
    const impl::AcrossColumns<Lanes> columns(first, column.count(), column.pitch());
    impl::BandedSolver<reach, Lanes>(columns, solution.data, solution.slot_size)
        .solve(column.cells() + (position == Position::face ? 1 : 0));
  });
  column.release(bands);
  return impl::make_expression(solution);
}

namespace impl {

template <class F, class E>
struct Solve {
  F field;
  E residual;

  template <class Column>
  MELTEMI_INLINE void operator()(const Column& column) const {
    column.store(field, solve(column, residual));
  }
};

}  // namespace impl

/// The same for a whole field of numbers, in one launch. The residual may read that field's old values.
template <class Value, class Space, class Op, class... Args>
void solve(const Field<Value, Space>& field, const Expression<Op, Args...>& residual) {
  impl::run_column_kernel({"solve", field.name()}, field.space().grid(),
                          impl::Solve<Field<Value, Space>, Expression<Op, Args...>>{field, residual});
}

}  // namespace meltemi
