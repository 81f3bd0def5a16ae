#pragma once

#include <meltemi/core/broadcast/expression.hpp>

namespace meltemi {

/// A value at each of the nodes that one thread holds in a fused element kernel. Operations on it are carried
/// out at once. As with an Expression, its parameters and members are the library's.
template <class ValueT, class ElementT, int Half>
struct Local {
  using Value = ValueT;
  using Element = ElementT;
  using Real = typename Element::Real;
  static constexpr int half = Half;
  static constexpr Position position = impl::position_of<Half>;
  static constexpr int known_basis = impl::basis_number<Value>;
  static constexpr unsigned traits = 0;

  MELTEMI_INLINE explicit Local(const Element& owner) : element(&owner) {
    // A rehearsal computes no values, but copies them.
    if constexpr (Element::rehearsing) nodes[0] = {};
  }

  const Element* element;
  bool weak = false;  ///< As trait::weak; only a rehearsal looks at it.
  Value nodes[Element::capacity];
};

namespace impl {

template <class T>
inline constexpr bool is_local = false;
template <class Value, class Element, int Half>
inline constexpr bool is_local<Local<Value, Element, Half>> = true;

/// What varies in space.
template <class T>
concept Operand = is_expression<T> || is_local<T> || Stores<T>;

template <class... T>
concept AnyOperand = (Operand<T> || ...);

template <class T>
struct OperandTraits {
  using Real = void;
  static constexpr Position position = Position::none;
  static constexpr int basis = basis_number<T>;
  static constexpr unsigned traits = 0;
};
template <class T>
  requires is_expression<T> || is_local<T>
struct OperandTraits<T> {
  using Real = typename T::Real;
  static constexpr Position position = T::position;
  static constexpr int basis = T::known_basis;
  static constexpr unsigned traits = T::traits;
};
template <Stores T>
struct OperandTraits<T> {
  using Real = typename T::Real;
  static constexpr Position position = T::Space::position;
  static constexpr int basis = basis_number<typename T::Value>;
  static constexpr unsigned traits = AccessOf<T>::traits;
};

/// Whether any of these operands has any of those traits.
template <unsigned Traits, class... T>
inline constexpr bool holds = (((OperandTraits<T>::traits & Traits) != 0) || ...);

template <class T>
MELTEMI_INLINE bool is_weak([[maybe_unused]] const T& x) {
  if constexpr (is_local<T>) {
    return x.weak;
  } else {
    return holds<trait::weak, T>;
  }
}

/// Whether two operands go together.
template <class A, class B>
struct Agreement {
  using X = OperandTraits<A>;
  using Y = OperandTraits<B>;
  static constexpr bool in_position =
      X::position == Y::position || X::position == Position::none || Y::position == Position::none;
  static constexpr bool in_precision = std::is_same_v<typename X::Real, typename Y::Real> ||
                                       std::is_void_v<typename X::Real> || std::is_void_v<typename Y::Real>;
  static constexpr bool in_basis = X::basis == Y::basis || X::basis == 0 || Y::basis == 0;
};

template <class T, class P>
MELTEMI_INLINE decltype(auto) value_at(const T& x, [[maybe_unused]] const P& p, [[maybe_unused]] int n) {
  if constexpr (is_local<T>) {
    return (x.nodes[n]);
  } else {
    return x.at(p);
  }
}

/// Applies an operation node by node to Locals and to expressions that have no horizontal operator.
template <int Half, class Element, class Op, class... Args>
MELTEMI_INLINE auto zip(const Element& element, const Op& op, const Args&... args) {
  using P = decltype(element.template point<Half>(0));
  Local<decltype(op(std::declval<P>(), value_at(args, std::declval<P>(), 0)...)), Element, Half> result(
      element);
  element.for_each_node([&](int n) {
    const P p = element.template point<Half>(n);
    result.nodes[n] = op(p, value_at(args, p, n)...);
  });
  using Value = typename decltype(result)::Value;
  if constexpr (Half == nowhere && follows_grid<Value> && holds<trait::displaced_vector, Args...>)
    element.note_vector_on_surface(has_vertical<Value>);
  return result;
}

struct Identity {
  static constexpr bool keeps_basis = true;
  template <class P, class Value>
  MELTEMI_INLINE Value operator()(const P& /*p*/, const Value& value) const {
    return value;
  }
};

template <Position P>
struct Pinned : Identity {
  static constexpr Position position = P;
};

template <int Half, class Element, class E>
MELTEMI_INLINE auto evaluate_over(const Element& element, const E& expression);

/// Leaves alone what zip can take as it is.
template <int Half, class Element, class T>
MELTEMI_INLINE decltype(auto) ready_to_zip([[maybe_unused]] const Element& element, const T& x) {
  if constexpr (is_local<T>) {
    return (x);
  } else if constexpr (T::spectral) {
    return evaluate_over<Half>(element, x);
  } else {
    return (x);
  }
}

template <int Half, int... Tap, class Element, class Op, class Tapped, class... Others>
MELTEMI_INLINE auto stencil_over(TapsAt<Tap...> /*taps*/, const Element& element, const Op& op,
                                 const Tapped& tapped, const Others&... others) {
  return zip<Half>(element, op, evaluate_over<Half + Tap>(element, tapped)...,
                   ready_to_zip<Half>(element, others)...);
}

/// An expression at all of a thread's nodes.
template <int Half, class Element, class E>
MELTEMI_INLINE auto evaluate_over(const Element& element, const E& expression) {
  using Op = typename E::Op;
  if constexpr (!E::spectral) {
    return zip<Half>(element, Identity{}, expression);
  } else {
    static_assert(!LazyOp<Op> && !ColumnOp<Op>,
                  "This cannot take a horizontal operator. Assign that to a field first.");
    return expression.args.unpack([&](const auto&... arg) {
      if constexpr (SpectralOp<Op>) {
        return expression.op(evaluate_over<Half>(element, arg)...);
      } else if constexpr (StencilOp<Op>) {
        return stencil_over<Half>(typename Op::Taps{}, element, expression.op, arg...);
      } else {
        return zip<Half>(element, expression.op, ready_to_zip<Half>(element, arg)...);
      }
    });
  }
}

template <class First, class... Others>
MELTEMI_INLINE const auto& first_local(const First& first, [[maybe_unused]] const Others&... others) {
  if constexpr (is_local<First>) {
    return first;
  } else {
    return first_local(others...);
  }
}

/// A Local as it is; anything else as an expression that the element has been told about.
template <class Element, class T>
MELTEMI_INLINE decltype(auto) noted([[maybe_unused]] const Element& element, const T& x) {
  if constexpr (is_local<T>) {
    return (x);
  } else {
    auto expression = as_expression<typename Element::Real>(x);
    element.note_read(expression);
    return expression;
  }
}

/// The Local that make() gives. GCC would copy one that is named inside a branch.
template <class Make>
MELTEMI_INLINE auto marked(bool weak, const Make& make) {
  auto result = make();
  result.weak = weak;
  return result;
}

template <int Half, class Element, class T>
MELTEMI_INLINE decltype(auto) as_local([[maybe_unused]] const Element& element, const T& x) {
  if constexpr (is_local<T>) {
    return (x);
  } else {
    return marked(is_weak(x), [&] { return evaluate_over<Half>(element, noted(element, x)); });
  }
}

/// The one door for all operations: at once if an argument is a Local, and otherwise lazily.
template <class Op, class... Args>
MELTEMI_INLINE auto operate(const Op& op, const Args&... args) {
  using Real = typename CommonReal<typename OperandTraits<Args>::Real...>::type;
  if constexpr ((is_local<Args> || ...)) {
    static_assert(!StencilOp<Op> && !LazyOp<Op> && !ColumnOp<Op>,
                  "A vertical operator takes fields, not locals. Write element[grad_z(field, ...)].");
    const auto& element = *first_local(args...).element;
    constexpr int own_half = std::remove_cvref_t<decltype(first_local(args...))>::half;
    constexpr Position position = OpPosition<Op, OperandTraits<Args>::position...>::value;
    constexpr int half = own_half == nowhere ? half_of<position> : own_half;
    constexpr bool makes_weak = (traits_of_result<Op>(0) & trait::weak) != 0;
    constexpr bool keeps_weak = (traits_of_result<Op>(trait::weak) & trait::weak) != 0;
    const bool any_weak = (is_weak(args) || ...);
    if constexpr (SpectralOp<Op>) {
      element.note_derivative(any_weak);
      return marked(makes_weak, [&] { return op(as_local<half>(element, args)...); });
    } else {
      return marked(makes_weak || (keeps_weak && any_weak), [&] {
        return zip<half>(element, op, ready_to_zip<half>(element, noted(element, args))...);
      });
    }
  } else {
    static_assert(!SpectralOp<Op> || !holds<trait::weak, Args...>, MELTEMI_NEEDS_DSS);
    return owning(make_expression(op, as_expression<Real>(args)...), args...);
  }
}

}  // namespace impl
}  // namespace meltemi
