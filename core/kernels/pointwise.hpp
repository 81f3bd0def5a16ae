#pragma once

#include <meltemi/core/broadcast/local.hpp>
#include <meltemi/layouts/launch/tiles.hpp>

// The kernel for assignments that need neither whole elements nor whole columns.
namespace meltemi::impl {

template <class Access, class E>
struct Assignment {
  static_assert(CommonPosition<Access::position, E::position>::value == Access::position,
                "Values with levels do not fit in a field on a surface. Take one level of them.");
  static constexpr int half = half_of<Access::position>;
  Access target;
  E source;

  void show_to(Inspector& inspector) const {
    source.visit_fields(inspector);
    inspector.write(target.use());
  }

  /// An assignment is also an element kernel.
  template <class Element>
  MELTEMI_INLINE void operator()(const Element& element) const {
    element.store_through(target, source);
  }
};

template <class Value, class Space, class X>
auto make_assignment(const Field<Value, Space>& field, const X& x) {
  using Real = typename CommonReal<typename Space::Real, typename OperandTraits<X>::Real>::type;
  return Assignment<FieldAccess<Value, Space>, ExpressionOf<Real, X>>{access_of(field),
                                                                      as_expression<Real>(x)};
}

/// Each thread takes `Batch` nodes of one element, or that many columns.
template <int Batch, class Real, class LoopShape, class... Assignments>
struct Pointwise {
  using Lanes = LanesFor<Real, LoopShape>;
  Tables<Real> grid;
  ReadAhead ahead;
  Tuple<Assignments...> assignments;

  template <int Half>
  [[nodiscard]] MELTEMI_INLINE Point<Lanes, LoopShape, Half> point(int v, int row, int outer, int n) const {
    if constexpr (LoopShape::has_nodes) {
      return {&grid, v, row * Batch + n, outer, grid.nodes, 0};
    } else {
      const int column = outer * Batch + n;  // past the end, the last one repeats
      return {&grid, v, 0, column < grid.elements ? column : grid.elements - 1, 1, 0};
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
void launch_pointwise(const GridData<Real>& grid, const Label& label, const Inspector& inspector,
                      const Assignments&... assignments) {
  const Tables<Real>& tables = grid.tables;
  const auto launch = [&]<int Batch>(std::integral_constant<int, Batch> /*batch*/) {
    const int levels = inspector.written_levels();
    const Loops loops = LoopShape::has_nodes ? Loops{levels, tables.nodes / Batch, tables.elements}
                                             : Loops{levels, 1, (tables.elements + Batch - 1) / Batch};
    for_each_tile<LanesFor<Real, LoopShape>>(
        grid.context, label, loops,
        Pointwise<Batch, Real, LoopShape, Assignments...>{tables, inspector.read_ahead(),
                                                          Tuple<Assignments...>(assignments...)});
  };
  constexpr int batch = on_gpu ? 4 * doubling<Real, Assignments...> : 1;
  if constexpr (LoopShape::has_nodes && batch > 1) {
    if (tables.nodes % batch != 0) return launch(std::integral_constant<int, 1>{});
  }
  launch(std::integral_constant<int, batch>{});
}

template <class Space>
using ShapeOf = Shape<Space::has_levels, Space::has_nodes, Space::warped>;

}  // namespace meltemi::impl
