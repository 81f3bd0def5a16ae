#pragma once

#include <meltemi/core/broadcast/geometric.hpp>
#include <meltemi/operators/vertical/boundaries.hpp>

// Second-order operators between centres and faces. Going to faces they need boundary conditions: one for
// both ends, or the bottom's and then the top's. Going to centres they need none.
namespace meltemi {
namespace impl {

template <Basis B, class P, class X>
MELTEMI_INLINE auto vertical_in(const P& p, const X& x) {
  if constexpr (is_vector<X>) {
    return vertical_part(in_basis<B>(p, x));
  } else {
    return vertical_part(in_basis<B>(p, W<X>{x}));
  }
}

// A rule says what it takes from each neighbour, how it combines the two, and which condition sets
// its result.

struct InterpolationRule {
  static constexpr bool keeps_basis = true;
  template <Position P>
  static constexpr Condition sets_result = P == Position::face ? Condition::value : Condition::none;

  template <class P, class X>
  MELTEMI_INLINE static X take(const P& /*p*/, const X& x) {
    return x;
  }
  template <class P, class Below, class Above>
  MELTEMI_INLINE static auto combine(const P& /*p*/, const Below& below, const Above& above) {
    return typename P::Lanes(0.5) * (below + above);
  }
};

struct GradientRule {
  static constexpr Basis basis = Basis::covariant;
  template <Position P>
  static constexpr Condition sets_result = Condition::gradient;

  template <class P, class X>
  MELTEMI_INLINE static X take(const P& /*p*/, const X& x) {
    static_assert(Number<X>, "A gradient needs a number. Take one component of a vector or struct.");
    return x;
  }
  template <class P, class Below, class Above>
  MELTEMI_INLINE static auto combine(const P& /*p*/, const Below& below, const Above& above) {
    return Covariant3<decltype(above - below)>{above - below};
  }
};

struct DivergenceRule {
  template <Position P>
  static constexpr Condition sets_result = Condition::divergence;

  // The Jacobian's horizontal factor is the same above and below, and cancels.
  template <class P, class X>
  MELTEMI_INLINE static auto take(const P& p, const X& x) {
    return p[HeightTerm::volume] * vertical_in<Basis::contravariant>(p, x)[0];
  }
  template <class P, class Below, class Above>
  MELTEMI_INLINE static auto combine(const P& p, const Below& below, const Above& above) {
    return p[HeightTerm::inverse_volume] * (above - below);
  }
};

struct CurlRule {
  static constexpr Basis basis = Basis::contravariant;
  template <Position P>
  static constexpr Condition sets_result = Condition::curl;

  template <class P, class X>
  MELTEMI_INLINE static auto take(const P& p, const X& x) {
    static_assert(is_vector<X>, "A curl needs a vector.");
    return horizontal_part(in_basis<Basis::covariant>(p, x));
  }
  template <class P, class Below, class Above>
  MELTEMI_INLINE static auto combine(const P& p, const Below& below, const Above& above) {
    const auto change = above - below;
    return inverse_jacobian_at(p) * Contravariant12<decltype(-change[0])>{-change[1], change[0]};
  }
};

/// A boundary datum in the basis of the value that it replaces.
template <class Model, class P, class X>
MELTEMI_INLINE auto in_basis_of([[maybe_unused]] const P& p, const X& x) {
  if constexpr (!is_vector<Model>) {
    return x;
  } else if constexpr (Model::axes == Axes::vertical) {
    return vertical_in<Model::basis>(p, x);
  } else if constexpr (Model::axes == Axes::horizontal) {
    return horizontal_part(in_basis<Model::basis>(p, x));
  } else {
    return in_basis<Model::basis>(p, x);
  }
}

template <class Rule, Condition Bottom, Condition Top, bool Extending>
struct TwoPointStencil : Rule {
  using Taps = TapsAt<-1, 1>;

  template <class P, class Below, class Above, class BottomDatum, class TopDatum>
  MELTEMI_INLINE auto operator()(const P& p, const Below& value_below, const Above& value_above,
                                 const BottomDatum& bottom, const TopDatum& top) const {
    const auto below = Rule::take(p.template shifted<-1>(), value_below);
    const auto above = Rule::take(p.template shifted<1>(), value_above);
    const auto result =
        Rule::combine(p, outer_neighbour<Bottom, -1>(p, p.near_bottom(), below, above, bottom),
                      outer_neighbour<Top, 1>(p, p.near_top(), above, below, top));
    return with_set_result<Top>(p, p.near_top(), with_set_result<Bottom>(p, p.near_bottom(), result, bottom),
                                top);
  }

