#pragma once

#include <meltemi/core/fields/state.hpp>
#include <meltemi/core/geometry/metric.hpp>

// Direct stiffness summation (DSS) makes a field continuous: all copies of a node that elements share become
// their area-weighted mean. One thread gathers each point in a fixed order, so there are no atomics and the
// bits never vary. Vectors are averaged in local components. On a column grid there is nothing to average.
namespace meltemi {
namespace impl {

/// In terms of differences, so that equal copies stay exactly as they are.
template <class Lanes, class Real, class Held>
MELTEMI_INLINE void average(const NodeGroup<Real>& group, Held (&copy)[NodeGroup<Real>::size]) {
  const auto pull = [&](int slot, int towards) {
    return Lanes(group.weight[slot]) * (copy[slot] - copy[towards]);
  };
  if (group.copies == 2) {
    copy[0] = copy[1] = copy[0] + pull(1, 0);
    copy[2] = copy[3] = copy[2] + pull(3, 2);
  } else {
    copy[0] = copy[1] = copy[2] = copy[3] = copy[0] + (pull(1, 0) + pull(2, 0) + pull(3, 0));
  }
}

template <class Real, class LoopShape, class... Assignments>
struct Summation {
  using Lanes = LanesFor<Real, LoopShape>;
  static constexpr int slots = NodeGroup<Real>::size;
  Tables<Real> grid;
  const NodeGroup<Real>* groups;
  Tuple<Assignments...> assignments;

  template <class A>
  MELTEMI_INLINE void carry_out(const A& assignment, const NodeGroup<Real>& group, int v) const {
    const auto point = [&](int slot) {
      return Point<Lanes, LoopShape, A::half>{&grid, v, group.node[slot], group.element[slot], grid.nodes, 0};
    };
    using Held = decltype(assignment.source.at(point(0)));
    static_assert(!is_record<Held>,
                  "A struct may hide vectors. List its members: dss(f.member(&S::a), f.member(&S::b)).");
    Held values[slots];
    MELTEMI_UNROLL
    for (int slot = 0; slot < slots; ++slot) values[slot] = assignment.source.at(point(slot));
    if (group.copies > 1) {
      if constexpr (is_vector<Held>) {
        average_vectors(group, point, values);
      } else {
        average<Lanes>(group, values);
      }
    }
    MELTEMI_UNROLL
    for (int slot = 0; slot < slots; ++slot) assignment.target.store(point(slot), values[slot]);
  }

  template <class PointOf, Basis B, Axes A>
  MELTEMI_INLINE static void average_vectors(const NodeGroup<Real>& group,
                                             [[maybe_unused]] const PointOf& point,
                                             Vector<B, A, Lanes> (&values)[slots]) {
    if constexpr (B == Basis::local || A == Axes::vertical) {
      average<Lanes>(group, values);
    } else {
      // All copies have the same height, so the vertical scales cancel: the surface's metric is enough.
      const auto on_surface = [&](int slot) {
        const auto p = point(slot);
        return Point<Lanes, Shape<false, true>, nowhere>{p.grid, 0, p.node, p.h, p.nodes, 0};
      };
      Vector<Basis::local, A, Lanes> turned[slots];
      MELTEMI_UNROLL
      for (int slot = 0; slot < slots; ++slot)
        turned[slot] = in_basis<Basis::local>(on_surface(slot), values[slot]);
      average<Lanes>(group, turned);
      MELTEMI_UNROLL
      for (int slot = 0; slot < slots; ++slot) values[slot] = in_basis<B>(on_surface(slot), turned[slot]);
    }
  }

  MELTEMI_INLINE void operator()(int v, int /*row*/, int index) const {
    const NodeGroup<Real> group = groups[index];
    assignments.unpack([&](const Assignments&... each) { (carry_out(each, group, v), ...); });
  }
};

/// `in_place` says that each source is its own target, so that nodes inside elements can be left alone.
template <class Value, class Space, class... Assignments>
void launch_summation(const Field<Value, Space>& first, std::string_view action, bool in_place,
                      const Assignments&... assignments) {
  using Real = typename Space::Real;
  using LoopShape = ShapeOf<Space>;
  const auto& grid = data_of(first.space().grid());
  Inspector inspector(first.name(), grid.identity, false);
  (assignments.show_to(inspector), ...);
  const auto groups = in_place ? grid.shared_groups : grid.all_groups;
  const int inner = grid.tables.nq - 2;
  const double visited = in_place ? 1 - static_cast<double>(inner * inner) / grid.tables.nodes : 1;
  for_each_tile<LanesFor<Real, LoopShape>>(
      grid.context, {action, first.name(), visited * inspector.bytes()},
      {inspector.written_levels(), 1, static_cast<int>(groups.size())},
      Summation<Real, LoopShape, Assignments...>{grid.tables, groups.data(),
                                                 Tuple<Assignments...>(assignments...)});
}

}  // namespace impl

/// Makes fields of one grid continuous, in place and in one launch. If any has levels, name such a one first.
template <class Value, class Space, class... Others>
void dss([[maybe_unused]] const Field<Value, Space>& field, [[maybe_unused]] const Others&... others) {
  if constexpr (Space::has_nodes) {
    impl::launch_summation(field, "dss", true, impl::make_assignment(field, field),
                           impl::make_assignment(others, others)...);
  }
}

/// The same for all fields of a state.
template <StateVector State>
void dss(const State& state) {
  std::apply([](const auto&... fields) { dss(fields...); }, state.fields());
}

/// assign(target, sum) and then dss(target), in one launch and one pass over memory.
template <StateVector State>
void assign_with_dss(const State& target, const StateSum<State>& sum) {
  const auto& first = std::get<0>(target.fields());
  if constexpr (std::remove_cvref_t<decltype(first)>::Space::has_nodes) {
    sum.with_assignments(target, [&](const auto&... assignments) {
      impl::launch_summation(first, "sum and dss", false, assignments...);
    });
  } else {
    assign(target, sum);
  }
}

}  // namespace meltemi
