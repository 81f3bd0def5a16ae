#pragma once

#include <algorithm>
#include <ranges>
#include <tuple>

#include <meltemi/core/fields/bundle.hpp>

namespace meltemi {

/// A struct of fields on one grid that lists them all, in order:
///   auto fields() const { return std::tie(density, velocity); }
/// The last entries may be bundles, or vectors or spans of fields, for a count that is chosen at run time.
/// Each bundle takes one more launch, and so does each field of a vector.
template <class State>
concept StateVector = requires(const State& state) { std::get<0>(state.fields()); };

namespace impl {

template <class State>
using EntriesOf = decltype(std::declval<const State&>().fields());

template <class State, std::size_t Index>
using EntryOf = std::remove_cvref_t<std::tuple_element_t<Index, EntriesOf<State>>>;

template <class State>
using EntryIndices = std::make_index_sequence<std::tuple_size_v<EntriesOf<State>>>;

template <class T>
inline constexpr bool is_single = Stores<T> && !is_bundle<T>;

/// Of the entries that are single fields.
template <class State, std::size_t... Index>
auto single_indices(std::index_sequence<Index...> /*indices*/) {
  constexpr std::size_t count = (std::size_t{is_single<EntryOf<State, Index>>} + ...);
  static_assert(((is_single<EntryOf<State, Index>> == (Index < count)) && ...),
                "In fields(), list bundles and vectors after all single fields.");
  return std::make_index_sequence<count>{};
}
template <class State>
using SingleIndices = decltype(single_indices<State>(EntryIndices<State>{}));

/// Calls function(part, pick) for each bundle that has members, and each field in a list. pick(other) gives
/// the same part of another state.
template <class Function, class State>
void for_each_later_part(const Function& function, const State& state) {
  const auto visit = [&]<std::size_t I>(std::integral_constant<std::size_t, I> /*index*/) {
    if constexpr (is_bundle<EntryOf<State, I>>) {
      const auto pick = [](const auto& other) -> const auto& { return std::get<I>(other.fields()); };
      if (!pick(state).empty()) function(pick(state), pick);
    } else if constexpr (I >= SingleIndices<State>::size()) {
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

/// As for_each_field(), with each bundle whole.
template <class Function, class State, class... Others>
void for_each_part(const Function& function, const State& state, const Others&... others) {
  [&]<std::size_t... Index>(std::index_sequence<Index...> /*indices*/) {
    [[maybe_unused]] const auto call = [&]<std::size_t I>(std::integral_constant<std::size_t, I> /*index*/) {
      function(std::get<I>(state.fields()), std::get<I>(others.fields())...);
    };
    (call(std::integral_constant<std::size_t, Index>{}), ...);
  }(SingleIndices<State>{});
  for_each_later_part(
      [&](const auto& part, [[maybe_unused]] const auto& pick) { function(part, pick(others)...); }, state);
}

template <class Entries>
inline constexpr bool copies_members = false;
template <class... Entry>
inline constexpr bool copies_members<std::tuple<Entry...>> =
    ((!std::is_reference_v<Entry> && !std::ranges::borrowed_range<Entry>) || ...);

/// Throws InputError unless fields() lists each of the state's fields once. Copies would share the others.
template <class State>
void refuse_unlisted_fields(const State& state) {
  std::vector<const Counted*> held = shared_during([&] { static_cast<void>(State(state)); });
  for_each_part(
      [&](const auto& part) {
        if (part.empty()) return;
        const auto listed = std::ranges::find(held, owned_by(part));
        if (listed == held.end())
          throw InputError("fields() lists '" + part.name() + "' twice, or it is no member of the state.");
        *listed = held.back();
        held.pop_back();
      },
      state);
  if (held.empty()) return;
  throw InputError("fields() leaves out a member of the state that holds '" + held.front()->subject() +
                   "'. List it there, or keep it outside the state.");
}

/// From now on the state reads as zero. That takes no launch for the fields that are then replaced whole.
template <class State>
void discard_values(const State& state) {
  for_each_part(
      [](const auto& part) {
        if (!part.empty()) access_of(part).record->contents->discard();
      },
      state);
}

}  // namespace impl

/// Calls function(field) for each field of a state, or function(a, b, ...) for those of several states. A
/// bundle counts as its members.
template <class Function, StateVector State, StateVector... Others>
void for_each_field(const Function& function, const State& state, const Others&... others) {
  impl::for_each_part(
      [&]<class Part>(const Part& part, const auto&... same) {
        if constexpr (impl::is_bundle<Part>) {
          for (int k = 0; k < part.size(); ++k) function(part[k], same[k]...);
        } else {
          function(part, same...);
        }
      },
      state, others...);
}

/// A new state of zeros on the same spaces; `suffix` is added to each field's name.
template <StateVector State>
State zeros_like(const State& state, const std::string& suffix = "") {
  static_assert(!impl::copies_members<impl::EntriesOf<State>>,
                "fields() must refer to the members, not copy them. Return std::tie(...).");
  impl::refuse_unlisted_fields(state);
  State zeros = state;
  // Only fields() is const here, not the members that it names.
  impl::for_each_part(
      [&]<class Part>(const Part& part) {
        if constexpr (impl::is_bundle<Part>) {
          const_cast<Part&>(part) = zeros_like(part, suffix);
        } else {
          const_cast<Part&>(part) = Part(part.space(), part.name() + suffix);
        }
      },
      zeros);
  return zeros;
}

}  // namespace meltemi
