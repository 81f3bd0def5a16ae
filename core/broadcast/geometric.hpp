#pragma once

#include <meltemi/core/broadcast/functions.hpp>
#include <meltemi/core/geometry/metric.hpp>

// Coordinates and vector algebra. They use the geometry of the points at which they are evaluated.
namespace meltemi {
namespace impl {

template <auto Term, unsigned Traits>
struct TableTerm {
  static constexpr unsigned traits = Traits;
  template <class P>
  MELTEMI_INLINE auto operator()(const P& p) const {
    return p[Term];
  }
};

struct JacobianOf {
  static constexpr unsigned traits = trait::volume;
  template <class P>
  MELTEMI_INLINE auto operator()(const P& p) const {
    return jacobian_at(p);
  }
};

struct PerJacobian {
  static constexpr unsigned traits = trait::volume;
  template <class P, class X>
  MELTEMI_INLINE auto operator()(const P& p, const X& x) const {
    return inverse_jacobian_at(p) * x;
  }
};

template <Basis To>
struct InBasis {
  static constexpr Basis basis = To;
  static constexpr unsigned settles = To == Basis::local ? trait::displaced_vector : 0;
  template <class P, class V>
  MELTEMI_INLINE auto operator()(const P& p, const V& v) const {
    return in_basis<To>(metric_point(p), v);
  }
};

template <Axes A>
struct PartAlong {
  static constexpr bool keeps_basis = true;
  template <class P, class V>
  MELTEMI_INLINE auto operator()(const P& /*p*/, const V& v) const {
    return part_along<A>(v);
  }
};

template <Basis B, Axes A>
struct FromComponents {
  static constexpr Basis basis = B;
  template <class P, class First, class... Others>
  MELTEMI_INLINE auto operator()(const P& /*p*/, const First& first, const Others&... others) const {
    static_assert(Number<First> && 1 + sizeof...(Others) == Vector<B, A, First>::size,
                  "Give one number for each component of the vector.");
    return Vector<B, A, First>{first, others...};
  }
};

struct Dot {
  static constexpr unsigned settles = trait::displaced_vector;
  template <class P, class A, class B>
  MELTEMI_INLINE auto operator()(const P& p, const A& a, const B& b) const {
    return dot_at(metric_point(p), a, b);
  }
  template <class P, class A>
  MELTEMI_INLINE auto operator()(const P& p, const A& a) const {
    return dot_at(metric_point(p), a, a);
  }
};

struct Cross {
  static constexpr Basis basis = Basis::covariant;
  template <class P, class A, class B>
  MELTEMI_INLINE auto operator()(const P& p, const A& a, const B& b) const {
    return cross_at(metric_point(p), a, b);
  }
};

/// The longitude or x, and the latitude or y, on a mesh of any kind.
template <unsigned Traits = 0>
MELTEMI_INLINE auto first_coordinate() {
  return make_expression(TableTerm<SurfaceTerm::first_coordinate, Traits>{});
}
template <unsigned Traits = 0>
MELTEMI_INLINE auto second_coordinate() {
  return make_expression(TableTerm<SurfaceTerm::second_coordinate, Traits>{});
}

}  // namespace impl

/// In metres; over terrain, it includes the height of the ground.
MELTEMI_INLINE auto height() {
  return impl::make_expression(impl::TableTerm<impl::HeightTerm::height, impl::trait::heights>{});
}
/// Of a cell; at a face, the distance between the centres beside it.
MELTEMI_INLINE auto thickness() {
  return impl::make_expression(impl::TableTerm<impl::HeightTerm::thickness, impl::trait::heights>{});
}
/// The distance from the planet's centre over its radius in a deep atmosphere, and 1 otherwise.
MELTEMI_INLINE auto radius_ratio() {
  return impl::make_expression(impl::TableTerm<impl::HeightTerm::widening, impl::trait::curvature>{});
}
/// Volume per unit of the reference coordinates.
MELTEMI_INLINE auto jacobian() { return impl::make_expression(impl::JacobianOf{}); }
/// Its inverse is tabulated, so dividing by it costs no division.
template <class X>
MELTEMI_INLINE auto operator/(const X& x, const Expression<impl::JacobianOf>& /*jacobian*/) {
  return impl::operate(impl::PerJacobian{}, x);
}
/// On a sphere, in radians from -π to π; 0 at the poles.
MELTEMI_INLINE auto longitude() { return impl::first_coordinate<impl::trait::sphere>(); }
/// On a sphere, in radians.
MELTEMI_INLINE auto latitude() { return impl::second_coordinate<impl::trait::sphere>(); }
/// In metres, on a plane.
MELTEMI_INLINE auto x_coordinate() { return impl::first_coordinate<impl::trait::plane>(); }
/// In metres, on a plane.
MELTEMI_INLINE auto y_coordinate() { return impl::second_coordinate<impl::trait::plane>(); }

/// The same vector in covariant components.
template <class V>
MELTEMI_INLINE auto covariant(const V& v) {
  return impl::operate(impl::InBasis<Basis::covariant>{}, v);
}

/// The same vector in contravariant components.
template <class V>
MELTEMI_INLINE auto contravariant(const V& v) {
  return impl::operate(impl::InBasis<Basis::contravariant>{}, v);
}

/// The same vector in components east, north and up.
template <class V>
MELTEMI_INLINE auto local(const V& v) {
  return impl::operate(impl::InBasis<Basis::local>{}, v);
}

/// A vector's first two components, in its own basis.
template <class V>
MELTEMI_INLINE auto horizontal(const V& v) {
  return impl::operate(impl::PartAlong<Axes::horizontal>{}, v);
}

/// A vector's third component, in its own basis.
template <class V>
MELTEMI_INLINE auto vertical(const V& v) {
  return impl::operate(impl::PartAlong<Axes::vertical>{}, v);
}

/// A vector from its components, as in make_vector<Covariant3>(x).
template <template <class> class Kind, class... Components>
MELTEMI_INLINE auto make_vector(const Components&... components) {
  return impl::operate(impl::FromComponents<Kind<float>::basis, Kind<float>::axes>{}, components...);
}

/// The horizontal vector with these components.
template <class East, class North>
MELTEMI_INLINE auto east_north(const East& east, const North& north) {
  return make_vector<UV>(east, north);
}

/// The vertical vector with this component.
template <class Up>
MELTEMI_INLINE auto upward(const Up& up) {
  return make_vector<W>(up);
}

/// The scalar product of vectors in any bases.
template <class A, class B>
MELTEMI_INLINE auto dot(const A& a, const B& b) {
  return impl::operate(impl::Dot{}, a, b);
}

/// dot(v, v), with v evaluated once.
template <class V>
MELTEMI_INLINE auto norm_squared(const V& v) {
  return impl::operate(impl::Dot{}, v);
}

/// The vector product of vectors in any bases, in covariant components.
template <class A, class B>
MELTEMI_INLINE auto cross(const A& a, const B& b) {
  return impl::operate(impl::Cross{}, a, b);
}

}  // namespace meltemi
