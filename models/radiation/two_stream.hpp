#pragma once

#include <meltemi/core/broadcast/packwise.hpp>

// What one layer does to two streams of diffuse light (Meador and Weaver, 1980). Unlike those of the
// textbooks, these forms take no difference of nearly equal numbers, so they hold in Float32.
namespace meltemi::radiation::impl {

// Unlike min() and max() these look for a NaN in the first number only, which makes each one instruction.
template <class Terms>
MELTEMI_INLINE Terms at_most(const Terms& x, const std::type_identity_t<Terms>& bound) {
  return meltemi::impl::math::min(x, bound);
}
template <class Terms>
MELTEMI_INLINE Terms at_least(const Terms& x, const std::type_identity_t<Terms>& bound) {
  return meltemi::impl::math::max(x, bound);
}

template <class Terms>
struct LayerResponse {
  Terms reflection, transmission;
  Terms sent_up, sent_down;  ///< What it emits; or what it scatters of a unit of the beam.
  Terms beam = Terms(1);     ///< The share of the beam that passes.
};

/// 1 − exp(−depth). The bound keeps the function on its fast path.
template <class Real, class Terms>
MELTEMI_INLINE Terms extinguished(const Terms& depth) {
  return -expm1(-at_most(depth, Real(40)));
}

/// From the two coefficients of exchange between the streams, and their difference.
template <class Real, class Terms>
struct Streams {
  Terms k, m, e, M, Q;

  MELTEMI_INLINE Streams(const Terms& depth, const Terms& gamma1, const Terms& gamma2,
                         const Terms& absorption)
      : k(sqrt(at_least(absorption * (gamma1 + gamma2), Real(1e-12)))),
        m(extinguished<Real>(k * depth)),
        e(Real(1) - m),
        M(m * (Real(1) + e)),
        Q(reciprocal(k * (Real(1) + e * e) + gamma1 * M)) {}

  [[nodiscard]] MELTEMI_INLINE Terms transmission() const { return Real(2) * Q * k * e; }
};

/// The mean path of longwave radiation, over the vertical one.
inline constexpr double diffusivity = 1.66;

/// Emission is linear in optical depth, between its values on the faces.
template <class Real, class Terms>
MELTEMI_INLINE LayerResponse<Terms> longwave_response(const Terms& depth, const Terms& albedo,
                                                      const Terms& asymmetry, const Terms& below,
                                                      const Terms& above) {
  const Terms gamma2 = Real(diffusivity / 2) * albedo * (Real(1) - asymmetry);
  const Terms absorption = Real(diffusivity) * (Real(1) - albedo);
  const Terms gamma1 = absorption + gamma2;
  const Streams<Real, Terms> s(depth, gamma1, gamma2, absorption);
  const Terms emissivity = s.Q * s.m * (s.k * s.m + absorption * (Real(1) + s.e));
  const Terms of_gradient =
      (below - above) *
      (s.Q * s.m / depth * (s.k * s.m / (gamma1 + gamma2) + Real(1) + s.e) - s.transmission());
  return {s.Q * gamma2 * s.M, s.transmission(), emissivity * above + of_gradient,
          emissivity * below - of_gradient};
}

/// The same without scattering.
template <class Real, class Terms>
MELTEMI_INLINE LayerResponse<Terms> longwave_response(const Terms& depth, const Terms& below,
                                                      const Terms& above) {
  const Terms path = Real(diffusivity) * depth;
  const Terms emissivity = extinguished<Real>(path);
  const Terms transmission = Real(1) - emissivity;
  const Terms of_gradient = (below - above) * (emissivity * reciprocal(path) - transmission);
  return {Terms(0), transmission, emissivity * above + of_gradient, emissivity * below - of_gradient};
}

/// With the coefficients of Zdunkowski, Welch and Korb (1980).
template <class Real, class Terms>
MELTEMI_INLINE LayerResponse<Terms> shortwave_response(const Terms& depth, const Terms& albedo,
                                                       const Terms& asymmetry, Real cos_zenith) {
  const Terms gamma2 = Real(0.75) * albedo * (Real(1) - asymmetry);
  const Terms absorption = Real(2) * (Real(1) - albedo);
  const Terms gamma1 = absorption + gamma2;
  const Terms gamma3 = Real(0.5) - Real(0.75) * cos_zenith * asymmetry;
  const Terms gamma4 = Real(1) - gamma3;
  const Streams<Real, Terms> s(depth, gamma1, gamma2, absorption);
  const Terms lost = extinguished<Real>(depth * (1 / cos_zenith));

  // At c = 1 the quotient below is 0/0, so there the sun stands a little lower.
  constexpr Real margin = sizeof(Real) == 4 ? 3.5e-4 : 1.5e-8;
  Terms c = s.k * cos_zenith, n = lost;
  if (const auto is_resonant = abs(Real(1) - c) < margin; anywhere(is_resonant)) {
    c = where(is_resonant, Terms(1 - margin), c);
    n = where(is_resonant, extinguished<Real>(depth * s.k / c), n);
  }
  const Terms t = Real(1) - n;
  const Terms H = s.m * s.m + Real(2) * s.e * n;
  const Terms J = Real(2) * s.e * n - t * s.m * s.m;
  const Terms C = albedo * s.Q * reciprocal((Real(1) - c) * (Real(1) + c));
  const Terms up = C * ((gamma1 * gamma3 + gamma2 * gamma4) * (s.M - c * H) + s.k * gamma3 * (H - c * s.M));
  const Terms down =
      C * ((gamma1 * gamma4 + gamma2 * gamma3) * (c * J - t * s.M) + s.k * gamma4 * (J - c * t * s.M));
  const Terms sent_up = at_most(at_least(up, Real(0)), n);
  return {s.Q * gamma2 * s.M, s.transmission(), sent_up, at_most(at_least(down, Real(0)), n - sent_up),
          Real(1) - lost};
}

}  // namespace meltemi::radiation::impl
