#pragma once

#include <cstddef>
#include <tuple>
#include <utility>

#include <meltemi/layouts/portability.hpp>

namespace meltemi::impl {

template <std::size_t Index, class T>
struct TupleItem {
  T item;
};

template <class Indices, class... T>
struct TupleItems;

template <std::size_t... Index, class... T>
struct TupleItems<std::index_sequence<Index...>, T...> : TupleItem<Index, T>... {
  MELTEMI_INLINE explicit TupleItems(const T&... items) : TupleItem<Index, T>{items}... {}

  /// For structured bindings.
  template <std::size_t Wanted>
  [[nodiscard]] MELTEMI_INLINE auto get() const {
    return []<class Item>(const TupleItem<Wanted, Item>& wanted) { return wanted.item; }(*this);
  }

  /// Calls function(items...).
  template <class Function>
  MELTEMI_INLINE auto unpack(const Function& function) const {
    return function(TupleItem<Index, T>::item...);
  }
};

/// A tuple for kernels, where std::tuple is not available.
template <class... T>
using Tuple = TupleItems<std::index_sequence_for<T...>, T...>;

}  // namespace meltemi::impl

template <class Indices, class... T>
struct std::tuple_size<meltemi::impl::TupleItems<Indices, T...>>
    : std::integral_constant<std::size_t, sizeof...(T)> {};

template <std::size_t Index, class Indices, class... T>
struct std::tuple_element<Index, meltemi::impl::TupleItems<Indices, T...>>
    : std::tuple_element<Index, std::tuple<T...>> {};
