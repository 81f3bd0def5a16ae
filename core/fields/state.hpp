#pragma once

#include <array>
#include <tuple>

#include <meltemi/core/broadcast/assign.hpp>

namespace meltemi {

/// A struct of fields on one grid that lists them all, in order:
///   auto fields() const { return std::tie(density, velocity); }
/// The last entries may be vectors or spans of fields, for a count that is chosen at run time. Each of those
/// fields takes a launch of its own.
template <class State>
concept StateVector = requires(const State& state) { std::get<0>(state.fields()); };

namespace impl {

template <class State>
using EntriesOf = decltype(std::declval<const State&>().fields());

template <class State>
using EntryIndices = std::make_index_sequence<std::tuple_size_v<EntriesOf<State>>>;

/// Of the entries that are single fields.
template <class State, std::size_t... Index>
auto single_indices(std::index_sequence<Index...> /*indices*/) {
  return std::make_index_sequence<(
      std::size_t{is_field<std::remove_cvref_t<std::tuple_element_t<Index, EntriesOf<State>>>>} + ...)>{};
}
template <class State>
using SingleIndices = decltype(single_indices<State>(EntryIndices<State>{}));

/// Calls function(field, pick) for each field in a state's lists; pick(other) gives another state's.
template <class Function, class State>
void for_each_listed_field(const Function& function, const State& state) {
  const auto visit = [&]<std::size_t I>(std::integral_constant<std::size_t, I> /*index*/) {
    if constexpr (I >= SingleIndices<State>::size()) {
      for (std::size_t k = 0; k < std::get<I>(state.fields()).size(); ++k) {
        const auto pick = [k](const auto& other) -> const auto& {
          if (k >= std::get<I>(other.fields()).size())
            throw InputError("These states have different counts of fields. Make them with zeros_like().");
          return std::get<I>(other.fields())[k];
        };
        function(pick(state), pick);
      }
    }
  };
  [&]<std::size_t... Index>(std::index_sequence<Index...> /*indices*/) {
    (visit(std::integral_constant<std::size_t, Index>{}), ...);
  }(EntryIndices<State>{});
}

}  // namespace impl

/// Calls function(field) for each field of a state, or function(a, b, ...) for those of several states.
template <class Function, StateVector State, StateVector... Others>
void for_each_field(const Function& function, const State& state, const Others&... others) {
  [&]<std::size_t... Index>(std::index_sequence<Index...> /*indices*/) {
    const auto call = [&]<std::size_t I>(std::integral_constant<std::size_t, I> /*index*/) {
      function(std::get<I>(state.fields()), std::get<I>(others.fields())...);
    };
    (call(std::integral_constant<std::size_t, Index>{}), ...);
  }(impl::SingleIndices<State>{});
  impl::for_each_listed_field(
      [&](const auto& field, [[maybe_unused]] const auto& pick) { function(field, pick(others)...); }, state);
}

/// A new state of zeros on the same spaces; `suffix` is added to each field's name.
template <StateVector State>
State zeros_like(const State& state, const std::string& suffix = "") {
  State zeros = state;
  // Only fields() is const here, not the members that it names.
  for_each_field(
      [&]<class F>(const F& field) { const_cast<F&>(field) = F(field.space(), field.name() + suffix); },
      zeros);
  return zeros;
}

template <StateVector State>
class StateSum;

namespace impl {

inline constexpr int most_terms = 8;

/// base + Σ weight · term, for up to `Room` terms.
template <class Access, int Room>
struct WeightedSum {
  using Real = typename Access::Real;
  static constexpr Position position = Access::position;
  static constexpr bool has_nodes = Access::has_nodes;
  Access base;
  Access terms[Room]{base};
  Real weights[Room]{};
  std::ptrdiff_t shifts[Room]{};  ///< From the first term, so that a kernel finds each point only once.
  int count = 0;

  void add_term(double weight, const Access& term) {
    terms[count] = term;
    if (term.strided.element_bytes != terms[0].strided.element_bytes ||
        term.strided.component_stride != terms[0].strided.component_stride ||
        term.strided.node_stride != terms[0].strided.node_stride) {
      throw InputError(
          "'" + term.record->name + "' and '" + terms[0].record->name +
          "' are laid out differently, so a StateSum cannot add both. Make them with zeros_like().");
    }
    weights[count] = static_cast<Real>(weight);
    shifts[count++] = reinterpret_cast<std::intptr_t>(term.strided.data) -
                      reinterpret_cast<std::intptr_t>(terms[0].strided.data);
  }

