#pragma once

#include <meltemi/core/broadcast/functions.hpp>

namespace meltemi {
namespace impl {

template <class Struct, class Number>
struct WithNumbers;
template <template <class> class Struct, class Old, class Number>
struct WithNumbers<Struct<Old>, Number> {
  using type = Struct<Number>;
};

template <class Function>
struct Packwise {
  Function function;

  template <class P, class... X>
  MELTEMI_INLINE auto operator()(const P& /*p*/, const X&... x) const {
    using Lanes = typename P::Lanes;
    const auto result = function(as_struct<Lanes>(x)...);
    using Result = std::remove_const_t<decltype(result)>;
    if constexpr (Number<Result> || Compound<Result>) {
      return result;
    } else {
      return same_bytes<Record<typename WithNumbers<Result, typename P::Real>::type, Lanes>>(result);
    }
  }

 private:
  template <class Lanes, class X>
  MELTEMI_INLINE static auto as_struct(const X& x) {
    if constexpr (is_record<X>) {
      return same_bytes<typename WithNumbers<typename X::Plain, Lanes>::type>(x);
    } else {
      return x;
    }
  }
};

}  // namespace impl

/// Calls a generic function of your own with the kernel's numbers: SIMD packs of levels on a CPU. Unlike an
/// expression it can have variables and loops. It must choose with where(), give its constants the grid's
/// precision, and tolerate rubbish. Structs that it takes or returns must be templates of their number type.
template <class Function, class... Args>
MELTEMI_INLINE auto packwise(const Function& function, const Args&... args) {
  return impl::operate(impl::Packwise<Function>{function}, args...);
}

/// In such a function, whether a condition holds for any number at hand. Use it only to skip work.
template <class Condition>
MELTEMI_INLINE bool anywhere(const Condition& condition) {
  return impl::any_of(condition);
}

}  // namespace meltemi
