#pragma once

#include <array>
#include <tuple>

#include <meltemi/core/broadcast/assign.hpp>

namespace meltemi {

/// A struct of fields on one grid that lists them all, in order:
///   auto fields() const { return std::tie(density, velocity); }
template <class State>
concept StateVector = requires(const State& state) { std::get<0>(state.fields()); };

/// Calls function(field) for each field of a state, or function(a, b, ...) for the matching fields of
/// several.
template <class Function, StateVector State, StateVector... Others>
void for_each_field(const Function& function, const State& state, const Others&... others) {
  [&]<std::size_t... Index>(std::index_sequence<Index...> /*indices*/) {
    const auto call = [&]<std::size_t I>(std::integral_constant<std::size_t, I> /*index*/) {
      function(std::get<I>(state.fields()), std::get<I>(others.fields())...);
    };
    (call(std::integral_constant<std::size_t, Index>{}), ...);
  }(std::make_index_sequence<std::tuple_size_v<decltype(state.fields())>>{});
}

/// A new state of zeros on the same spaces; `suffix` is added to each field's name.
template <StateVector State>
State zeros_like(const State& state, const std::string& suffix = "") {
  return std::apply(
      [&]<class... F>(const F&... field) { return State{F(field.space(), field.name() + suffix)...}; },
      state.fields());
}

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
    // A GPU fills the room with the first term at weight zero: without branches, all loads are in flight
    // together.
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

}  // namespace impl

/// A state plus up to eight weighted others, not yet computed. It refers to them, so they must outlive it.
template <StateVector State>
class StateSum {
 public:
  explicit StateSum(const State& base) : base_(&base) {}

  /// An empty field in `state` counts as zero.
  StateSum& add(double weight, const State& state) {
    if (weight == 0) return *this;
    if (count_ == impl::most_terms)
      throw InputError("A StateSum holds at most eight terms besides its base.");
    terms_[count_++] = {weight, &state};
    return *this;
  }

  /// The library's way in: calls use(assignments...), one for each field of `target`.
  template <class Use>
  void with_assignments(const State& target, const Use& use) const {
    constexpr auto indices = std::make_index_sequence<std::tuple_size_v<decltype(target.fields())>>{};
    if constexpr (impl::on_gpu) {
      if (count_ <= 1) return with_room<1>(target, use, indices);
      if (count_ <= 3) return with_room<3>(target, use, indices);
      if (count_ <= 6) return with_room<6>(target, use, indices);
    }
    with_room<impl::most_terms>(target, use, indices);
  }

 private:
  template <int Room, class Use, std::size_t... Index>
  void with_room(const State& target, const Use& use, std::index_sequence<Index...> /*indices*/) const {
    use(impl::make_assignment(std::get<Index>(target.fields()), field_sum<Room, Index>())...);
  }

  template <int Room, std::size_t Index>
  [[nodiscard]] auto field_sum() const {
    const auto base = access_of(std::get<Index>(base_->fields()));
    impl::WeightedSum<std::remove_const_t<decltype(base)>, Room> sum{base};
    for (int k = 0; k < count_; ++k) {
      const auto& field = std::get<Index>(terms_[k].second->fields());
      if (!field.empty()) sum.add_term(terms_[k].first, access_of(field));
    }
    return impl::make_expression(sum);
  }

  const State* base_;
  std::array<std::pair<double, const State*>, impl::most_terms> terms_{};
  int count_ = 0;
};

/// Evaluates a sum of states in one launch. The target may be one of them.
template <StateVector State>
void assign(const State& target, const StateSum<State>& sum) {
  const auto& first = std::get<0>(target.fields());
  using LoopShape = impl::ShapeOf<std::remove_cvref_t<decltype(first.space())>>;
  const auto& grid = data_of(first.space().grid());
  sum.with_assignments(target, [&](const auto&... assignments) {
    impl::Inspector inspector(first.name(), grid.identity, false);
    (assignments.show_to(inspector), ...);
    impl::launch_pointwise<LoopShape>(grid, {"sum of states", {}, inspector.bytes()}, inspector,
                                      assignments...);
  });
}

}  // namespace meltemi
