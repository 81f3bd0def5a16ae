#pragma once

#include <meltemi/core/kernels/assign.hpp>
#include <meltemi/operators/matrix/elimination.hpp>
#include <meltemi/operators/matrix/matrix.hpp>

namespace meltemi {
namespace impl {

/// What a residual evaluates to: one row of the system on each level.
template <class Column, class Residual>
struct RowOf {
  using Held = typename Column::template HeldAt<Residual::position, Residual>;
  using type = std::remove_cvref_t<decltype(part(std::declval<const Held&>(), 0))>;
  static_assert(is_affine<type> && size_of<Held> == 1,
                "An equation needs one number for each level, linear in the unknown.");
};

/// Puts the rows of equation number `Index` into the system.
template <int Index, class Of, class Column, class System, class Residual>
MELTEMI_INLINE void assemble(const Column& column, const System& system, const Residual& residual) {
  using Row = typename RowOf<Column, Residual>::type;
  static_assert(std::is_same_v<typename Row::Unknown, Of> && Residual::position == Of::position(Index),
                "Give one equation for each unknown, in their order, and where that unknown is: on centres, "
                "or on faces.");
  column.template compute<Residual::position>(residual, [&]<class P>(const P& p, const auto& value) {
    const Row& row = part(value, 0);
    column.put(system.at(0, Index), p, -row.constant);
    [&]<int... Band>(std::integer_sequence<int, Band...> /*bands*/) {
      const auto entry = [&]<int K>(std::integral_constant<int, K> /*k*/) {
        if constexpr (Row::has(K)) {
          return unless_outside<Of::half(K) - P::half>(p, row.coefficient(K));
        } else {
          return typename P::Lanes(0);
        }
      };
      (column.put(system.at(1 + Band, Index), p,
                  entry(std::integral_constant<int, Index + Band - System::reach>{})),
       ...);
    }(std::make_integer_sequence<int, System::slots - 1>{});
  });
}

/// Makes all residuals zero. Gives the kept value of each unknown.
template <int... Index, class Column, class... Residuals>
MELTEMI_INLINE auto solve_system(std::integer_sequence<int, Index...> /*indices*/, const Column& column,
                                 const Residuals&... residuals) {
  using Real = typename Column::Real;
  using Lanes = typename Column::Lanes;
  using Of = Unknowns<Residuals::position...>;
  constexpr int reach = [] {
    int widest = 1;
    for (const int each :
         {Index - RowOf<Column, Residuals>::type::low..., RowOf<Column, Residuals>::type::high - Index...})
      widest = each > widest ? each : widest;
    return widest;
  }();
  using System = BandedSystem<Real, reach, Of::count>;

  const auto kept = column.template reserve<Real, Position::face>(System::slots * Of::count);
  const System system{kept.data, kept.slot_size, (column.cells() + (Of::any_on_faces ? 1 : 0)) * Of::count};
  (assemble<Index, Of>(column, system, residuals), ...);
  column.template each_column<width_of<Lanes>>([&](int first) {
    const AcrossColumns<Lanes> columns(first, column.count(), column.pitch());
    // Beside the top face, an unknown on centres has no value; the equation 0 = x fills its place.
    if constexpr (Of::any_on_faces && Of::count > 1) {
      for (int index = 0; index < Of::count; ++index) {
        for (int slot = 0; slot < System::slots && Of::position(index) == Position::center; ++slot)
          columns.store(system.at(slot, system.rows - Of::count + index), Lanes(slot == 1 + reach ? 1 : 0));
      }
    }
    BandedSolver<System, Lanes>(columns, system).solve();
  });
  column.release((System::slots - 1) * Of::count);
  return Tuple<Expression<Kept<Real, Real, Residuals::position>>...>(make_expression(
      Kept<Real, Real, Residuals::position>{system.at(0, Index), kept.slot_size, kept.slot + Index})...);
}

template <Position P>
struct Solve {
  static constexpr bool whole_column = true;
  static constexpr Position position = P;
  static constexpr unsigned settles = trait::unknown;

