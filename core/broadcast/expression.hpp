#pragma once

#include <meltemi/core/broadcast/tuple.hpp>
#include <meltemi/core/fields/bundle.hpp>

// An operation (Op) is a function of a Point and of its arguments' values there. It may also declare:
//   Taps          the half levels at which it reads its first argument, one parameter each;
//   spectral      that it takes and returns whole elements (Locals);
//   lazy          that it takes its arguments unevaluated, to read them at other points;
//   whole_column  that it takes a Column and its unevaluated arguments, and gives an expression;
//   basis         of its result, or keeps_basis for that of its arguments, to find mistakes early;
//   traits        that it adds to those of its arguments, and those that it settles;
//   Real, position, has_nodes, warped and visit_fields(), if it is a source of values.
namespace meltemi {
namespace impl {

template <int... Half>
struct TapsAt {
  static constexpr bool changes_position = ((Half % 2 != 0) || ...);
};

template <class Op>
concept StencilOp = requires { typename Op::Taps; };
template <class Op>
concept SpectralOp = Op::spectral;
template <class Op>
concept LazyOp = Op::lazy;
template <class Op>
concept NodalOp = Op::has_nodes;
template <class Op>
concept WarpedOp = Op::warped;
template <class Op>
concept ColumnOp = Op::whole_column;

/// A basis as a number; 0 for what is no vector, or is not known to be one before it is evaluated.
template <class T>
inline constexpr int basis_number = 0;
template <class T>
  requires requires { T::basis; }
inline constexpr int basis_number<T> = 1 + static_cast<int>(T::basis);

template <class Op, int... OfArgs>
constexpr int basis_of_result() {
  if constexpr (requires { typename Op::Value; }) {
    return basis_number<typename Op::Value>;
  } else if constexpr (requires { Op::keeps_basis; }) {
    int first = 0;
    ((first = first == 0 ? OfArgs : first), ...);
    return first;
  } else {
    return basis_number<Op>;
  }
}

template <class Op>
struct OpReal {
  using type = void;
};
template <class Op>
  requires requires { typename Op::Real; }
struct OpReal<Op> {
  using type = typename Op::Real;
};

/// The one precision among these; void stands for one that does not matter.
template <class... Reals>
struct CommonReal {
  static constexpr bool any_float = (std::is_same_v<Reals, float> || ...);
  static constexpr bool any_double = (std::is_same_v<Reals, double> || ...);
  static_assert(!(any_float && any_double), MELTEMI_MIXED_PRECISION);
  using type = std::conditional_t<any_float, float, std::conditional_t<any_double, double, void>>;
};

template <Position... P>
struct CommonPosition {
  static constexpr bool any_face = ((P == Position::face) || ...);
  static constexpr bool any_center = ((P == Position::center) || ...);
  static_assert(!(any_face && any_center), MELTEMI_CENTER_WITH_FACE);
  static constexpr Position value =
      any_face ? Position::face : (any_center ? Position::center : Position::none);
};

template <class Op>
inline constexpr Position own_position = Position::none;
template <class Op>
  requires requires { Op::position; }
inline constexpr Position own_position<Op> = Op::position;

template <class Op, Position... P>
struct OpPosition : CommonPosition<own_position<Op>, P...> {};

template <class Op, Position... P>
  requires LazyOp<Op> || ColumnOp<Op>
struct OpPosition<Op, P...> : CommonPosition<own_position<Op>> {};

template <StencilOp Op, Position Tapped, Position... Others>
struct OpPosition<Op, Tapped, Others...>
    : CommonPosition<(Tapped == Position::none || !Op::Taps::changes_position)
                         ? Tapped
                         : (Tapped == Position::face ? Position::center : Position::face),
                     Others...> {};

template <class Op>
MELTEMI_INLINE constexpr unsigned traits_of_result(unsigned of_args) {
  if constexpr (StencilOp<Op> || SpectralOp<Op>) of_args |= trait::curvature;
  if constexpr (requires { Op::traits; }) of_args |= Op::traits;
  if constexpr (requires { Op::settles; }) of_args &= ~Op::settles;
  return of_args;
}

template <int... Half, class Op, class P, class Tapped, class... Others>
MELTEMI_INLINE auto stencil_at(TapsAt<Half...> /*taps*/, const Op& op, const P& p, const Tapped& tapped,
                               const Others&... others) {
  return op(p, tapped.at(p.template shifted<Half>())..., others.at(p)...);
}

}  // namespace impl

/// A computation that has not been carried out. Programs only pass it on: its parameters and members are the
/// library's. It stands outside impl so that they find its operators.
template <class OpT, class... Args>
struct Expression {
  using Tree = Expression;
  using Op = OpT;
  using Real = typename impl::CommonReal<typename impl::OpReal<Op>::type, typename Args::Real...>::type;
  static constexpr Position position = impl::OpPosition<Op, Args::position...>::value;
  static constexpr bool has_nodes = impl::NodalOp<Op> || (Args::has_nodes || ...);
  static constexpr bool warped = impl::WarpedOp<Op> || (Args::warped || ...);
  static constexpr int known_basis = impl::basis_of_result<Op, Args::known_basis...>();
  static constexpr unsigned traits = impl::traits_of_result<Op>((0U | ... | Args::traits));
  static constexpr bool whole_column = impl::ColumnOp<Op> || (Args::whole_column || ...);
  /// How many times a horizontal operator is evaluated, counting a stencil as two.
  static constexpr int spectral_count =
      (impl::StencilOp<Op> ? 2 : 1) * (int{impl::SpectralOp<Op>} + ... + Args::spectral_count);
  static constexpr bool spectral = spectral_count > 0;
  static constexpr bool reads_other_levels =
      impl::StencilOp<Op> || impl::LazyOp<Op> || (Args::reads_other_levels || ...);

