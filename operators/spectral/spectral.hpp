#pragma once

#include <meltemi/core/broadcast/geometric.hpp>
#include <meltemi/core/kernels/mappings.hpp>

// Horizontal operators. Each acts within one element and one level, so its result needs a dss() to be
// continuous. On fields and expressions they are lazy; on the locals of a fused kernel they act at once.
namespace meltemi {
namespace impl {

/// Calls sink(n, derivative) at each node n, for the numbers source(n) along one reference axis.
template <int Axis, Derivative Kind, class Element, class Source, class Sink>
MELTEMI_INLINE void differentiate(const Element& element, const Source& source, const Sink& sink) {
  using Offered = Offer<typename Element::Lanes, 1>;
  element.mapping().template along<Axis, Kind, true>(
      [&](int n) { return Offered{{source(n)}}; },
      [](const Offered& /*own*/, const Offered& other) { return other.item[0]; }, sink);
}

/// The same for twice the derivative of flux(n) · source(n), from the sums of both over pairs of nodes.
template <int Axis, class Element, class Flux, class Source, class Sink>
MELTEMI_INLINE void differentiate_split(const Element& element, const Flux& flux, const Source& source,
                                        const Sink& sink) {
  using Offered = Offer<typename Element::Lanes, 2>;
  element.mapping().template along<Axis, Derivative::strong, false>(
      [&](int n) { return Offered{{flux(n), source(n)}}; },
      [](const Offered& own, const Offered& other) {
        return (own.item[0] + other.item[0]) * (own.item[1] + other.item[1]);
      },
      sink);
}

/// One contravariant component of a vector times the Jacobian, as a function of the node.
template <int Axis, int Half, class L>
MELTEMI_INLINE auto flux_along(const L& v) {
  static_assert(is_vector<typename L::Value>, "A divergence needs a vector.");
  return [&v](int n) {
    const auto p = v.element->template point<Half>(n);
    return area_factor(p) * horizontal_part(in_basis<Basis::contravariant>(p, v.nodes[n]))[Axis];
  };
}

template <Derivative Kind>
inline constexpr unsigned traits_of_form = Kind == Derivative::weak ? trait::weak : 0;

struct ElementLocal : Identity {
  static constexpr unsigned settles = trait::weak;
};

template <Derivative Kind>
struct Gradient {
  static constexpr unsigned traits = traits_of_form<Kind>;
  static constexpr Basis basis = Basis::covariant;
  static constexpr bool spectral = true;
  template <class Lanes, class Element, int Half>
  MELTEMI_INLINE auto operator()(const Local<Lanes, Element, Half>& x) const {
    static_assert(Number<Lanes>, "A gradient needs a number. Take one component of a vector or struct.");
    Local<Covariant12<Lanes>, Element, Half> result(*x.element);
    const auto value = [&](int n) { return x.nodes[n]; };
    differentiate<0, Kind>(*x.element, value, [&](int n, const Lanes& d) { result.nodes[n].c[0] = d; });
    differentiate<1, Kind>(*x.element, value, [&](int n, const Lanes& d) { result.nodes[n].c[1] = d; });
    return result;
  }
};

template <Derivative Kind>
struct Divergence {
  static constexpr unsigned traits = traits_of_form<Kind>;
  static constexpr bool spectral = true;
  template <class V, class Element, int Half>
  MELTEMI_INLINE auto operator()(const Local<V, Element, Half>& v) const {
    using Lanes = typename Element::Lanes;
    const Element& element = *v.element;
    Local<Lanes, Element, Half> result(element);
    differentiate<0, Kind>(element, flux_along<0, Half>(v),
                           [&](int n, const Lanes& d) { result.nodes[n] = d; });
    differentiate<1, Kind>(element, flux_along<1, Half>(v), [&](int n, const Lanes& d) {
      result.nodes[n] = inverse_area_factor(element.template point<Half>(n)) * (result.nodes[n] + d);
    });
    return result;
  }
};

struct SplitDivergence {
  static constexpr unsigned traits = trait::weak;
  static constexpr bool spectral = true;
  template <class V, class Lanes, class Element, int FluxHalf, int ValueHalf>
  MELTEMI_INLINE auto operator()(const Local<V, Element, FluxHalf>& v,
                                 const Local<Lanes, Element, ValueHalf>& x) const {
    static_assert(Number<Lanes>, "split_div() takes a flux, and then the number that it carries.");
    constexpr int half = FluxHalf == nowhere ? ValueHalf : FluxHalf;
    const Element& element = *v.element;
    Local<Lanes, Element, half> result(element);
    const auto value = [&](int n) { return x.nodes[n]; };
    differentiate_split<0>(element, flux_along<0, half>(v), value,
                           [&](int n, const Lanes& d) { result.nodes[n] = d; });
    differentiate_split<1>(element, flux_along<1, half>(v), value, [&](int n, const Lanes& d) {
      result.nodes[n] =
          Lanes(0.5) * inverse_area_factor(element.template point<half>(n)) * (result.nodes[n] + d);
    });
    return result;
  }
};

template <Derivative Kind>
struct Curl {
  static constexpr unsigned traits = traits_of_form<Kind>;
  static constexpr Basis basis = Basis::contravariant;
  static constexpr bool spectral = true;
  template <class V, class Element, int Half>
  MELTEMI_INLINE auto operator()(const Local<V, Element, Half>& v) const {
    static_assert(is_vector<V>, "A curl needs a vector.");
    using Lanes = typename Element::Lanes;
    const Element& element = *v.element;
    using U = decltype(in_basis<Basis::covariant>(element.template point<Half>(0), v.nodes[0]));
    constexpr Axes axes =
        U::axes == Axes::all ? Axes::all : (has_vertical<U> ? Axes::horizontal : Axes::vertical);
    Local<Vector<Basis::contravariant, axes, Lanes>, Element, Half> result(element);
    const auto u = [&](int index) {
      return [&v, index](int n) {
        return in_basis<Basis::covariant>(v.element->template point<Half>(n), v.nodes[n])[index];
      };
    };
    const auto per_volume = [&](int n) { return inverse_jacobian_at(element.template point<Half>(n)); };
    if constexpr (has_vertical<U>) {
      differentiate<0, Kind>(element, u(U::size - 1),
                             [&](int n, const Lanes& d) { result.nodes[n].c[1] = -d * per_volume(n); });
      differentiate<1, Kind>(element, u(U::size - 1),
                             [&](int n, const Lanes& d) { result.nodes[n].c[0] = d * per_volume(n); });
    }
    if constexpr (has_horizontal<U>) {
      constexpr int up = has_vertical<U> ? 2 : 0;
      differentiate<0, Kind>(element, u(1), [&](int n, const Lanes& d) { result.nodes[n].c[up] = d; });
      differentiate<1, Kind>(element, u(0), [&](int n, const Lanes& d) {
        result.nodes[n].c[up] = (result.nodes[n].c[up] - d) * per_volume(n);
      });
    }
    return result;
  }
};

}  // namespace impl

/// Lets a horizontal operator take the result of a weak one as it is in each element, without a dss().
template <impl::Operand X>
MELTEMI_INLINE auto element_local(const X& x) {
  return impl::operate(impl::ElementLocal{}, x);
}

/// The horizontal gradient of a number, in covariant components.
template <impl::Operand X>
MELTEMI_INLINE auto grad(const X& x) {
  return impl::operate(impl::Gradient<impl::Derivative::strong>{}, x);
}

/// The weak gradient: minus the adjoint of div().
template <impl::Operand X>
MELTEMI_INLINE auto weak_grad(const X& x) {
  return impl::operate(impl::Gradient<impl::Derivative::weak>{}, x);
}

/// The horizontal divergence of a vector in any basis.
template <impl::Operand V>
MELTEMI_INLINE auto div(const V& v) {
  return impl::operate(impl::Divergence<impl::Derivative::strong>{}, v);
}

/// The weak divergence: minus the adjoint of grad(). Its integral over each element is zero.
template <impl::Operand V>
MELTEMI_INLINE auto weak_div(const V& v) {
  return impl::operate(impl::Divergence<impl::Derivative::weak>{}, v);
}

/// The divergence of flux · x in split form, which also conserves the variance of x. For x = 1 it is
/// weak_div(flux).
template <impl::Operand V, class X>
MELTEMI_INLINE auto split_div(const V& flux, const X& x) {
  return impl::operate(impl::SplitDivergence{}, flux, x);
}

/// The part of a vector's curl that comes from horizontal derivatives, in contravariant components.
template <impl::Operand V>
MELTEMI_INLINE auto curl(const V& v) {
  return impl::operate(impl::Curl<impl::Derivative::strong>{}, v);
}

/// The weak curl: the adjoint of curl().
template <impl::Operand V>
MELTEMI_INLINE auto weak_curl(const V& v) {
  return impl::operate(impl::Curl<impl::Derivative::weak>{}, v);
}

/// The horizontal Laplacian of a number.
template <impl::Operand X>
MELTEMI_INLINE auto laplacian(const X& x) {
  static_assert(!impl::holds<impl::trait::weak, X>, MELTEMI_NEEDS_DSS);
  return weak_div(grad(x));
}

/// The horizontal Laplacian of a vector is grad_div() less curl_curl(), both in covariant components.
template <impl::Operand V>
MELTEMI_INLINE auto grad_div(const V& v) {
  return weak_grad(div(v));
}

/// See grad_div().
template <impl::Operand V>
MELTEMI_INLINE auto curl_curl(const V& v) {
  return covariant(weak_curl(curl(v)));
}

}  // namespace meltemi
