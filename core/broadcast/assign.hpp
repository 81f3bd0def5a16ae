#pragma once

#include <meltemi/core/broadcast/space_of.hpp>
#include <meltemi/core/kernels/column.hpp>
#include <meltemi/core/kernels/element.hpp>
#include <meltemi/core/kernels/pointwise.hpp>

namespace meltemi {
namespace impl {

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
