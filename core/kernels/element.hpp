#pragma once

#include <meltemi/core/kernels/element_access.hpp>
#include <meltemi/core/kernels/kernel_grid.hpp>
#include <meltemi/core/kernels/team_mappings.hpp>

namespace meltemi {
namespace impl {

/// Runs a kernel where one thread holds all nodes.
template <class Real, class GridShape, class Mapping, class Kernel>
struct WholeElements {
  Tables<Real> grid;
  ReadAhead ahead;
  Kernel kernel;

  MELTEMI_INLINE void operator()(int v, int /*row*/, int h) const {
    const KernelScope scope;
    ahead.request(v, h, grid.elements);
    if constexpr (std::is_empty_v<Mapping>) {
      kernel(Element<Real, GridShape, Mapping>(grid, {}, v, h));
    } else {
      kernel(Element<Real, GridShape, Mapping>(grid, {&grid}, v, h));
    }
  }
};

/// Runs a kernel where the threads of a team share an element's nodes.
template <class Real, class GridShape, class Mapping, class Kernel>
struct SharedElements {
  Tables<Real> grid;
  ReadAhead ahead;
  Kernel kernel;
  Divisor lanes;
  Divisor levels;

  MELTEMI_INLINE void operator()(const Team<Real>& team) const {
    const KernelScope scope;
    const auto [row, lane] = lanes.divide(team.rank);
    const auto [h, v] = levels.divide(static_cast<std::uint64_t>(team.index * lanes.value() + lane));
    if (row == 0) ahead.request(v, h, grid.elements);
    // Threads past the last element still attend every barrier.
    const bool inside = h < grid.elements;
    kernel(Element<Real, GridShape, Mapping>(grid, Mapping(grid, team, lanes.value(), lane, row), v,
                                             inside ? h : 0, inside));
  }
};

template <class Mapping, class Real, class GridShape, class Kernel>
void launch_shared_elements(const KernelGrid<Real, GridShape>& grid, const Label& label, int levels,
                            const ReadAhead& ahead, const Kernel& kernel) {
  const int rows = Mapping::rows(grid.tables);
  const ElementPlan plan =
      plan_element_teams({levels, rows, grid.tables.elements}, Mapping::scratch_per_thread, Mapping::threads,
                         grid.data.context.limits());
  for_each_team<Real, true, Mapping::threads, Mapping::resident>(
      grid.data.context, label,
      {plan.teams, plan.per_launch, plan.lanes * rows, Mapping::scratch_per_thread * Mapping::threads},
      SharedElements<Real, GridShape, Mapping, Kernel>{grid.tables, ahead, kernel, Divisor(plan.lanes),
                                                       Divisor(levels)});
}

template <class Mapping, class Real, class GridShape, class Kernel>
void launch_whole_elements(const KernelGrid<Real, GridShape>& grid, const Label& label, int levels,
                           const ReadAhead& ahead, const Kernel& kernel) {
  for_each_tile<LanesFor<Real, GridShape>>(
      grid.data.context, label, {levels, 1, grid.tables.elements},
      WholeElements<Real, GridShape, Mapping, Kernel>{grid.tables, ahead, kernel});
}

// A concept would leave nvcc warning that the member is unused.
template <class Kernel>
constexpr bool is_untuned() {
  if constexpr (requires { Kernel::untuned; }) return Kernel::untuned;
  return false;
}

/// A `Light` kernel has so few locals that a GPU thread can hold whole elements of them.
template <bool Light = false, class Real, class GridShape, class Kernel>
void launch_element_kernel(const KernelGrid<Real, GridShape>& grid, const Label& label,
                           const Inspector& inspector, const Kernel& kernel) {
  const int levels = inspector.written_levels();
  ReadAhead ahead = inspector.read_ahead();
  const int term_bytes = grid.tables.nodes * sizeof(Real);
  ahead.add(grid.tables.surface, GridShape::has_nodes ? surface_terms * term_bytes : 0,
            (Light ? terms_of_divergence : terms_of_vectors) * term_bytes);
  if constexpr (GridShape::warped && GridShape::has_nodes)
    ahead.add(grid.tables.ground, ground_terms * term_bytes, ground_terms * term_bytes);
  [[maybe_unused]] constexpr bool untuned = is_untuned<Kernel>();
  if constexpr (!GridShape::has_nodes) {
    launch_whole_elements<LoneNode>(grid, label, levels, ahead, kernel);
  } else if constexpr (untuned && !on_gpu) {
    launch_whole_elements<WholeElement<Real>>(grid, label, levels, ahead, kernel);
  } else if (grid.tables.nodes == tuned_nq * tuned_nq) {
    if constexpr (on_gpu && !Light) {
      launch_shared_elements<TunedRow<Real>>(grid, label, levels, ahead, kernel);
    } else {
      launch_whole_elements<WholeTunedElement>(grid, label, levels, ahead, kernel);
    }
  } else if constexpr (on_gpu) {
    launch_shared_elements<OneNode<Real>>(grid, label, levels, ahead, kernel);
  } else {
    launch_whole_elements<WholeElement<Real>>(grid, label, levels, ahead, kernel);
  }
}

template <bool Value>
struct FixedFlag {
  MELTEMI_INLINE constexpr explicit operator bool() const { return Value; }
};

}  // namespace impl

/// Runs kernel(element) over a grid in one launch. The kernel takes `const auto& element`, which offers:
///   element[x]               evaluates a field or an expression once, into a local;
///   element.store(field, x)  stores a local, an expression or a constant;
///   element.for_each_member(bundle, body)  calls body() for each member; in it, bundles stand for that one.
/// Its branches must be the same at all points, and it must not store to a field that it reads through a
/// vertical operator. With a member `static constexpr bool untuned = true`, a CPU runs it at degree 3 as at
/// any other. That halves its time to compile, and costs little if it has no horizontal operators.
template <class Grid, class Kernel>
void for_each_element(std::string_view name, const Grid& grid, const Kernel& kernel) {
  using GridShape = typename Grid::GridShape;
  const auto points = impl::kernel_grid(grid);
  impl::Inspector inspector(name, points.data.identity, GridShape::has_levels, points.place);
  impl::rehearse(kernel, impl::Element<typename Grid::Real, GridShape, impl::Rehearsal>(points.tables,
                                                                                        {&inspector}, 0, 0));
  inspector.refuse_overwritten_input();
  impl::launch_element_kernel(points, {name, {}, inspector.bytes()}, inspector, kernel);
}

/// Calls launch(flag) with a flag for a kernel to hold and branch on. On a GPU, where a branch costs
/// registers, its type fixes its value. On a CPU it is a bool, so that the kernel is compiled once.
template <class Launcher>
void specialize_on_gpu(bool value, const Launcher& launch) {
  if constexpr (impl::on_gpu) {
    value ? launch(impl::FixedFlag<true>{}) : launch(impl::FixedFlag<false>{});
  } else {
    launch(value);
  }
}

}  // namespace meltemi
