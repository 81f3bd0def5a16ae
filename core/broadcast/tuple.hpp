#pragma once

#include <cstddef>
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
