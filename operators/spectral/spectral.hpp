#pragma once

#include <meltemi/core/broadcast/geometric.hpp>
#include <meltemi/core/kernels/mappings.hpp>

// Horizontal operators. Each acts within one element and one level, so its result needs a dss() to be
// continuous. On fields and expressions they are lazy; on the locals of a fused kernel they act at once.
namespace meltemi {
namespace impl {

template <class L>
using NumbersLike = Local<typename L::Element::Lanes, typename L::Element, L::half>;

/// The derivative of one component along a reference axis.
template <int Axis, Derivative Kind, class L>
MELTEMI_INLINE auto derivative(const L& x, int component = 0) {
  using Offered = Offer<typename L::Element::Lanes, 1>;
  NumbersLike<L> result(*x.element);
  x.element->mapping().template along<Axis, Kind, true>(
      result.nodes, [&](int n) { return Offered{{part(x.nodes[n], component)}}; },
      [](const Offered& /*own*/, const Offered& other) { return other.item[0]; });
  return result;
}

/// Twice the derivative of flux · x along an axis, from the sums of both over each two nodes of a line.
template <int Axis, class Flux, class L>
MELTEMI_INLINE auto split_derivative(const Flux& flux, const L& x) {
  using Offered = Offer<typename L::Element::Lanes, 2>;
  NumbersLike<Flux> result(*x.element);
  x.element->mapping().template along<Axis, Derivative::strong, false>(
      result.nodes, [&](int n) { return Offered{{flux.nodes[n][Axis], x.nodes[n]}}; },
      [](const Offered& own, const Offered& other) {
        return (own.item[0] + other.item[0]) * (own.item[1] + other.item[1]);
      });
  return result;
}

/// The horizontal contravariant components of a vector, times the Jacobian.
struct AreaFlux {
  template <class P, class V>
  MELTEMI_INLINE auto operator()(const P& p, const V& v) const {
    static_assert(is_vector<V>, "A divergence needs a vector.");
    return area_factor(p) * in_basis<Basis::contravariant>(p, horizontal_part(v));
  }
};

template <bool Halved>
struct SumPerArea {
  template <class P, class Lanes>
  MELTEMI_INLINE Lanes operator()(const P& p, const Lanes& first, const Lanes& second) const {
    return (Halved ? Lanes(0.5) * inverse_area_factor(p) : inverse_area_factor(p)) * (first + second);
  }
};

struct VerticalCurl {
  template <class P, class Lanes>
  MELTEMI_INLINE auto operator()(const P& p, const Lanes& d1_u2, const Lanes& d2_u1) const {
    return Contravariant3<Lanes>{inverse_jacobian_at(p) * (d1_u2 - d2_u1)};
  }
};

struct HorizontalCurl {
  template <class P, class Lanes>
  MELTEMI_INLINE auto operator()(const P& p, const Lanes& d1_u3, const Lanes& d2_u3) const {
    return inverse_jacobian_at(p) * Contravariant12<Lanes>{d2_u3, -d1_u3};
  }
};

template <Derivative Kind>
struct Gradient {
  static constexpr bool spectral = true;
  template <class L>
  MELTEMI_INLINE auto operator()(const L& x) const {
    static_assert(Number<typename L::Value>,
                  "A gradient needs a number. Take one component of a vector or struct.");
    const auto d1 = derivative<0, Kind>(x);
    return make_vector<Covariant12>(d1, derivative<1, Kind>(x));
  }
};

template <Derivative Kind>
struct Divergence {
  static constexpr bool spectral = true;
  template <class L>
  MELTEMI_INLINE auto operator()(const L& v) const {
    const auto flux = operate(AreaFlux{}, v);
    const auto d1 = derivative<0, Kind>(flux, 0);
    return operate(SumPerArea<false>{}, d1, derivative<1, Kind>(flux, 1));
  }
};

struct SplitDivergence {
  static constexpr bool spectral = true;
  template <class V, class L>
  MELTEMI_INLINE auto operator()(const V& v, const L& x) const {
    static_assert(Number<typename L::Value>,
                  "split_div() takes a flux, and then the number that it carries.");
    const auto flux = zip < V::half == nowhere ? L::half : V::half > (*v.element, AreaFlux{}, v);
    const auto d1 = split_derivative<0>(flux, x);
    return operate(SumPerArea<true>{}, d1, split_derivative<1>(flux, x));
  }
};

template <Derivative Kind>
struct Curl {
  static constexpr bool spectral = true;
  template <class L>
  MELTEMI_INLINE auto operator()(const L& v) const {
    using V = typename L::Value;
    static_assert(is_vector<V>, "A curl needs a vector.");
    if constexpr (V::basis != Basis::covariant) {
      return (*this)(covariant(v));
    } else if constexpr (V::axes == Axes::all) {
      const auto first = of_vertical(v);
      return first + of_horizontal(v);
    } else if constexpr (V::axes == Axes::vertical) {
      return of_vertical(v);
    } else {
      return of_horizontal(v);
    }
  }

  template <class L>
  MELTEMI_INLINE static auto of_horizontal(const L& v) {
    const auto d1_u2 = derivative<0, Kind>(v, 1);
    return operate(VerticalCurl{}, d1_u2, derivative<1, Kind>(v, 0));
  }
  template <class L>
  MELTEMI_INLINE static auto of_vertical(const L& v) {
    const auto d1_u3 = derivative<0, Kind>(v, L::Value::size - 1);
    return operate(HorizontalCurl{}, d1_u3, derivative<1, Kind>(v, L::Value::size - 1));
  }
};

}  // namespace impl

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
  return weak_div(grad(x));
}

}  // namespace meltemi
