#pragma once

#include <meltemi/core/kernels/column_access.hpp>
#include <meltemi/core/kernels/kernel_grid.hpp>

namespace meltemi {
namespace impl {

// Enough for 256 cells and their padding.
inline constexpr int column_threads = 288;

template <class Kernel>
constexpr bool is_heavy() {
  if constexpr (requires { Kernel::heavy; }) return Kernel::heavy;
  return false;
}

// Four such teams leave each thread 56 registers, three 72 and two 112. The metric of terrain takes many.
template <class Real, class GridShape, class Kernel>
inline constexpr int resident_teams =
    (sizeof(Real) == 4 ? 4 : 3) - (is_heavy<Kernel>() || GridShape::warped ? 1 : 0);

template <class Real, class GridShape, class Kernel>
struct ColumnTeams {
  Tables<Real> grid;
  ReadAhead ahead;
  Kernel kernel;
  ScratchLayout layout;
  int columns_per_group;
  int columns_per_team;
  Divisor teams_per_group;

  MELTEMI_INLINE void operator()(const Team<Real>& team) const {
    const KernelScope scope;
    const auto [group, part] = teams_per_group.divide(static_cast<std::uint64_t>(team.index));
    if (part == 0) ahead.request(team.rank, group, grid.elements);
    const int first = part * columns_per_team;
    const int left = columns_per_group - first;
    kernel(Column<Real, GridShape, false>(grid, team, layout, group, first,
                                          left < columns_per_team ? left : columns_per_team));
  }
};

template <class GridShape, class Real, class Kernel>
void launch_column_kernel(const KernelGrid<Real, GridShape>& grid, const Label& label, int slots,
                          const Inspector& inspector, const Kernel& kernel) {
  constexpr int width = width_of<NativeLanes<Real>>;
  const Tables<Real>& tables = grid.tables;
  if (tables.elements == 0) return;
  const int span = std::max(tables.face_stride, tables.center_stride);
  ScratchLayout layout;
  // On a GPU an odd pitch puts the same level of each column in another memory bank.
  layout.pitch = on_gpu ? (tables.cells + 1) | 1 : (span + width - 1) / width * width;
  // A kernel that only picks the ends of columns needs one thread for each.
  const int levels = slots == 0 && inspector.written_levels() == 1 ? 1 : span;
  const Loops loops =
      GridShape::has_nodes ? Loops{levels, tables.nodes, tables.elements} : Loops{levels, tables.elements, 1};
  const ColumnPlan plan = plan_column_teams(loops, sizeof(Real) * slots * layout.pitch, column_threads,
                                            grid.data.context.limits());
  layout.lanes = Divisor(plan.lanes);
  // On a CPU one more pack keeps the slots out of each other's cache sets.
  layout.slot_size = plan.columns * layout.pitch + (on_gpu ? 0 : width);
  const TeamShape shape{
      plan.teams, plan.per_launch, plan.threads,
      sizeof(Real) * (std::size_t{1} * slots * layout.slot_size + (on_gpu ? 0 : 2 * guard_numbers))};
  const ColumnTeams<Real, GridShape, Kernel> body{
      tables,       inspector.read_ahead(),       kernel, layout, loops.rows,
      plan.columns, Divisor(plan.teams_per_group)};
  if constexpr (on_gpu) {
    if (plan.on_chip)
      return for_each_team<Real, true, column_threads, resident_teams<Real, GridShape, Kernel>>(
          grid.data.context, label, shape, body);
  }
  for_each_team<Real, false, column_threads, 1>(grid.data.context, label, shape, body);
}

template <class Real, class GridShape, class Kernel>
void run_column_kernel(Label label, const KernelGrid<Real, GridShape>& grid, const Kernel& kernel) {
  static_assert(GridShape::has_levels, "A column kernel needs a grid with levels.");
  Inspector inspector(label.subject.empty() ? label.action : label.subject, grid.data.identity, true,
                      grid.place);
  ColumnNeeds needs{&inspector};
  rehearse(kernel, Column<Real, GridShape, true>(grid.tables, needs));
  label.bytes = inspector.bytes();
  launch_column_kernel(grid, label, needs.slots, inspector, kernel);
}

template <template <class> class Struct, class Value, class Real, Position P, int... Index>
MELTEMI_INLINE auto kept_members(const Kept<Value, Real, P>& whole,
                                 std::integer_sequence<int, Index...> /*indices*/) {
  using Member = Kept<Real, Real, P>;
  return Struct<Expression<Member>>{
      make_expression(Member{whole.data + Index * whole.slot_size, whole.slot_size, whole.slot + Index})...};
}

}  // namespace impl

/// The members of a kept struct, each as an expression: `members(column[parcels]).temperature`. The struct
/// must be a template of its number type, and hold numbers alone.
template <template <class> class Struct, class Real, Position P>
MELTEMI_INLINE auto members(const Expression<impl::Kept<Struct<Real>, Real, P>>& kept) {
  return impl::kept_members<Struct>(kept.op,
                                    std::make_integer_sequence<int, impl::components_of<Struct<Real>>>{});
}

/// Runs kernel(column) over a grid in one launch. The kernel takes `const auto& column`, which offers:
///   column[x]               evaluates x once into scratch, and gives an expression that reads it back;
///   column.store(field, x)  stores x, which later statements see;
///   column.store(kept, x)   replaces a kept value, which x may read;
///   column.repeat(count, body)  calls body(k) so often, and reuses the scratch that it takes;
///   column.for_each_member(bundle, body)  the same for each member; in body(), bundles stand for that one.
/// Its branches must be the same at all points. With a member `static constexpr bool heavy = true`, a GPU
/// gives it more registers.
template <class Grid, class Kernel>
void for_each_column(std::string_view name, const Grid& grid, const Kernel& kernel) {
  impl::run_column_kernel({name}, impl::kernel_grid(grid), kernel);
}

}  // namespace meltemi