 private:
  /// The neighbour on the side of a boundary, replaced where the point lies at that boundary.
  template <Condition Kind, int Side, class P, class Mask, class Outer, class Inner, class Datum>
  MELTEMI_INLINE static auto outer_neighbour([[maybe_unused]] const P& p,
                                             [[maybe_unused]] const Mask& at_boundary, const Outer& outer,
                                             [[maybe_unused]] const Inner& inner,
                                             [[maybe_unused]] const Datum& datum) {
    using Lanes = typename P::Lanes;
    constexpr bool to_faces = P::position == Position::face;
    if constexpr (Kind == Condition::none) {
      static_assert(!to_faces, MELTEMI_MISSING_BOUNDARY);
      return outer;
    } else if constexpr (Kind == Rule::template sets_result<P::position>) {
      return outer;
    } else if constexpr (Kind == Condition::extrapolate && !to_faces) {
      static_assert(Extending, "Say where the operand is, with at_faces().");
      return outer;
    } else if constexpr (Kind == Condition::value && !to_faces) {
      const auto face = p.template shifted<Side>();
      return choose(at_boundary, in_basis_of<Outer>(face, Rule::take(face, datum)), outer);
    } else if constexpr (Kind == Condition::value) {
      return choose(at_boundary, Lanes(2) * Rule::take(p, datum) - inner, outer);
    } else if constexpr (Kind == Condition::extrapolate) {
      return choose(at_boundary, inner, outer);
    } else if constexpr (Kind == Condition::gradient && to_faces && std::is_same_v<Rule, InterpolationRule>) {
      return choose(at_boundary, inner + Lanes(Side) * vertical_in<Basis::covariant>(p, datum)[0], outer);
    } else if constexpr (Kind == Condition::robin && to_faces && Number<Inner> &&
                         (std::is_same_v<Rule, InterpolationRule> || std::is_same_v<Rule, GradientRule>)) {
      const Lanes of_mean = Lanes(0.5) * datum[0];
      const Lanes of_difference = Lanes(Side) * datum[1] * p[HeightTerm::inverse_thickness];
      return choose(at_boundary, (datum[2] - (of_mean - of_difference) * inner) / (of_mean + of_difference),
                    outer);
    } else {
      static_assert(never<P>, "This operator does not take this boundary condition: see docs/operators.md.");
    }
  }

