#pragma once

#include <meltemi/core/kernels/kernel_grid.hpp>
#include <meltemi/layouts/launch/launches.hpp>

// The kernel for assignments that need neither whole elements nor whole columns.
namespace meltemi::impl {

template <class Access, class E>
struct Assignment {
  static_assert(CommonPosition<Access::position, E::position>::value == Access::position,
                "Values with levels do not fit in a field on a surface. Take one level of them.");
  static constexpr int half = half_of<Access::position>;
  static constexpr bool of_bundle = (Access::traits & trait::bundle) != 0;
  Access target;
  E source;
  int members;  ///< Of a bundle; otherwise 0.

  void show_to(Inspector& inspector) const {
    inspector.set_members(members);
    inspector.read_expression(source);
    inspector.write(target.use());
    inspector.set_members(0);
  }

  template <class Part, class Body>
  MELTEMI_INLINE void for_all_members([[maybe_unused]] const Part& element_or_column,
                                      const Body& body) const {
    if constexpr (of_bundle) {
      element_or_column.for_members(members, body);
    } else {
      body();
    }
  }

  /// An assignment is also an element kernel.
  template <class Element>
  MELTEMI_INLINE void operator()(const Element& element) const {
    for_all_members(element, [&] { element.store_through(target, source); });
  }
};

template <Stores F, class X>
auto make_assignment(const F& field, const X& x) {
  using Real = typename CommonReal<typename F::Real, typename OperandTraits<X>::Real>::type;
  const auto& target = for_storing(access_of(field));
  return Assignment<std::remove_cvref_t<decltype(target)>, ExpressionOf<Real, X>>{
      target, as_expression<Real>(x), members_of(field)};
}

/// Each thread takes `Batch` nodes of one element, or that many columns. The members of a bundle are further
/// rows.
template <int Batch, class Real, class LoopShape, class... Assignments>
struct Pointwise {
  using Lanes = LanesFor<Real, LoopShape>;
  Tables<Real> grid;
  ReadAhead ahead;
  Tuple<Assignments...> assignments;
  Divisor rows_of_member;

  template <int Half>
  [[nodiscard]] MELTEMI_INLINE Point<Lanes, LoopShape, Half> point(int v, int row, int outer, int n) const {
    int member = 0;
    if constexpr ((Assignments::of_bundle || ...)) {
      const auto [quotient, remainder] = rows_of_member.divide(row);
      member = quotient;
      row = remainder;
    }
    if constexpr (LoopShape::has_nodes) {
      return {&grid, v, row * Batch + n, outer, grid.nodes, 0, member};
    } else {
      const int column = outer * Batch + n;  // past the end, the last one repeats
      return {&grid, v, 0, column < grid.elements ? column : grid.elements - 1, 1, 0, member};
    }
  }

  template <class A>
  MELTEMI_INLINE void carry_out(const A& assignment, int v, int row, int outer) const {
    decltype(assignment.source.at(point<A::half>(v, row, outer, 0))) values[Batch];
    MELTEMI_UNROLL
    for (int n = 0; n < Batch; ++n) values[n] = assignment.source.at(point<A::half>(v, row, outer, n));
    MELTEMI_UNROLL
    for (int n = 0; n < Batch; ++n) assignment.target.store(point<A::half>(v, row, outer, n), values[n]);
  }

  MELTEMI_INLINE void operator()(int v, int row, int outer) const {
    if (LoopShape::has_nodes && row == 0) ahead.request(v, outer, grid.elements);
    assignments.unpack([&](const Assignments&... each) { (carry_out(each, v, row, outer), ...); });
  }
};

/// A GPU thread takes several points, to keep the memory bus full and to share its index arithmetic among
/// them. A light kernel in single precision takes twice as many.
template <class Real, class... Assignments>
inline constexpr int doubling = on_gpu && sizeof(Real) == 4 && (sizeof(Assignments) + ...) <= 384 ? 2 : 1;

template <class LoopShape, class Real, class... Assignments>
void launch_pointwise(const KernelGrid<Real, LoopShape>& grid, const Label& label, const Inspector& inspector,
                      const Assignments&... assignments) {
  const Tables<Real>& tables = grid.tables;
  const auto launch = [&]<int Batch>(std::integral_constant<int, Batch> /*batch*/) {
    const int levels = inspector.written_levels();
    const int rows = LoopShape::has_nodes ? tables.nodes / Batch : 1;
    const Loops loops{levels, rows * std::max({1, assignments.members...}),
                      LoopShape::has_nodes ? tables.elements : (tables.elements + Batch - 1) / Batch};
    for_each_tile<LanesFor<Real, LoopShape>>(
        grid.data.context, label, loops,
        Pointwise<Batch, Real, LoopShape, Assignments...>{
            tables, inspector.read_ahead(), Tuple<Assignments...>(assignments...), Divisor(rows)});
  };
  constexpr int batch = on_gpu ? 4 * doubling<Real, Assignments...> : 1;
  if constexpr (LoopShape::has_nodes && batch > 1) {
    if (tables.nodes % batch != 0) return launch(std::integral_constant<int, 1>{});
  }
  launch(std::integral_constant<int, batch>{});
}

}  // namespace meltemi::impl
