#pragma once

#include <meltemi/core/broadcast/local.hpp>
#include <meltemi/layouts/launch/launches.hpp>

namespace meltemi::impl {

/// Values that a column kernel keeps in scratch: one slot for each component.
template <class ValueT, class RealT, Position P>
struct Kept {
  using Value = ValueT;
  using Real = RealT;
  static constexpr Position position = P;
  Real* data;
  int slot_size;
  int slot = -1;  ///< The first one.

  template <class At>
  MELTEMI_INLINE auto operator()(const At& p) const {
    InKernel<Value, typename At::Lanes> value;
    MELTEMI_UNROLL
    for (int f = 0; f < components_of<Value>; ++f) {
      part(value, f) =
          load_lanes<typename At::Lanes>(data + f * slot_size + (p.scratch_offset + p.loaded_level()));
    }
    return value;
  }
};

template <class Op>
inline constexpr bool is_kept = false;
template <class Value, class Real, Position P>
inline constexpr bool is_kept<Kept<Value, Real, P>> = true;

/// Whether a thread may read what another one stores: through a stencil, or through a view of one level.
template <class E>
inline constexpr bool reads_across_threads = E::reads_other_levels || holds<trait::view, E>;

/// Whether an expression reads a kept value at other levels than the one that it computes.
template <bool Elsewhere = false, class Target, class Op, class... Args>
MELTEMI_INLINE bool reads_elsewhere([[maybe_unused]] const Target& kept,
                                    [[maybe_unused]] const Expression<Op, Args...>& expression) {
  if constexpr (is_kept<Op>) {
    // A struct shares its slots with its members.
    const int slot = expression.op.slot;
    return Elsewhere && slot >= 0 && slot < kept.slot + components_of<typename Target::Value> &&
           kept.slot < slot + components_of<typename Op::Value>;
  } else if constexpr (sizeof...(Args) > 0 && (Elsewhere || Expression<Op, Args...>::reads_other_levels)) {
    return expression.args.unpack([&](const auto& first, const auto&... others) {
      return reads_elsewhere<(Elsewhere || LazyOp<Op> || StencilOp<Op>)>(kept, first) ||
             (reads_elsewhere<(Elsewhere || LazyOp<Op>)>(kept, others) || ...);
    });
  } else {
    return false;
  }
}

/// How a team's scratch is divided.
struct ScratchLayout {
  int pitch = 0;      ///< Between columns.
  int slot_size = 0;  ///< Between kept components.
  Divisor lanes{};    ///< Threads along levels.
};

/// What a column kernel's rehearsal finds.
struct ColumnNeeds {
  Inspector* inspector;
  int slots = 0;

  template <class E, class... Target>
  void note_statement(const E& expression, bool has_levels, const Target&... target) const {
    inspector->next_statement(has_levels);
    inspector->read_expression(expression);
    (inspector->write(target), ...);
    inspector->refuse_overwritten_input();
  }

  void note_use(const FieldUse& use, int members, bool written) const {
    if (use.is_bundle && members == 0) return;
    inspector->next_statement(use.position != Position::none);
    inspector->note_traits(0);
    inspector->set_members(members);
    written ? inspector->write(use) : inspector->read(use);
    inspector->set_members(0);
    inspector->refuse_overwritten_input();
  }
};

/// What a fused column kernel is given: a few whole columns, and scratch memory for them.
template <class RealT, class GridShape, bool Rehearsing>
class Column {
 public:
  using Real = RealT;

  /// Evaluates a field or an expression once, into scratch. The result is an expression that reads it back,
  /// also through vertical operators.
  template <class X>
  MELTEMI_INLINE auto operator[](const X& x) const {
    if constexpr (ColumnOp<typename ExpressionOf<Real, X>::Op>) {
      return resolved(x);
    } else {
      return keep(resolved(as_expression<Real>(x)));
    }
  }

  /// Stores an expression or a constant in a field; later statements see the new values.
  template <Stores F, class X>
  MELTEMI_INLINE void store(const F& field, const X& x) const {
    using Operands = Agreement<F, X>;
    MELTEMI_REQUIRE_AGREEMENT(Operands);
    store_through(for_storing(access_of(field)), x);
  }

  /// Replaces what column[...] has kept. The expression sees the old values.
  template <class Value, Position P, class X>
  MELTEMI_INLINE void store(const Expression<Kept<Value, Real, P>>& kept, const X& x) const {
    const int slots = used_slots_;
    const auto expression = resolved(as_expression<Real>(x));
    static_assert(std::is_same_v<Value, Stored<HeldAt<P, decltype(expression)>, Real>> &&
                      CommonPosition<P, decltype(expression)::position>::value == P,
                  "Store the same kind of value as was kept.");
    const bool needs_copy = reads_elsewhere(kept.op, expression);
    const auto result = needs_copy ? reserve<Value, P>() : kept.op;
    finish_reading();
    fill(result, expression);
    if constexpr (decltype(expression)::reads_other_levels) {
      if (needs_copy) {
        finish_reading();
        fill(kept.op, make_expression(result));
      }
    }
    free_down_to(slots);
  }

