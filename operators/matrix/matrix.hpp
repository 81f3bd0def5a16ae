#pragma once

#include <meltemi/core/broadcast/functions.hpp>
#include <meltemi/operators/matrix/affine.hpp>
#include <meltemi/operators/matrix/band.hpp>

// A column matrix is a field or an expression whose values are Bands. Matrices add and subtract, and a number
// times one scales its rows.
namespace meltemi {
namespace impl {

template <class Of, int Index = 0>
struct Unknown {
  static constexpr Position position = Of::position(Index);
  static constexpr unsigned traits = trait::unknown;
  template <class At>
  MELTEMI_INLINE auto operator()(const At& /*p*/) const {
    using Lanes = typename At::Lanes;
    constexpr int number = At::level_offset * Of::count + Index;
    return Affine<Lanes, Of, number, number, false>{{Lanes(1)}, Lanes(0)};
  }
};

/// Zero if the point `Half` half levels above p is outside the column.
template <int Half, class P, class Value>
MELTEMI_INLINE auto unless_outside([[maybe_unused]] const P& p, const Value& value) {
  // From a centre, its own two faces always exist.
  if constexpr (Half == 0 || (P::position == Position::center && Half * Half == 1)) {
    return value;
  } else {
    const auto other = p.template shifted<Half>();
    return choose(Half < 0 ? other.near_bottom(0) : other.near_top(0), zero_like<typename P::Lanes>(value),
                  value);
  }
}

/// Calls function(half, k) for each entry k of a band, with its offset as a constant, and adds the results.
template <class Row, int K = 0, class Function>
MELTEMI_INLINE auto sum_over_band(const Function& function) {
  const auto term = function(std::integral_constant<int, Row::low + 2 * K>{}, K);
  if constexpr (K + 1 == Row::size) {
    return term;
  } else {
    return term + sum_over_band<Row, K + 1>(function);
  }
}

struct MatrixOf {
  static constexpr unsigned settles = trait::unknown;
  template <class P, class Held>
  MELTEMI_INLINE auto operator()(const P& p, const Held& value) const {
    using Linear = std::remove_cvref_t<decltype(part(value, 0))>;
    static_assert(is_affine<Linear> && size_of<Held> == 1,
                  "This needs one number for each level, linear in center_unknown() or face_unknown().");
    static_assert(Linear::Unknown::count == 1, "A matrix has one unknown. For several, use solve_coupled().");
    constexpr int shift = Linear::Unknown::half(0) - P::half;
    using Result = Band<2 * Linear::low + shift, 2 * Linear::high + shift, typename P::Lanes>;
    return sum_over_band<Result>([&]<int Half>(std::integral_constant<int, Half> /*half*/, int k) {
      return Band<Half, Half, typename P::Lanes>{unless_outside<Half>(p, part(value, 0).band[k])};
    });
  }
};

struct FromBands {
  template <class P, class First, class... Others>
  MELTEMI_INLINE auto operator()(const P& /*p*/, const First& first, const Others&... others) const {
    constexpr int reach = sizeof...(Others);
    return Band<-reach, reach, First>{first, others...};
  }
};

template <Position Rows>
struct Product {
  static constexpr bool lazy = true;
  static constexpr Position position = Rows;

  template <class P, class Matrix, class X>
  MELTEMI_INLINE auto operator()(const P& p, const Matrix& matrix, const X& x) const {
    using Row = decltype(matrix.at(p));
    static_assert(is_band<Row>,
                  "The first factor must be a matrix. Make one with matrix_of() or banded_matrix().");
    static_assert(X::position == Position::none || X::position == position_of<P::half + Row::low>,
                  MELTEMI_CENTER_WITH_FACE);
    const Row row = matrix.at(p);
    return sum_over_band<Row>([&]<int Half>(std::integral_constant<int, Half> /*half*/, int k) {
      using Value = decltype(x.at(p.template shifted<Half>()));
      const auto term = unless_outside<Half>(p, row.c[k] * x.at(p.template shifted<Half>()));
      if constexpr (is_band<Value>) {
        return same_bytes<Band<Value::low + Half, Value::high + Half, typename P::Lanes>>(term);
      } else {
        return term;
      }
    });
  }
};

}  // namespace impl

/// The unknown of a column equation, on centres. Any expression that is linear in it can be given to
/// matrix_of() or solve().
MELTEMI_INLINE auto center_unknown() {
  return impl::make_expression(impl::Unknown<impl::Unknowns<Position::center>>{});
}

/// The same on faces.
MELTEMI_INLINE auto face_unknown() {
  return impl::make_expression(impl::Unknown<impl::Unknowns<Position::face>>{});
}

/// Several unknowns for solve_coupled(), as in
///   const auto [h, w] = unknowns<Position::center, Position::face>();
template <Position... P>
  requires(sizeof...(P) > 0 && ((P != Position::none) && ...))
MELTEMI_INLINE auto unknowns() {
  return []<int... Index>(std::integer_sequence<int, Index...> /*indices*/) {
    return impl::Tuple<Expression<impl::Unknown<impl::Unknowns<P...>, Index>>...>(
        impl::make_expression(impl::Unknown<impl::Unknowns<P...>, Index>{})...);
  }(std::make_integer_sequence<int, sizeof...(P)>{});
}

/// The matrix of an expression that is linear in the unknown. What does not depend on the unknown, such as
/// the data of boundary conditions, is left out.
template <impl::Operand Linear>
MELTEMI_INLINE auto matrix_of(const Linear& linear) {
  static_assert(!impl::holds<impl::trait::end_of_unknown, Linear>, MELTEMI_END_OF_UNKNOWN);
  return impl::operate(impl::MatrixOf{}, linear);
}

/// A matrix from its bands, the lowest first: one for a diagonal matrix, three for a tridiagonal one, two for
/// one between centres and faces.
template <class... Bands>
MELTEMI_INLINE auto banded_matrix(const Bands&... bands) {
  return impl::operate(impl::FromBands{}, bands...);
}

/// Ones on the diagonal, on centres or faces alike.
MELTEMI_INLINE auto identity_matrix() { return banded_matrix(1); }

/// A matrix times numbers, vectors, or another matrix. Entries that reach outside the column are ignored.
template <impl::Operand Matrix, impl::Operand X>
MELTEMI_INLINE auto product(const Matrix& matrix, const X& x) {
  return impl::operate(impl::Product<impl::OperandTraits<Matrix>::position>{}, matrix, x);
}

}  // namespace meltemi
