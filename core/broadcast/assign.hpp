#pragma once

#include <meltemi/core/broadcast/space_of.hpp>
#include <meltemi/core/kernels/column.hpp>
#include <meltemi/core/kernels/element.hpp>

namespace meltemi {
namespace impl {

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
      const int column = outer * Batch + n;
      return {&grid, v, 0, column < grid.elements ? column : grid.elements - 1,
              1,     0};  // the last one repeats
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

template <class Value, class Space, class X>
void assign_by_points(const Field<Value, Space>& field, const X& x) {
  auto assignment = make_assignment(field, x);
  const auto& grid = data_of(field.space().grid());
  Inspector inspector(field.name(), grid.identity, Space::has_levels);
  assignment.show_to(inspector);

  Field<Value, Space> temporary;
  if (inspector.overwritten_input() != nullptr) {
    temporary = Field<Value, Space>(field.space(), field.name());
    assignment.target = access_of(temporary);
  }
  const Label label{"assign", field.name(), inspector.bytes()};
  if constexpr (decltype(assignment.source)::spectral) {
    constexpr bool light =
        Space::has_levels && decltype(assignment.source)::spectral_count <= 2 && sizeof(assignment) <= 256;
    launch_element_kernel<ShapeOf<Space>, light>(grid, label, inspector, assignment);
  } else {
    launch_pointwise<ShapeOf<Space>>(grid, label, inspector, assignment);
  }
  if (!temporary.empty()) field.array().copy_from(grid.context, temporary.array());
}

/// Scans and solves take a column kernel, and so does a value on the surface that comes from levels.
template <class Space, class E>
inline constexpr bool takes_columns = E::whole_column || (!Space::has_levels && E::reads_other_levels);

template <class Space, class E>
auto grid_of_columns([[maybe_unused]] const Space& space, [[maybe_unused]] const E& expression) {
  if constexpr (Space::Grid::GridShape::has_levels) {
    return space.grid();
  } else {
    return grid_of<typename Space::Real, Shape<true, true, E::warped>>(expression);
  }
}

template <class F, class E>
struct ColumnAssignment {
  F field;
  E source;

  template <class Column>
  MELTEMI_INLINE void operator()(const Column& column) const {
    const auto ready = column.resolved(source);
    // Scratch stands in for the temporary, in case a stencil reads the field itself.
    if constexpr (F::Space::has_levels && decltype(ready)::reads_other_levels) {
      column.store(field, column[operate(Pinned<F::Space::position>{}, ready)]);
    } else {
      column.store(field, ready);
    }
  }
};

/// Only its type is used.
template <class Space, class E>
auto value_held(const Space& space, const E& expression) {
  using Real = typename Space::Real;
  if constexpr (takes_columns<Space, E>) {
    using Host = Column<Real, typename decltype(grid_of_columns(space, expression))::GridShape, true>;
    using Ready = decltype(std::declval<const Host&>().resolved(expression));
    return typename Host::template HeldAt<Space::position, Ready>{};
  } else {
    using Host = Element<Real, ShapeOf<Space>, Rehearsal>;
    return typename decltype(as_local<half_of<Space::position>>(std::declval<const Host&>(),
                                                                expression))::Value{};
  }
}

}  // namespace impl

/// Evaluates an expression into a field, in one launch and without temporaries. Operands on a column, on the
/// surface or constant broadcast. If the expression reads other points of `field` itself, it sees their old
/// values, at the price of one temporary.
template <class Value, class Space, class X>
void assign(const Field<Value, Space>& field, const X& x) {
  using Operands = impl::Agreement<Field<Value, Space>, X>;
  MELTEMI_REQUIRE_AGREEMENT(Operands);
  using E = impl::ExpressionOf<typename Space::Real, X>;
  if constexpr (impl::takes_columns<Space, E>) {
    impl::run_column_kernel({"assign", field.name()}, impl::grid_of_columns(field.space(), x),
                            impl::ColumnAssignment<Field<Value, Space>, E>{field, x});
  } else {
    impl::assign_by_points(field, x);
  }
}

/// A new field that holds an expression's values.
template <class Grid, Position P, class X>
auto evaluate(const Space<Grid, P>& space, const X& x, const std::string& name = "unnamed field") {
  using Real = typename Grid::Real;
  using Held = decltype(impl::value_held(space, impl::as_expression<Real>(x)));
  auto field = make_field<impl::Stored<Held, Real>>(space, name);
  assign(field, x);
  return field;
}

}  // namespace meltemi