  /// Calls body(k) for k from 0 to count - 1. What one call keeps ends with it, so all share their scratch.
  template <class Body>
  MELTEMI_INLINE void repeat(int count, const Body& body) const {
    const int slots = used_slots_;
    MELTEMI_NO_UNROLL
    for (int k = 0; k < count; ++k) {
      body(k);
      free_down_to(slots);
    }
  }

  /// The same for each member of the bundle. In body(), every bundle stands for that member of its own.
  template <class Space, class Body>
  MELTEMI_INLINE void for_each_member(const FieldBundle<Space>& bundle, const Body& body) const {
    for_members(bundle.size(), body);
  }

  // The rest is for scans, solves and the launch.
  using Lanes = NativeLanes<Real>;
  template <Position P, class E>
  using HeldAt = decltype(std::declval<E>().at(std::declval<Point<Lanes, GridShape, half_of<P>>>()));

  MELTEMI_INLINE Column(const Tables<Real>& grid, ColumnNeeds& needs) : grid_(&grid), needs_(&needs) {}
  MELTEMI_INLINE Column(const Tables<Real>& grid, const Team<Real>& team, const ScratchLayout& layout,
                        int group, int first, int count)
      : grid_(&grid), team_(&team), layout_(layout), group_(group), first_(first), count_(count) {
    if constexpr (on_gpu) {
      own_ = layout.lanes.divide(team.rank);
      column_step_ = layout.lanes.divide(team.size).quotient;
    }
  }

  [[nodiscard]] MELTEMI_INLINE int cells() const { return grid_->cells; }
  [[nodiscard]] MELTEMI_INLINE int count() const { return count_; }
  [[nodiscard]] MELTEMI_INLINE int pitch() const { return layout_.pitch; }

  [[nodiscard]] MELTEMI_INLINE int member() const { return member_; }

  template <class Access, class X>
  MELTEMI_INLINE void store_through(const Access& target, const X& x) const {
    constexpr Position position = CommonPosition<Access::position, OperandTraits<X>::position>::value;
    static_assert(position == Access::position,
                  "Pick a level for a field on a surface, with at_bottom() or at_top().");
    const int slots = used_slots_;
    const auto expression = resolved(as_expression<Real>(x));
    if constexpr (Rehearsing) {
      KOKKOS_IF_ON_HOST((needs_->note_statement(expression, position != Position::none, target.use());))
    } else if constexpr (position == Position::none) {
      each_column([&](int column) {
        const auto p = point<Real, nowhere>(0, column);
        target.store(p, expression.at(p));
      });
    } else {
      finish_reading();
      before_statement(expression);
      each_point<position>(on_gpu, [&](const auto& p) {
        decltype(expression.at(p)) value{};
        if (is_pack<Lanes> || p.v < p.levels()) value = expression.at(p);
        target.store(p, value);
      });
    }
    free_down_to(slots);
  }

  template <class Body>
  MELTEMI_INLINE void for_members(int count, const Body& body) const {
    if constexpr (Rehearsing) {
      KOKKOS_IF_ON_HOST((needs_->inspector->set_members(count);))
    }
    repeat(Rehearsing && count > 0 ? 1 : count, [&](int k) {
      member_ = k;
      body();
    });
    member_ = 0;
    if constexpr (Rehearsing) {
      KOKKOS_IF_ON_HOST((needs_->inspector->set_members(0);))
    }
  }

  /// These two are for what a kernel reads or writes by itself, one column on each thread.
  template <class E>
  MELTEMI_INLINE void note_read([[maybe_unused]] const E& expression) const {
    if constexpr (Rehearsing) {
      KOKKOS_IF_ON_HOST((needs_->note_statement(expression, false);))
    }
  }
  template <class Access>
  MELTEMI_INLINE void note_use([[maybe_unused]] const Access& access, [[maybe_unused]] int members,
                               [[maybe_unused]] bool written) const {
    if constexpr (Rehearsing) {
      KOKKOS_IF_ON_HOST((needs_->note_use(access.use(), members, written);))
    }
  }

  /// The same expression, with its scans and solves carried out.
  template <class Op, class... Args>
  MELTEMI_INLINE auto resolved(const Expression<Op, Args...>& expression) const {
    if constexpr (Expression<Op, Args...>::whole_column) {
      return expression.args.unpack([&](const Args&... arg) {
        // Braces fix the order, which must be that of the rehearsal.
        const Tuple<decltype(resolved(arg))...> ready{resolved(arg)...};
        return ready.unpack([&](const auto&... each) {
          if constexpr (ColumnOp<Op>) {
            return expression.op(*this, each...);
          } else {
            return make_expression(expression.op, each...);
          }
        });
      });
    } else {
      return expression;
    }
  }

  template <class E>
  MELTEMI_INLINE auto keep(const E& expression) const {
    using Value = Stored<HeldAt<E::position, E>, Real>;
    const auto kept = reserve<Value, E::position>();
    fill(kept, expression);
    return make_expression(kept);
  }