  template <class Column, class Residual>
  MELTEMI_INLINE auto operator()(const Column& column, const Residual& residual) const {
    return solve_system(std::integer_sequence<int, 0>{}, column, residual).template get<0>();
  }
};

template <class Targets, class Residuals>
struct CoupledSolve;

}  // namespace impl

/// The numbers that, as the unknown, make `residual` zero in each column. The residual is a number or a
/// vertical vector, at the unknown's position. Rows are exchanged in the columns that need it. As with a
/// scan, assign() gives it a column kernel.
template <impl::Operand Residual>
MELTEMI_INLINE auto solve([[maybe_unused]] const Residual& residual) {
  constexpr Position position = impl::OperandTraits<Residual>::position;
  if constexpr (impl::holds<impl::trait::end_of_unknown, Residual>) {
    static_assert(impl::never<Residual>, MELTEMI_END_OF_UNKNOWN);
    return impl::operate(impl::Pinned<position>{}, 0);
  } else {
    return impl::operate(impl::Solve<position>{}, residual);
  }
}

/// The x for which product(matrix, x) is `right`.
template <impl::Operand Matrix, class Right>
MELTEMI_INLINE auto solve(const Matrix& matrix, const Right& right) {
  constexpr Position position = impl::CommonPosition<impl::OperandTraits<Matrix>::position,
                                                     impl::OperandTraits<Right>::position>::value;
  static_assert(position != Position::none, "Say where to solve, with at_centers() or at_faces().");
  return solve(product(matrix, impl::make_expression(impl::Unknown<impl::Unknowns<position>>{})) - right);
}

/// In a column kernel, the values of several unknowns() that make as many residuals zero. Each residual lies
/// where the unknown in its place does. The results are kept, as in
///   const auto [new_h, new_w] = solve_coupled(column, continuity, momentum);
template <class Real, class GridShape, bool Rehearsing, impl::Operand... Residuals>
MELTEMI_INLINE auto solve_coupled(const impl::Column<Real, GridShape, Rehearsing>& column,
                                  const Residuals&... residuals) {
  static_assert(!impl::holds<impl::trait::end_of_unknown, Residuals...>, MELTEMI_END_OF_UNKNOWN);
  // Braces fix the order, which must be that of the rehearsal.
  const impl::Tuple<decltype(column.resolved(residuals))...> ready{column.resolved(residuals)...};
  return ready.unpack([&](const auto&... each) {
    return impl::solve_system(std::make_integer_sequence<int, sizeof...(Residuals)>{}, column, each...);
  });
}

namespace impl {

template <class... Targets, class... Residuals>
struct CoupledSolve<std::tuple<Targets...>, std::tuple<Residuals...>> {
  Tuple<Targets...> targets;
  Tuple<Residuals...> residuals;

  template <class Column>
  MELTEMI_INLINE void operator()(const Column& column) const {
    residuals.unpack([&](const auto&... each) { return solve_coupled(column, each...); })
        .unpack([&](const auto&... solution) {
          targets.unpack([&](const auto&... target) { (column.store(target, solution), ...); });
        });
  }
};

}  // namespace impl

/// The same as a launch of its own, which stores the values in fields of numbers:
///   solve_coupled(std::tie(h, w), continuity, momentum);
template <class... Targets, impl::Operand... Residuals>
void solve_coupled(const std::tuple<Targets...>& fields, const Residuals&... residuals) {
  static_assert(sizeof...(Targets) == sizeof...(Residuals),
                "Give one field and one equation for each unknown.");
  const auto& first = std::get<0>(fields);
  std::apply(
      [&]<class... F>(const F&... field) {
        impl::run_column_kernel(
            {"solve", first.name()},
            impl::placed(impl::kernel_grid(first.space().grid()), access_of(first), true),
            impl::CoupledSolve<std::tuple<F...>, std::tuple<typename Residuals::Tree...>>{
                impl::Tuple<F...>(field...), impl::Tuple<typename Residuals::Tree...>(residuals...)});
      },
      fields);
}

}  // namespace meltemi
