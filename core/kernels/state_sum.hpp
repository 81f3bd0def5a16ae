#pragma once

#include <array>

#include <meltemi/core/fields/state.hpp>
#include <meltemi/core/kernels/assign.hpp>

namespace meltemi {

template <StateVector State>
class StateSum;

namespace impl {

inline constexpr int most_terms = 8;

/// base + Σ weight · term, for up to `Capacity` terms.
template <class Access, int Capacity>
struct WeightedSum {
  using Real = typename Access::Real;
  static constexpr Position position = Access::position;
  static constexpr bool has_nodes = Access::has_nodes;
  static constexpr unsigned traits = Access::traits;
  Access base;
  Access terms[Capacity]{base};
  Real weights[Capacity]{};
  std::ptrdiff_t shifts[Capacity]{};  ///< From the first term, so that a kernel finds each point only once.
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
    // A GPU fills the spare terms with the first term at weight zero: without branches, all loads overlap.
    MELTEMI_UNROLL_ON_GPU
    for (int k = 0; k < (on_gpu ? Capacity : count); ++k)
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

  /// Calls use(assignments...) for the single fields of `target`, and then for each later part.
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

  template <int Capacity, class Use>
  void with_room(const State& target, const Use& use) const {
    [&]<std::size_t... Index>(std::index_sequence<Index...> /*indices*/) {
      if constexpr (sizeof...(Index) > 0) use(assignment<Capacity>(target, Single<Index>{})...);
    }(SingleIndices<State>{});
    for_each_later_part(
        [&](const auto& /*field*/, const auto& pick) { use(assignment<Capacity>(target, pick)); }, target);
  }

  template <int Capacity, class Pick>
  [[nodiscard]] auto assignment(const State& target, const Pick& pick) const {
    const auto base = access_of(pick(*base_state));
    WeightedSum<std::remove_const_t<decltype(base)>, Capacity> sum{base};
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
  impl::StateTerms<State>::of(sum).with_assignments(target, [&](const auto&... assignments) {
    const auto grid = impl::kernel_grid(first.space());
    impl::Inspector inspector(first.name(), grid.data.identity, false);
    (assignments.show_to(inspector), ...);
    impl::launch_pointwise(grid, {"sum of states", {}, inspector.bytes()}, inspector, assignments...);
  });
}

}  // namespace meltemi
