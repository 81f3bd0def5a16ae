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

  // Lanes outside the column repeat one inside it, so that they never change what anywhere() finds.
  template <class P, class... X>
  MELTEMI_INLINE auto operator()(const P& p, X... x) const {
    const LaneRange inside = lanes_in_column(p);
    if (inside.first >= inside.last) [[unlikely]]
      return decltype(call<P>(x...)){};
    if constexpr (is_pack<typename P::Lanes>) {
      if (inside.last - inside.first < width_of<typename P::Lanes>)
        (repeat_outside<typename P::Lanes>(x, inside), ...);
    }
    return call<P>(x...);
  }

 private:
  template <class Lanes, class X>
  static void repeat_outside(X& x, const LaneRange& inside) {
    const auto is_inside = first_lanes<Lanes>(inside.last) && !first_lanes<Lanes>(inside.first);
    MELTEMI_UNROLL
    for (int f = 0; f < size_of<X>; ++f) {
      auto& number = part(x, f);
      if constexpr (is_pack<std::remove_cvref_t<decltype(number)>>) {
        number = select(is_inside, number, Lanes(lane_of(number, inside.first)));
      } else if constexpr (std::is_same_v<X, MaskOf<Lanes>>) {
        number = (number && is_inside) || (!is_inside && lane_of(number, inside.first));
      }
    }
  }

  template <class P, class... X>
  MELTEMI_INLINE auto call(const X&... x) const {
    using Lanes = typename P::Lanes;
    const auto result = function(as_struct<Lanes>(x)...);
    using Result = std::remove_const_t<decltype(result)>;
    if constexpr (Number<Result> || Compound<Result>) {
      return result;
    } else {
      return same_bytes<Record<typename WithNumbers<Result, typename P::Real>::type, Lanes>>(result);
    }
  }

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
/// expression it can have variables and loops. It must choose with where(), and give its constants the grid's
/// precision. Structs that it takes or returns must be templates of their number type.
template <class Function, class... Args>
MELTEMI_INLINE auto packwise(const Function& function, const Args&... args) {
  return impl::operate(impl::Packwise<Function>{function}, args...);
}

/// In such a function, whether a condition holds for any number at hand. Use it to skip work, or to
/// end a loop whose further turns leave the finished numbers as they are.
template <class Condition>
MELTEMI_INLINE bool anywhere(const Condition& condition) {
  return impl::any_of(condition);
}

}  // namespace meltemi