  Op op;
  impl::Tuple<Args...> args;

  template <class P>
  [[nodiscard]] MELTEMI_INLINE auto at(const P& p) const {
    if constexpr (whole_column) {
      static_assert(impl::never<P>, "A scan or a solve needs whole columns. Assign it to a field first.");
    } else if constexpr (spectral) {
      static_assert(impl::never<P>,
                    "A horizontal operator needs whole elements. Assign it to a field first.");
    } else if constexpr (sizeof...(Args) == 0) {
      return op(p);
    } else if constexpr (impl::LazyOp<Op>) {
      return args.unpack([&](const Args&... arg) { return op(p, arg...); });
    } else if constexpr (impl::StencilOp<Op>) {
      return args.unpack(
          [&](const Args&... arg) { return impl::stencil_at(typename Op::Taps{}, op, p, arg...); });
    } else {
      return args.unpack([&](const Args&... arg) { return op(p, arg.at(p)...); });
    }
  }

  template <class Visitor>
  void visit_fields([[maybe_unused]] Visitor& visitor, [[maybe_unused]] bool elsewhere = false) const {
    if constexpr (requires { op.visit_fields(visitor, elsewhere); }) op.visit_fields(visitor, elsewhere);
    visit_args(visitor, elsewhere, std::index_sequence_for<Args...>{});
  }

 private:
  template <class Visitor, std::size_t... Index>
  void visit_args([[maybe_unused]] Visitor& visitor, [[maybe_unused]] bool elsewhere,
                  std::index_sequence<Index...> /*indices*/) const {
    (static_cast<const impl::TupleItem<Index, Args>&>(args).item.visit_fields(
         visitor, elsewhere || impl::LazyOp<Op> || (impl::StencilOp<Op> && Index == 0)),
     ...);
  }
};

namespace impl {

/// An expression as a program holds it: its fields live as long as it does. Only the root has an owner.
template <class Tree>
struct Owning : Tree {
  Owner owner;

  MELTEMI_INLINE friend const Counted* owned_by(const Owning& expression) { return expression.owner.get(); }
};

template <class T>
concept Owns = requires(const T& x) { owned_by(x); };

/// The expression, as an owner of all that the sources own.
template <class Tree, class... Sources>
MELTEMI_INLINE auto owning(const Tree& tree, [[maybe_unused]] const Sources&... sources) {
  if constexpr ((Owns<Sources> || ...)) {
    const auto owned = []<class Source>([[maybe_unused]] const Source& source) -> const Counted* {
      if constexpr (Owns<Source>) {
        return owned_by(source);
      } else {
        return nullptr;
      }
    };
    return Owning<Tree>{tree, Owner(owned(sources)...)};
  } else {
    return tree;
  }
}

template <class T>
inline constexpr bool is_expression = false;
template <class Tree>
inline constexpr bool is_expression<Owning<Tree>> = true;
template <class Op, class... Args>
inline constexpr bool is_expression<Expression<Op, Args...>> = true;

template <class Op, class... Args>
MELTEMI_INLINE Expression<Op, Args...> make_expression(const Op& op, const Args&... args) {
  return {op, Tuple<Args...>(args...)};
}

template <class ValueT>
struct Constant {
  using Value = ValueT;
  Value value;
  template <class P>
  MELTEMI_INLINE auto operator()(const P& /*p*/) const {
    return broadcast<typename P::Lanes>(value);
  }
};

/// A constant whose kernel's precision is not known yet. Converting it there would put FP64 into a
/// Float32 kernel.
template <class Single, class Double>
struct ConstantOfEitherPrecision {
  using Value = Single;
  Constant<Single> in_single;
  Constant<Double> in_double;
  template <class P>
  MELTEMI_INLINE auto operator()(const P& p) const {
    if constexpr (std::is_same_v<typename P::Real, float>) {
      return in_single(p);
    } else {
      return in_double(p);
    }
  }
};

template <class Real, class T>
MELTEMI_INLINE auto constant_in(const T& x) {
  const auto held = broadcast<Real>(x);
  return Constant<std::remove_const_t<decltype(held)>>{held};
}

/// Stands for the datum of a boundary condition that needs none.
struct Nothing {
  template <class P>
  MELTEMI_INLINE Nothing operator()(const P& /*p*/) const {
    return {};
  }
};

/// A field, a constant or an expression as an expression that owns nothing. A constant takes the precision
/// Real, if not void.
template <class Real, class T>
MELTEMI_INLINE decltype(auto) as_expression(const T& x) {
  if constexpr (is_expression<T>) {
    return static_cast<const typename T::Tree&>(x);
  } else if constexpr (Stores<T>) {
    return make_expression(access_of(x));
  } else if constexpr (std::is_same_v<T, Nothing>) {
    return make_expression(x);
  } else if constexpr (!std::is_arithmetic_v<T> && !Storable<T>) {
    static_assert(never<T>,
                  "An operand must be a field, an expression, a number, a vector or a plain struct.");
  } else if constexpr (std::is_void_v<Real>) {
    const auto in_single = constant_in<float>(x);
    const auto in_double = constant_in<double>(x);
    return make_expression(ConstantOfEitherPrecision<decltype(in_single.value), decltype(in_double.value)>{
        in_single, in_double});
  } else {
    return make_expression(constant_in<Real>(x));
  }
}

template <class Real, class T>
using ExpressionOf = std::remove_cvref_t<decltype(as_expression<Real>(std::declval<const T&>()))>;

}  // namespace impl
}  // namespace meltemi