  template <class P>
  MELTEMI_INLINE auto operator()(const P& p) const {
    using Lanes = typename P::Lanes;
    const auto start = base(p);
    // The small increments are summed first, so that only one addition rounds at the size of the base.
    auto change = zero_like<Lanes>(start);
    // A GPU fills the room with the first term at weight zero: without branches, all loads overlap.
    MELTEMI_UNROLL_ON_GPU
    for (int k = 0; k < (on_gpu ? Room : count); ++k)
      change = change + Lanes(weights[k]) * terms[0](p, shifts[k]);
    return start + change;
  }

  template <class Visitor>
  void visit_fields(Visitor& visitor, bool elsewhere) const {
    base.visit_fields(visitor, elsewhere);
    for (int k = 0; k < count; ++k) terms[k].visit_fields(visitor, elsewhere);
  }
};

/// What a StateSum holds.
template <class State>
struct StateTerms {
  const State* base_state;
  std::array<std::pair<double, const State*>, most_terms> terms{};
  int count = 0;

  static const StateTerms& of(const StateSum<State>& sum) { return sum.terms_; }

  /// Calls use(assignments...) for the single fields of `target`, and then for each listed one.
  template <class Use>
  void with_assignments(const State& target, const Use& use) const {
    if constexpr (on_gpu) {
      if (count <= 1) return with_room<1>(target, use);
      if (count <= 3) return with_room<3>(target, use);
      if (count <= 6) return with_room<6>(target, use);
    }
    with_room<most_terms>(target, use);
  }

 private:
  template <std::size_t Index>
  struct Single {
    const auto& operator()(const State& state) const { return std::get<Index>(state.fields()); }
  };

  template <int Room, class Use>
  void with_room(const State& target, const Use& use) const {
    [&]<std::size_t... Index>(std::index_sequence<Index...> /*indices*/) {
      use(assignment<Room>(target, Single<Index>{})...);
    }(SingleIndices<State>{});
    for_each_listed_field(
        [&](const auto& /*field*/, const auto& pick) { use(assignment<Room>(target, pick)); }, target);
  }

  template <int Room, class Pick>
  [[nodiscard]] auto assignment(const State& target, const Pick& pick) const {
    const auto base = access_of(pick(*base_state));
    WeightedSum<std::remove_const_t<decltype(base)>, Room> sum{base};
    for (int k = 0; k < count; ++k) {
      const auto& field = pick(*terms[k].second);
      if (!field.empty()) sum.add_term(terms[k].first, access_of(field));
    }
    return make_assignment(pick(target), make_expression(sum));
  }
};

}  // namespace impl

/// A state plus up to eight weighted others, not yet computed. It refers to them, so they must outlive it.
template <StateVector State>
class StateSum {
 public:
  /// Just `base`, so far.
  explicit StateSum(const State& base) : terms_{&base} {}

  /// Adds weight · state. An empty field in `state` counts as zero.
  StateSum& add(double weight, const State& state) {
    if (weight == 0) return *this;
    if (terms_.count == impl::most_terms)
      throw InputError("A StateSum holds at most eight terms besides its base.");
    terms_.terms[terms_.count++] = {weight, &state};
    return *this;
  }

 private:
  friend struct impl::StateTerms<State>;
  impl::StateTerms<State> terms_;
};

/// Evaluates a sum of states in one launch. The target may be one of them.
template <StateVector State>
void assign(const State& target, const StateSum<State>& sum) {
  const auto& first = std::get<0>(target.fields());
  using LoopShape = impl::ShapeOf<std::remove_cvref_t<decltype(first.space())>>;
  const auto& grid = data_of(first.space().grid());
  impl::StateTerms<State>::of(sum).with_assignments(target, [&](const auto&... assignments) {
    impl::Inspector inspector(first.name(), grid.identity, false);
    (assignments.show_to(inspector), ...);
    impl::launch_pointwise<LoopShape>(grid, {"sum of states", {}, inspector.bytes()}, inspector,
                                      assignments...);
  });
}

}  // namespace meltemi
