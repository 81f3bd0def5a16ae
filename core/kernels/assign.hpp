#pragma once

#include <meltemi/core/kernels/column.hpp>
#include <meltemi/core/kernels/element.hpp>
#include <meltemi/core/kernels/pointwise.hpp>
#include <meltemi/core/kernels/space_of.hpp>
#include <meltemi/layouts/storage/temporary.hpp>

namespace meltemi {
namespace impl {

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

/// Where an expression is evaluated for a field on this space.
template <class Space, class E, class Target = Nothing>
auto grid_for(const Space& space, const E& expression, const Target& target = {}) {
  if constexpr (takes_columns<Space, E>) {
    return placed_for(kernel_grid(grid_of_columns(space, expression)), expression, target);
  } else {
    return placed_for(kernel_grid(space), expression, target);
  }
}

/// Gives a vector the components that it has in a field which is no view.
template <class Space>
struct OnPlainGrid {
  template <class P, class X>
  MELTEMI_INLINE auto operator()(const P& p, const X& x) const {
    constexpr bool same_column = Space::has_nodes || !P::GridShape::has_metric;
    return moved<same_column>(metric_point(p), plain_point<Space::has_levels, Space::has_nodes>(p), x);
  }
};

template <class Space, class GridShape, class Target = Nothing, class E>
auto as_stored(const E& expression) {
  if constexpr (GridShape::cut && !ViewOf<GridShape, Target>) {
    return make_expression(OnPlainGrid<Space>{}, expression);
  } else {
    return expression;
  }
}

template <class F, class Grid, class E>
void assign_by_points(const F& field, const Grid& grid, const E& expression) {
  using Space = typename F::Space;
  auto assignment = make_assignment(field, expression);
  Inspector inspector(field.name(), grid.data.identity, Space::has_levels, grid.place);
  assignment.show_to(inspector);

  Temporary<typename F::Real> temporary;
  if (inspector.overwritten_input() != nullptr) {
    temporary.stand_in_for(assignment.target.strided, field.name(), field.space().extents(),
                           assignment.target.use().components, grid.data.stored_elements);
  }
  const Label label{"assign", field.name(), inspector.bytes()};
  if constexpr (E::spectral) {
    constexpr bool light = Space::has_levels && E::spectral_count <= 2 && sizeof(assignment) <= 256;
    launch_element_kernel<light>(grid, label, inspector, assignment);
  } else {
    launch_pointwise(grid, label, inspector, assignment);
  }
  temporary.copy_back(grid.data.context);
}

template <class Access, class E>
struct ColumnAssignment {
  Assignment<Access, E> assignment;

  template <class Column>
  MELTEMI_INLINE void operator()(const Column& column) const {
    assignment.for_all_members(column, [&] {
      const auto ready = column.resolved(assignment.source);
      // Scratch stands in for the temporary, in case a stencil or a view reads the field itself.
      if constexpr (Access::Space::has_levels && reads_across_threads<std::remove_const_t<decltype(ready)>>) {
        column.store_through(assignment.target, column[operate(Pinned<Access::position>{}, ready)]);
      } else {
        column.store_through(assignment.target, ready);
      }
    });
  }
};

/// Only its type is used.
template <class Space, class E>
auto value_held(const Space& space, const E& expression) {
  using Real = typename Space::Real;
  using GridShape = typename decltype(grid_for(space, expression))::GridShape;
  const auto source = as_stored<Space, GridShape>(expression);
  if constexpr (takes_columns<Space, E>) {
    using Host = Column<Real, GridShape, true>;
    using Ready = decltype(std::declval<const Host&>().resolved(source));
    return typename Host::template HeldAt<Space::position, Ready>{};
  } else {
    using Host = Element<Real, GridShape, Rehearsal>;
    return
        typename decltype(as_local<half_of<Space::position>>(std::declval<const Host&>(), source))::Value{};
  }
}

/// Finds a bundle in an expression.
struct BundleSize {
  int members = 0;
  void read(const FieldUse& use) {
    if (use.is_bundle && use.record != nullptr) members = std::max(members, use.components);
  }
};

template <class E>
int members_in(const E& expression) {
  BundleSize size;
  expression.visit_fields(size);
  return size.members;
}

}  // namespace impl

/// Evaluates an expression into a field, a view or a bundle, in one launch and without temporaries. Operands
/// on a column, on the surface or constant broadcast, and so do fields against bundles. If the expression
/// reads other points of `field` itself, it sees their old values, at the price of one temporary.
template <impl::Stores F, class X>
void assign(const F& field, const X& x) {
  using Operands = impl::Agreement<F, X>;
  MELTEMI_REQUIRE_AGREEMENT(Operands);
  static_assert(impl::is_bundle<F> || !impl::holds<impl::trait::bundle, X>,
                "A bundle does not fit in one field. Assign to a bundle, or take a member with [].");
  static_assert(!impl::holds<impl::trait::unknown, X>,
                "An unknown has no value. Give its equation to solve().");
  using Space = typename F::Space;
  const auto& expression = impl::as_expression<typename F::Real>(x);
  using E = std::remove_cvref_t<decltype(expression)>;
  if constexpr (impl::is_bundle<F>) {
    if (field.empty() && impl::members_in(expression) == 0) return;
  }
  const auto grid = impl::grid_for(field.space(), expression, access_of(field));
  const auto source =
      impl::as_stored<Space, typename decltype(grid)::GridShape, impl::AccessOf<F>>(expression);
  if constexpr (!Operands::in_basis) {
    return;  // A kernel would only bury the advice above in more errors.
  } else if constexpr (impl::takes_columns<Space, E>) {
    const auto assignment = impl::make_assignment(field, source);
    impl::run_column_kernel(
        {"assign", field.name()}, grid,
        impl::ColumnAssignment<decltype(assignment.target), decltype(assignment.source)>{assignment});
  } else {
    impl::assign_by_points(field, grid, source);
  }
}

/// A new field that holds an expression's values; a bundle, if the expression holds one.
template <class Grid, Position P, class X>
auto evaluate(const Space<Grid, P>& space, const X& x, const std::string& name = "unnamed field") {
  using Real = typename Grid::Real;
  auto field = [&] {
    if constexpr (impl::holds<impl::trait::bundle, X>) {
      return FieldBundle<Space<Grid, P>>(space, impl::members_in(impl::as_expression<Real>(x)), name);
    } else {
      using Held = decltype(impl::value_held(space, impl::as_expression<Real>(x)));
      return make_field<impl::Stored<Held, Real>>(space, name);
    }
  }();
  assign(field, x);
  return field;
}

}  // namespace meltemi
