#pragma once

#include <meltemi/core/comm/halo_exchange.hpp>
#include <meltemi/core/kernels/state_sum.hpp>
#include <meltemi/operators/dss/summation.hpp>

// Direct stiffness summation (DSS) makes a field continuous: all copies of a node that elements share become
// their area-weighted mean. One thread gathers each point in a fixed order, so there are no atomics and the
// bits never vary. Vectors are averaged in local components. On a column grid there is nothing to average.
namespace meltemi {
namespace impl {

/// On several ranks, the nodes on the border are sent first, and averaged last. One kernel makes all three
/// passes, so a point gets the same bits in whichever it lies.
enum class Pass : std::uint8_t { send, interior, border };

template <class Real, class Launches>
void in_passes(const GridData<Real>& grid, const Launches& launch_all) {
  HaloExchange<Real>* const exchange = grid.exchange.get();
  if (exchange != nullptr) exchange->clear();
  for (const Pass pass : {Pass::send, Pass::interior, Pass::border}) {
    if (exchange != nullptr || pass == Pass::interior) launch_all(pass);
    if (exchange != nullptr && pass == Pass::send) exchange->start();
    if (exchange != nullptr && pass == Pass::interior) exchange->finish();
  }
}

/// An assignment of the same type that reads its own target.
template <class A>
A from_target(const A& in_place) {
  return in_place;
}
template <class Access, int Capacity>
auto from_target(Assignment<Access, Expression<WeightedSum<Access, Capacity>>> sum) {
  sum.source.op = {sum.target};
  return sum;
}

inline void refuse_part_of_vector(const FieldRecord& field) {
  if (!field.along_element_axis || !(field.identity->is_sphere || field.identity->terrain != 0)) return;
  throw InputError(
      "This component of '" + field.name +
      "' follows each element's own axes, so dss() cannot average it alone. Give it the whole vector.");
}

/// `in_place` says that each source is its own target, so that nodes inside elements can be left alone.
template <class First, class... Assignments>
void launch_summation(Pass pass, const First& first, std::string_view action, bool in_place,
                      const Assignments&... assignments) {
  using Space = typename First::Space;
  using Real = typename Space::Real;
  using LoopShape = ShapeOf<Space>;
  const auto& grid = data_of(first.space().grid());
  Inspector inspector(first.name(), grid.identity, false);
  (assignments.show_to(inspector), ...);
  (refuse_part_of_vector(*assignments.target.record), ...);
  if (pass == Pass::send) {
    (grid.exchange->add(assignments.target.strided, levels_of(assignments.target.use()),
                        assignments.target.use().components),
     ...);
    if (in_place) return;
  }
  auto groups = pass == Pass::send ? grid.groups.own_border : grid.groups.border;
  Label label{"dss at the border"};
  if (pass == Pass::interior) {
    groups = in_place ? grid.groups.shared_interior : grid.groups.interior;
    const double inner_nodes = nodes_per_element(*grid.mesh, grid.tables.nq - 2);
    const double visited = in_place ? 1 - inner_nodes / grid.tables.nodes : 1;
    label = {action, in_place ? first.name() : std::string_view(), visited * inspector.bytes()};
  }
  using Body = Summation<Real, LoopShape, Assignments...>;
  const int level_step = (inspector.written_levels() + Body::batch - 1) / Body::batch;
  for_each_tile<LanesFor<Real, LoopShape>>(
      grid.context, label,
      {level_step, std::max({1, assignments.members...}), static_cast<int>(groups.size())},
      Body{grid.tables, groups.data(), static_cast<int>(groups.size()), level_step,
           Tuple<Assignments...>(pass == Pass::border ? from_target(assignments) : assignments...)});
}

/// A view's numbers are averaged where they are.
template <class F>
auto in_place(const F& field) {
  return make_assignment(field, make_expression(for_storing(access_of(field))));
}

template <class First, class... Others>
void launch_in_place(Pass pass, const First& field, const Others&... others) {
  if constexpr (is_bundle<First> || (is_bundle<Others> || ...)) {
    const auto alone = [&](const auto& one) {
      if (!is_bundle<std::remove_cvref_t<decltype(one)>> || !one.empty())
        launch_summation(pass, one, "dss", true, in_place(one));
    };
    (alone(field), ..., alone(others));
  } else {
    launch_summation(pass, field, "dss", true, in_place(field), in_place(others)...);
  }
}

}  // namespace impl

/// Makes fields of one grid continuous, in place and in one launch. If any has levels, name such a one first.
/// With bundles among them, each argument takes a launch. All travel in one message. Every rank must call it.
template <impl::Stores First, impl::Stores... Others>
void dss([[maybe_unused]] const First& field, [[maybe_unused]] const Others&... others) {
  if constexpr (impl::is_bundle<First>) {
    if (field.empty()) {
      if constexpr (sizeof...(Others) > 0) dss(others...);
      return;
    }
  }
  if constexpr (First::Space::has_nodes) {
    impl::in_passes(data_of(field.space().grid()),
                    [&](impl::Pass pass) { impl::launch_in_place(pass, field, others...); });
  }
}

/// The same for all fields of a state.
template <StateVector State>
void dss(const State& state) {
  [[maybe_unused]] const auto& first = std::get<0>(state.fields());
  if constexpr (std::remove_cvref_t<decltype(first)>::Space::has_nodes) {
    impl::in_passes(data_of(first.space().grid()), [&](impl::Pass pass) {
      [&]<std::size_t... Index>(std::index_sequence<Index...> /*indices*/) {
        if constexpr (sizeof...(Index) > 0) impl::launch_in_place(pass, std::get<Index>(state.fields())...);
      }(impl::SingleIndices<State>{});
      impl::for_each_later_part(
          [&](const auto& field, const auto& /*pick*/) { impl::launch_in_place(pass, field); }, state);
    });
  }
}

/// assign(target, sum) and then dss(target), in one launch and one pass over memory.
template <StateVector State>
void assign_with_dss(const State& target, const StateSum<State>& sum) {
  const auto& first = std::get<0>(target.fields());
  if constexpr (std::remove_cvref_t<decltype(first)>::Space::has_nodes) {
    impl::in_passes(data_of(first.space().grid()), [&](impl::Pass pass) {
      impl::StateTerms<State>::of(sum).with_assignments(target, [&](const auto&... assignments) {
        impl::launch_summation(pass, first, "sum and dss", false, assignments...);
      });
    });
  } else {
    assign(target, sum);
  }
}

}  // namespace meltemi
