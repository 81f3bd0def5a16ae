#pragma once

#include <meltemi/core/broadcast/local.hpp>
#include <meltemi/layouts/simd/math.hpp>

// Pointwise operators and functions. Each takes fields, expressions, locals and constants in any mix.
namespace meltemi {

// Defines impl::Name, an operation that ignores its point.
#define MELTEMI_OPERATION(Name, result)                                   \
  namespace impl {                                                        \
  struct Name {                                                           \
    static constexpr bool keeps_basis = true;                             \
    template <class P, class... X>                                        \
    MELTEMI_INLINE auto operator()(const P& /*p*/, const X&... x) const { \
      return result;                                                      \
    }                                                                     \
  };                                                                      \
  }

#define MELTEMI_BINARY_OPERATOR(symbol, Name, is_linear)                          \
  MELTEMI_OPERATION(Name, (x symbol...))                                          \
  template <class A, class B>                                                     \
    requires impl::AnyOperand<A, B>                                               \
  MELTEMI_INLINE auto operator symbol(const A& a, const B& b) {                   \
    using Operands = impl::Agreement<A, B>;                                       \
    MELTEMI_REQUIRE_AGREEMENT(Operands);                                          \
    [[maybe_unused]] constexpr bool left = impl::holds<impl::trait::unknown, A>;  \
    [[maybe_unused]] constexpr bool right = impl::holds<impl::trait::unknown, B>; \
    if constexpr (!Operands::in_basis) { /* Ends the errors at the advice. */     \
      return impl::operate(impl::Identity{}, a);                                  \
    } else if constexpr (is_linear) {                                             \
      return impl::operate(impl::Name{}, a, b);                                   \
    } else {                                                                      \
      static_assert(impl::never<A>, MELTEMI_NOT_LINEAR);                          \
      return impl::operate(impl::Plus{}, a, b);                                   \
    }                                                                             \
  }

#define MELTEMI_UNARY_OPERATOR(symbol, Name)        \
  MELTEMI_OPERATION(Name, (symbol x, ...))          \
  template <impl::Operand A>                        \
  MELTEMI_INLINE auto operator symbol(const A& a) { \
    return impl::operate(impl::Name{}, a);          \
  }

// Functions also take plain numbers and packs, so that one formula serves fields and single values.
#define MELTEMI_FUNCTION(name) MELTEMI_FUNCTION_BY(name, name)
#define MELTEMI_FUNCTION_BY(name, formula)                                                         \
  MELTEMI_OPERATION(name##_of, math::formula(x...))                                                \
  template <class... A>                                                                            \
    requires(impl::AnyOperand<A...> || ((std::is_floating_point_v<A> || impl::is_pack<A>) && ...)) \
  MELTEMI_INLINE auto name(const A&... a) {                                                        \
    if constexpr (impl::holds<impl::trait::unknown, A...>) {                                       \
      static_assert(impl::never<A...>, MELTEMI_NOT_LINEAR);                                        \
      return (a + ...);                                                                            \
    } else if constexpr (impl::AnyOperand<A...>) {                                                 \
      return impl::operate(impl::name##_of{}, a...);                                               \
    } else {                                                                                       \
      using Common = std::common_type_t<A...>;                                                     \
      return impl::math::formula(Common(a)...);                                                    \
    }                                                                                              \
  }

/// Arithmetic, comparisons and logic, at each point. Both sides of && and || are computed.
MELTEMI_BINARY_OPERATOR(+, Plus, true)
MELTEMI_BINARY_OPERATOR(-, Minus, true)
MELTEMI_BINARY_OPERATOR(*, Times, !(left && right))
MELTEMI_BINARY_OPERATOR(/, Over, !right)
MELTEMI_BINARY_OPERATOR(<, Less, !(left || right))
MELTEMI_BINARY_OPERATOR(<=, LessOrEqual, !(left || right))
MELTEMI_BINARY_OPERATOR(>, Greater, !(left || right))
MELTEMI_BINARY_OPERATOR(>=, GreaterOrEqual, !(left || right))
MELTEMI_BINARY_OPERATOR(==, Equal, !(left || right))
MELTEMI_BINARY_OPERATOR(!=, Unequal, !(left || right))
MELTEMI_BINARY_OPERATOR(&&, And, !(left || right))
MELTEMI_BINARY_OPERATOR(||, Or, !(left || right))
MELTEMI_UNARY_OPERATOR(-, Negate)
MELTEMI_UNARY_OPERATOR(!, Not)

/// The functions of <cmath> with these names, at each point: exp, expm1, log, log1p, cbrt, sin, cos, tan,
/// asin, acos, atan, sinh, cosh, tanh, erf, erfc, pow, atan2, sqrt, abs and copysign.
MELTEMI_UNARY_FUNCTIONS(MELTEMI_FUNCTION)
MELTEMI_BINARY_FUNCTIONS(MELTEMI_FUNCTION)
MELTEMI_FUNCTION(sqrt)
MELTEMI_FUNCTION(abs)
MELTEMI_FUNCTION(copysign)
/// The lesser of two numbers; NaN if either is.
MELTEMI_FUNCTION_BY(min, min_or_nan)
/// The greater of two numbers; NaN if either is.
MELTEMI_FUNCTION_BY(max, max_or_nan)
/// 1 / x, faster on a GPU; there 0 and infinity may give NaN.
MELTEMI_FUNCTION(reciprocal)

MELTEMI_OPERATION(Where, choose(x...))

#undef MELTEMI_FUNCTION
#undef MELTEMI_FUNCTION_BY
#undef MELTEMI_UNARY_OPERATOR
#undef MELTEMI_BINARY_OPERATOR
#undef MELTEMI_OPERATION

/// `yes` where the condition holds, and `no` elsewhere. Both are computed, and the one not chosen may be NaN.
template <class Condition, class Yes, class No>
MELTEMI_INLINE auto where(const Condition& condition, const Yes& yes, const No& no) {
  if constexpr (impl::AnyOperand<Condition, Yes, No>) {
    static_assert(impl::Operand<Condition>, "For a condition that is the same everywhere, use `if`.");
    return impl::operate(impl::Where{}, condition, yes, no);
  } else if constexpr (std::is_class_v<Condition>) {
    return impl::choose(condition, yes, no);
  } else {
    return condition ? yes : no;
  }
}

namespace impl {

template <int Exponent>
struct Power {
  template <class P, class X>
  MELTEMI_INLINE X operator()([[maybe_unused]] const P& p, const X& x) const {
    if constexpr (Exponent == 1) {
      return x;
    } else {
      const X root = Power<Exponent / 2>{}(p, x);
      return Exponent % 2 == 0 ? root * root : root * root * x;
    }
  }
};

struct LaneRange {
  int first;
  int last;  ///< One past it.
};

/// The other lanes hold rubbish, which a user's function must never see.
template <class P>
MELTEMI_INLINE LaneRange lanes_in_column([[maybe_unused]] const P& p) {
  constexpr int width = width_of<typename P::Lanes>;
  if constexpr (P::position == Position::none) {
    return {0, width};
  } else {
    return {P::level_offset < 0 ? math::max(0, -p.level()) : 0, math::min(width, p.levels() - p.level())};
  }
}

template <class Function>
struct LaneByLane {
  Function function;

  template <class P, class... X>
  MELTEMI_INLINE auto operator()([[maybe_unused]] const P& p, const X&... x) const {
    using Lanes = typename P::Lanes;
    using Real = typename P::Real;
    using Result = decltype(function(value_in_lane<Real>(x, 0)...));
    using Number = std::conditional_t<std::is_same_v<Result, bool>, bool, Real>;
    InKernel<Result, Lanes> result{};
    const auto [first, last] = lanes_in_column(p);
    for (int lane = first; lane < last; ++lane) {
      const auto value = by_component(function(value_in_lane<Real>(x, lane)...));
      MELTEMI_UNROLL
      for (int f = 0; f < size_of<decltype(result)>; ++f)
        set_lane(part(result, f), lane, static_cast<Number>(part(value, f)));
    }
    return result;
  }
};

template <int First, class ValueT>
struct Components {
  using Value = ValueT;
  template <class P, class X>
  MELTEMI_INLINE auto operator()(const P& /*p*/, const X& x) const {
    using Number = std::remove_cvref_t<decltype(part(x, 0))>;
    InKernel<Value, Number> result;
    static_assert(First >= 0 && First + size_of<decltype(result)> <= size_of<X>,
                  "There is no such component.");
    MELTEMI_UNROLL
    for (int f = 0; f < size_of<decltype(result)>; ++f) part(result, f) = part(x, First + f);
    return result;
  }
};

template <class Access>
struct ZeroIfEmpty : Access {
  template <class P>
  MELTEMI_INLINE auto operator()(const P& p) const {
    decltype(Access::operator()(p)) value{};
    if (this->record != nullptr) value = Access::operator()(p);
    return value;
  }
  template <class Visitor>
  void visit_fields(Visitor& visitor, bool elsewhere) const {
    if (this->record != nullptr) Access::visit_fields(visitor, elsewhere);
  }
};

template <class Struct, class Member>
Member member_type(Member Struct::* which);

/// An operation that brings its one argument from another level, as at_bottom() does.
template <class X>
concept FromOtherLevel = X::Op::displaces;

/// Components are picked where they are stored, before a vector is moved. Numbers in `Value` may be floats in
/// a kernel of either precision.
template <int First, class Value, class X>
MELTEMI_INLINE auto pick(const X& x) {
  if constexpr (Stores<X> && holds<trait::view, X>) {
    using Part = Stored<InKernel<Value, typename X::Real>, typename X::Real>;
    static_assert(First >= 0 && First + components_of<Part> <= components_of<typename X::Value>,
                  "There is no such component.");
    return owning(make_expression(access_of(x).template part<Part>(First)), x);
  } else if constexpr (FromOtherLevel<X>) {
    return owning(x.args.unpack([](const auto& inner) { return X::Op::of(pick<First, Value>(inner)); }), x);
  } else {
    return operate(Components<First, Value>{}, x);
  }
}

}  // namespace impl

/// x to a positive whole power, by multiplication.
template <int Exponent, class X>
  requires(Exponent > 0)
MELTEMI_INLINE auto power(const X& x) {
  if constexpr (Exponent > 1 && impl::holds<impl::trait::unknown, X>) {
    static_assert(impl::never<X>, MELTEMI_NOT_LINEAR);
    return x;
  } else if constexpr (impl::Operand<X>) {
    return impl::operate(impl::Power<Exponent>{}, x);
  } else {
    return impl::Power<Exponent>{}(0, x);
  }
}

/// Calls a function of your own at each point, with plain numbers, vectors and structs. It may return any of
/// these, or a bool. A CPU calls it level by level; packwise() is faster.
template <class Function, class... Args>
MELTEMI_INLINE auto pointwise(const Function& function, const Args&... args) {
  if constexpr (impl::holds<impl::trait::unknown, Args...>) {
    static_assert(impl::never<Function>, MELTEMI_NOT_LINEAR);
    return (args + ...);
  } else {
    return impl::operate(impl::LaneByLane<Function>{function}, args...);
  }
}

/// The field, or zero if it is empty. One kernel then serves runs with and without that field.
template <impl::Stores F>
MELTEMI_INLINE auto or_zero(const F& field) {
  const auto& access = impl::for_storing(access_of(field));
  return impl::owning(impl::make_expression(impl::ZeroIfEmpty<std::remove_cvref_t<decltype(access)>>{access}),
                      field);
}

/// One stored number of a vector or struct, counted from 0.
template <int Index, impl::Operand X>
MELTEMI_INLINE auto component(const X& x) {
  return impl::pick<Index, float>(x);
}

/// One member of a struct, as in member<&Air::temperature>(air).
template <auto Which, impl::Operand X>
MELTEMI_INLINE auto member(const X& x) {
  constexpr int first = impl::first_component(Which);
  return impl::pick<first, decltype(impl::member_type(Which))>(x);
}

/// Evaluates on centres what could be evaluated anywhere, such as height().
template <class X>
MELTEMI_INLINE auto at_centers(const X& x) {
  return impl::operate(impl::Pinned<Position::center>{}, x);
}

/// Evaluates on faces what could be evaluated anywhere.
template <class X>
MELTEMI_INLINE auto at_faces(const X& x) {
  return impl::operate(impl::Pinned<Position::face>{}, x);
}

}  // namespace meltemi