  template <Condition Kind, class P, class Mask, class Result, class Datum>
  MELTEMI_INLINE static auto with_set_result([[maybe_unused]] const P& p,
                                             [[maybe_unused]] const Mask& at_boundary, const Result& result,
                                             [[maybe_unused]] const Datum& datum) {
    if constexpr (Kind != Condition::none && Kind == Rule::template sets_result<P::position>) {
      return choose(at_boundary, in_basis_of<Result>(p, datum), result);
    } else {
      return result;
    }
  }
};

/// A boundary's datum, as the stencil of the nearest point evaluates it.
template <bool Top, bool ToCenters, Condition Kind, class Datum>
MELTEMI_INLINE auto datum_of(const Boundary<Kind, Datum>& end) {
  if constexpr (holds<trait::end_of_unknown, Datum>) {
    return owning(beside_end<Top>(end.datum), end.datum);
  } else if constexpr (ToCenters && Kind == Condition::value &&
                           OperandTraits<Datum>::position == Position::none &&
                           holds < trait::heights | trait::volume | trait::curvature |
                               trait::displaced_vector,
                       Datum >) {
    return neighbour<(Top ? 1 : -1)>(end.datum);  // it belongs on the face, with the geometry there
  } else {
    return end.datum;
  }
}

template <class Rule, class X, class Bottom, class Top>
MELTEMI_INLINE auto two_point(const X& x, const Ends<Bottom, Top>& ends) {
  constexpr bool to_centers = OperandTraits<X>::position == Position::face;
  if constexpr (OperandTraits<X>::position == Position::center && Bottom::kind == Condition::none) {
    static_assert(never<X>, MELTEMI_MISSING_BOUNDARY);
    return two_point<Rule>(x, ends_of(extrapolate()));  // Ends the errors at the advice.
  } else {
    const auto result =
        operate(TwoPointStencil<Rule, Bottom::kind, Top::kind, to_centers>{}, x,
                datum_of<false, to_centers>(ends.bottom), datum_of<true, to_centers>(ends.top));
    if constexpr (to_centers) {
      return extended(result, ends);
    } else {
      return result;
    }
  }
}

template <class X, class... Boundaries>
inline constexpr bool is_bounded =
    OperandTraits<X>::position != Position::center || sizeof...(Boundaries) > 0;

/// The third contravariant component of a velocity: levels per second.
struct LevelsPerSecond {
  template <class P, class Velocity>
  MELTEMI_INLINE auto operator()(const P& p, const Velocity& velocity) const {
    return vertical_in<Basis::contravariant>(p, velocity)[0];
  }
};

}  // namespace impl

/// The mean of the two centres beside each face. Takes extrapolate(), set_value(), set_gradient() or
/// set_robin().
template <impl::Operand X, class... Boundaries>
  requires impl::BoundaryConditions<Boundaries...>
MELTEMI_INLINE auto to_faces(const X& x, const Boundaries&... boundaries) {
  static_assert(sizeof...(Boundaries) > 0, MELTEMI_MISSING_BOUNDARY);
  static_assert(impl::OperandTraits<X>::position != Position::face,
                "Leave out to_faces(): this is on faces.");
  return impl::two_point<impl::InterpolationRule>(at_centers(x), impl::ends_of(boundaries...));
}

/// The mean of the two faces of each cell.
template <impl::Operand X, class... Boundaries>
  requires impl::BoundaryConditions<Boundaries...>
MELTEMI_INLINE auto to_centers(const X& x, const Boundaries&... boundaries) {
  static_assert(impl::OperandTraits<X>::position != Position::center,
                "Leave out to_centers(): this is on centres.");
  return impl::two_point<impl::InterpolationRule>(at_faces(x), impl::ends_of(boundaries...));
}

/// The value on each cell's lower face.
template <impl::Operand X>
MELTEMI_INLINE auto face_below(const X& x) {
  static_assert(impl::OperandTraits<X>::position != Position::center, "Give face_below() a value on faces.");
  return impl::neighbour<-1>(at_faces(x));
}

/// The value on each cell's upper face.
template <impl::Operand X>
MELTEMI_INLINE auto face_above(const X& x) {
  static_assert(impl::OperandTraits<X>::position != Position::center, "Give face_above() a value on faces.");
  return impl::neighbour<1>(at_faces(x));
}

/// As to_faces(), with each centre counted by its weight. The boundary faces need no weights.
template <impl::Operand Weight, impl::Operand X, class... Boundaries>
  requires impl::BoundaryConditions<Boundaries...>
MELTEMI_INLINE auto weighted_to_faces(const Weight& weight, const X& x, const Boundaries&... boundaries) {
  static_assert(sizeof...(Boundaries) > 0, MELTEMI_MISSING_BOUNDARY);
  return impl::operate(impl::OnBoundary{}, to_faces(x, boundaries...),
                       to_faces(weight * x, extrapolate()) / to_faces(weight, extrapolate()));
}

/// As to_centers(), with each face counted by its weight.
template <impl::Operand Weight, impl::Operand X>
MELTEMI_INLINE auto weighted_to_centers(const Weight& weight, const X& x) {
  return to_centers(weight * x) / to_centers(weight);
}

/// The vertical gradient of a number, as a Covariant3. Takes set_value(), set_gradient(), set_robin() or
/// extrapolate().
template <impl::Operand X, class... Boundaries>
  requires impl::BoundaryConditions<Boundaries...>
MELTEMI_INLINE auto grad_z(const X& x, const Boundaries&... boundaries) {
  static_assert(impl::is_bounded<X, Boundaries...>, MELTEMI_MISSING_BOUNDARY);
  return impl::two_point<impl::GradientRule>(x, impl::ends_of(boundaries...));
}

/// The vertical divergence of a vector, or of an upward flux given as a number. Takes set_value(),
/// set_divergence() or extrapolate().
template <impl::Operand V, class... Boundaries>
  requires impl::BoundaryConditions<Boundaries...>
MELTEMI_INLINE auto div_z(const V& v, const Boundaries&... boundaries) {
  static_assert(impl::is_bounded<V, Boundaries...>, MELTEMI_MISSING_BOUNDARY);
  return impl::two_point<impl::DivergenceRule>(v, impl::ends_of(boundaries...));
}

/// The part of a vector's curl that comes from vertical derivatives, as a Contravariant12. Takes set_value(),
/// set_curl() or extrapolate().
template <impl::Operand V, class... Boundaries>
  requires impl::BoundaryConditions<Boundaries...>
MELTEMI_INLINE auto curl_z(const V& v, const Boundaries&... boundaries) {
  static_assert(impl::is_bounded<V, Boundaries...>, MELTEMI_MISSING_BOUNDARY);
  return impl::two_point<impl::CurlRule>(v, impl::ends_of(boundaries...));
}

/// w ∂x/∂z on centres, for a number on centres and a velocity on faces. Takes the conditions of grad_z();
/// with extrapolate(), the end cell uses its inner face alone.
template <impl::Operand Velocity, impl::Operand X, class... Boundaries>
  requires impl::BoundaryConditions<Boundaries...>
MELTEMI_INLINE auto advect_z(const Velocity& velocity, const X& x, const Boundaries&... boundaries) {
  static_assert(sizeof...(Boundaries) > 0, MELTEMI_MISSING_BOUNDARY);
  const auto on_faces =
      impl::operate(impl::LevelsPerSecond{}, velocity) * component<0>(grad_z(at_centers(x), boundaries...));
  return to_centers(impl::extended(on_faces, impl::ends_of(boundaries...)));
}

}  // namespace meltemi
