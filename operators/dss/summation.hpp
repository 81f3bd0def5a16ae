#pragma once

#include <meltemi/core/geometry/metric.hpp>
#include <meltemi/core/kernels/pointwise.hpp>

namespace meltemi::impl {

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

/// The kernel of the DSS: evaluates assignments at a group of nodes, and stores the mean at each point.
template <class Real, class LoopShape, class... Assignments>
struct Summation {
  using Lanes = LanesFor<Real, LoopShape>;
  static constexpr int slots = NodeGroup<Real>::size;
  /// The levels that a thread takes, `level_step` apart.
  static constexpr int batch = LoopShape::has_levels ? doubling<Real, Assignments...> : 1;
  Tables<Real> grid;
  const NodeGroup<Real>* groups;
  int group_count;
  int level_step;
  Tuple<Assignments...> assignments;

  template <class A>
  using At = Point<Lanes, LoopShape, A::half>;

  struct Visit {
    NodeGroup<Real> group;
    const NodeGroup<Real>* next;
    int member;
  };

  /// What a thread holds of one assignment.
  template <class A>
  struct Copies {
    using Held = decltype(std::declval<A>().source.at(std::declval<At<A>>()));
    static_assert(!is_record<Held>,
                  "A struct may hide vectors. List its members: dss(f.member(&S::a), f.member(&S::b)).");
    Held values[batch][slots];
  };

  template <class A>
  [[nodiscard]] MELTEMI_INLINE At<A> point(const Visit& visit, int v, int slot) const {
    const int node = visit.group.node[slot];
    const int h = visit.group.element[slot];
    return {&grid,
            v,
            node,
            h,
            grid.nodes,
            0,
            visit.member,
            visit.next->element[slot] - h,
            visit.next->node[slot] - node};
  }

  template <class A>
  MELTEMI_INLINE Copies<A> load(const A& assignment, const Visit& visit, int v) const {
    Copies<A> copies;
    MELTEMI_UNROLL
    for (int k = 0; k < batch * slots; ++k) {
      copies.values[k / slots][k % slots] =
          assignment.source.at(point<A>(visit, v + k / slots * level_step, k % slots));
    }
    return copies;
  }

  template <class A>
  MELTEMI_INLINE void average_and_store(const A& assignment, Copies<A>& copies, const Visit& visit,
                                        int v) const {
    if (visit.group.copies > 1) {
      MELTEMI_UNROLL
      for (int n = 0; n < batch; ++n) average_any<A>(visit, v + n * level_step, copies.values[n]);
    }
    MELTEMI_UNROLL
    for (int k = 0; k < batch * slots; ++k) {
      assignment.target.store(point<A>(visit, v + k / slots * level_step, k % slots),
                              copies.values[k / slots][k % slots]);
    }
  }

  /// Where a vector is turned to local components. All copies have the same height, so the vertical scales
  /// cancel and the surface's metric is enough; but the slope of a level differs between them.
  template <class A, class Held>
  [[nodiscard]] MELTEMI_INLINE auto frame(const Visit& visit, [[maybe_unused]] int v, int slot) const {
    if constexpr (LoopShape::warped && Held::axes == Axes::all) {
      return point<A>(visit, v, slot);
    } else {
      const NodeGroup<Real>& group = visit.group;
      return Point<Lanes, Shape<false, true>, nowhere>{&grid,      0, group.node[slot], group.element[slot],
                                                       grid.nodes, 0};
    }
  }

  template <class A, class Held>
  MELTEMI_INLINE void average_any(const Visit& visit, [[maybe_unused]] int v, Held (&values)[slots]) const {
    if constexpr (follows_element_axes<Held>) {
      Vector<Basis::local, Held::axes, Lanes> turned[slots];
      MELTEMI_UNROLL
      for (int slot = 0; slot < slots; ++slot)
        turned[slot] = in_basis<Basis::local>(frame<A, Held>(visit, v, slot), values[slot]);
      average<Lanes>(visit.group, turned);
      MELTEMI_UNROLL
      for (int slot = 0; slot < slots; ++slot)
        values[slot] = in_basis<Held::basis>(frame<A, Held>(visit, v, slot), turned[slot]);
    } else {
      average<Lanes>(visit.group, values);
    }
  }

  // All loads come before any store, so that they wait for memory together.
  MELTEMI_INLINE void operator()(int v, int member, int index) const {
    const Visit visit{groups[index], groups + (index + 1 < group_count ? index + 1 : index), member};
    assignments.unpack([&](const Assignments&... each) {
      [&](Copies<Assignments>&&... copies) {
        (average_and_store(each, copies, visit, v), ...);
      }(load(each, visit, v)...);
    });
  }
};

}  // namespace meltemi::impl