  template <class Value, Position P>
  MELTEMI_INLINE Kept<Value, Real, P> reserve(int slots = components_of<Value>) const {
    static_assert(P != Position::none, "Say where to evaluate this, with at_centers() or at_faces().");
    const int first = used_slots_;
    used_slots_ += slots;
    if constexpr (Rehearsing) {
      if (used_slots_ > needs_->slots) needs_->slots = used_slots_;
      return {nullptr, 0, first};
    } else {
      return {team_->scratch + (on_gpu ? 0 : guard_numbers) + first * layout_.slot_size, layout_.slot_size,
              first};
    }
  }
  /// Frees the latest slots. Only just after a barrier.
  MELTEMI_INLINE void release(int slots) const { used_slots_ -= slots; }

  template <class P>
  MELTEMI_INLINE static void put(Real* slot, const P& p, const Lanes& value) {
    store_lanes(slot + (p.scratch_offset + p.v), value, width_of<Lanes>);
  }

  /// Calls use(point, value) at each point.
  template <Position P, class E, class Use>
  MELTEMI_INLINE void compute(const E& expression, [[maybe_unused]] const Use& use) const {
    if constexpr (Rehearsing) {
      KOKKOS_IF_ON_HOST((needs_->note_statement(expression, true);))
    } else {
      before_statement(expression);
      each_point<P>(false, [&](const auto& p) { use(p, expression.at(p)); });
    }
  }

  /// Calls function(column) for every `Step`-th column, each on one thread, between two barriers.
  template <int Step = 1, class Function>
  MELTEMI_INLINE void each_column([[maybe_unused]] const Function& function) const {
    if constexpr (!Rehearsing) {
      barrier();
      MELTEMI_NO_UNROLL
      for (int column = team_->rank * Step; column < count_; column += team_->size * Step) function(column);
      barrier();
    }
  }

  template <class L, int Half>
  [[nodiscard]] MELTEMI_INLINE Point<L, GridShape, Half> point(int v, int column) const {
    const int place = first_ + column;
    return {grid_,
            v,
            GridShape::has_nodes ? place : 0,
            GridShape::has_nodes ? group_ : place,
            grid_->nodes,
            column * layout_.pitch,
            member_};
  }

 private:
  /// Frees the slots that have been taken since so many were in use.
  MELTEMI_INLINE void free_down_to(int slots) const {
    if (used_slots_ > slots) finish_reading();
    used_slots_ = slots;
  }

  MELTEMI_INLINE void finish_reading() const {
    if constexpr (!Rehearsing) {
      if (read_other_levels_) barrier();
    }
  }

  template <class Value, Position P, class E>
  MELTEMI_INLINE void fill(const Kept<Value, Real, P>& kept, const E& expression) const {
    compute<P>(expression, [&](const auto& p, const auto& value) {
      MELTEMI_UNROLL
      for (int f = 0; f < components_of<Value>; ++f) put(kept.data + f * kept.slot_size, p, part(value, f));
    });
  }

  // Each thread takes the same points in every statement, so only stencils and views need barriers.
  template <Position P, class Function>
  MELTEMI_INLINE void each_point(bool with_padding, const Function& function) const {
    constexpr int half = half_of<P>;
    const int levels = with_padding ? point<Lanes, half>(0, 0).stride() : point<Lanes, half>(0, 0).levels();
    if constexpr (on_gpu) {
      const auto each_own_column = [&](int v) {
        if (v >= levels) return;
        MELTEMI_NO_UNROLL
        for (int column = own_.quotient; column < count_; column += column_step_)
          function(point<Lanes, half>(v, column));
      };
      // With one level for each thread, what depends on the level is computed once for the whole kernel.
      if (team_->on_chip) {
        each_own_column(own_.remainder);
      } else {
        MELTEMI_NO_UNROLL
        for (int v = own_.remainder; v < levels; v += layout_.lanes.value()) each_own_column(v);
      }
    } else {
      for (int column = 0; column < count_; ++column) {
        MELTEMI_NO_UNROLL
        for (int v = 0; v < levels; v += width_of<Lanes>) function(point<Lanes, half>(v, column));
      }
    }
  }

  template <class E>
  MELTEMI_INLINE void before_statement(const E& /*expression*/) const {
    if (reads_across_threads<E> && wrote_) barrier();
    wrote_ = true;
    read_other_levels_ = read_other_levels_ || reads_across_threads<E>;
  }

  MELTEMI_INLINE void barrier() const {
    team_->barrier();
    wrote_ = read_other_levels_ = false;
  }

  const Tables<Real>* grid_;
  ColumnNeeds* needs_ = nullptr;
  const Team<Real>* team_ = nullptr;
  ScratchLayout layout_;
  int group_ = 0;
  int first_ = 0;
  int count_ = 0;
  Divisor::Result own_{};  // this thread's first column, and its first level
  int column_step_ = 1;
  mutable int used_slots_ = 0;
  mutable int member_ = 0;
  mutable bool wrote_ = false;
  mutable bool read_other_levels_ = false;
};

}  // namespace meltemi::impl
