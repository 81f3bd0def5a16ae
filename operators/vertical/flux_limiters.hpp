#pragma once

#include <meltemi/operators/vertical/stencils.hpp>

// Each of these takes an antidiffusive flux on faces (a high-order flux less the first-order one) and gives
// the part of it that makes no new extremes, as a Contravariant3. That part is zero on the two faces nearest
// to each boundary. The stencils take neighbouring cells to be equally thick.
namespace meltemi {

/// The share φ(r) of an antidiffusive flux that is kept, where r is the upwind difference over the local one.
enum class FluxLimiter : std::uint8_t {
  minmod,               ///< min(1, r)
  koren,                ///< min(2r, (1 + 2r) / 3, 2)
  monotonized_central,  ///< min(2r, (1 + r) / 2, 2)
  superbee,             ///< max(min(2r, 1), min(r, 2))
};

namespace impl {

template <class P, class Lanes>
MELTEMI_INLINE Contravariant3<Lanes> away_from_boundaries(const P& p, const Lanes& flux) {
  return {select(p.near_bottom(2) || p.near_top(2), Lanes(0), flux)};
}

struct TvdStencil {
  using Taps = TapsAt<-3, -1, 1, 3>;
  static constexpr Basis basis = Basis::contravariant;
  FluxLimiter limiter;

  template <class P, class Lanes>
  MELTEMI_INLINE auto operator()(const P& p, const Lanes& far_below, const Lanes& below, const Lanes& above,
                                 const Lanes& far_above, const Lanes& flux, const Lanes& speed) const {
    const Lanes upwind = select(speed >= Lanes(0), below - far_below, far_above - above);
    const Lanes r = select(above == below, Lanes(0), upwind / (above - below));
    return away_from_boundaries(p, math::max(Lanes(0), share(r)) * flux);
  }

 private:
  template <class Lanes>
  MELTEMI_INLINE Lanes share(const Lanes& r) const {
    using math::max, math::min;
    const Lanes one(1), two(2);
    if (limiter == FluxLimiter::minmod) return min(one, r);
    if (limiter == FluxLimiter::superbee) return max(min(two * r, one), min(r, two));
    const Lanes smooth =
        limiter == FluxLimiter::koren ? Lanes(1.0 / 3) * (one + two * r) : Lanes(0.5) * (one + r);
    return min(min(two * r, smooth), two);
  }
};

struct BorisBookStencil {
  using Taps = TapsAt<-3, -1, 1, 3>;
  static constexpr Basis basis = Basis::contravariant;

  template <class P, class Lanes>
  MELTEMI_INLINE auto operator()(const P& p, const Lanes& far_below, const Lanes& below, const Lanes& above,
                                 const Lanes& far_above, const Lanes& flux, const Lanes& dt) const {
    using math::max, math::min;
    const Lanes sign = math::copysign(Lanes(1), flux);
    const Lanes room = min(sign * (far_above - above), sign * (below - far_below));
    return away_from_boundaries(p, sign * max(Lanes(0), min(math::abs(flux), room / dt)));
  }
};

/// The least and the greatest of two numbers, in a cell and its neighbours.
struct LocalRange {
  using Taps = TapsAt<-2, 0, 2>;
  template <class P, class Pair>
  MELTEMI_INLINE Pair operator()(const P& /*p*/, const Pair& below, const Pair& here,
                                 const Pair& above) const {
    using math::max, math::min;
    const auto least = [](const Pair& x) { return min(x[0], x[1]); };
    const auto greatest = [](const Pair& x) { return max(x[0], x[1]); };
    return {min(least(here), min(least(below), least(above))),
            max(greatest(here), max(greatest(below), greatest(above)))};
  }
};

/// The shares of what would leave a cell, and of what would enter it, that keep it within its range.
struct AllowedShares {
  using Taps = TapsAt<-1, 1>;
  template <class P, class Lanes, class Pair>
  MELTEMI_INLINE Pair operator()(const P& /*p*/, const Lanes& below, const Lanes& above, const Lanes& value,
                                 const Pair& range) const {
    using math::max, math::min;
    const Lanes zero(0);
    const auto share = [&](const Lanes& room, const Lanes& change) {
      return select(change > zero, min(Lanes(1), room / change), zero);
    };
    return {share(value - range[0], max(zero, above) - min(zero, below)),
            share(range[1] - value, max(zero, below) - min(zero, above))};
  }
};

struct ZalesakStencil {
  using Taps = TapsAt<-3, -1, 1, 3>;
  static constexpr Basis basis = Basis::contravariant;

  template <class P, class Lanes, class Pair>
  MELTEMI_INLINE auto operator()(const P& p, const Lanes& far_below, const Lanes& below, const Lanes& above,
                                 const Lanes& far_above, const Lanes& flux, const Pair& allowed_below,
                                 const Pair& allowed_above) const {
    using math::min;
    const Lanes zero(0);
    // A flux that would diffuse beside an extreme is dropped.
    const auto diffuses =
        flux * (above - below) < zero && min(flux * (far_above - above), flux * (below - far_below)) < zero;
    const Lanes share = select(flux >= zero, min(allowed_below[0], allowed_above[1]),
                               min(allowed_below[1], allowed_above[0]));
    return away_from_boundaries(p, select(diffuses, zero, share * flux));
  }
};

}  // namespace impl

/// Limits by the smoothness of x, as seen from upwind. It is total-variation diminishing if the antidiffusive
/// flux is the Lax-Wendroff one.
template <impl::Operand Flux, impl::Operand X, impl::Operand Velocity>
MELTEMI_INLINE auto limit_tvd(const Flux& antidiffusive, const X& x, const Velocity& velocity,
                              FluxLimiter limiter) {
  return impl::operate(impl::TvdStencil{limiter}, at_centers(x),
                       impl::operate(impl::LevelsPerSecond{}, antidiffusive),
                       impl::operate(impl::LevelsPerSecond{}, velocity));
}

/// Flux-corrected transport by Boris and Book. `diffused` is the number after a step of dt with the
/// first-order flux alone.
template <impl::Operand Flux, impl::Operand Diffused, class Seconds>
MELTEMI_INLINE auto limit_boris_book(const Flux& antidiffusive, const Diffused& diffused, const Seconds& dt) {
  return impl::operate(impl::BorisBookStencil{}, at_centers(diffused),
                       impl::operate(impl::LevelsPerSecond{}, antidiffusive), dt);
}

/// Flux-corrected transport by Zalesak, whose bounds include the number x before that step.
template <impl::Operand Flux, impl::Operand X, impl::Operand Diffused, class Seconds>
MELTEMI_INLINE auto limit_zalesak(const Flux& antidiffusive, const X& x, const Diffused& diffused,
                                  const Seconds& dt) {
  using namespace impl;
  const auto flux = at_faces(operate(LevelsPerSecond{}, antidiffusive));
  const auto range = operate(LocalRange{}, at_centers(make_vector<UV>(x, diffused)));
  const auto allowed = operate(AllowedShares{}, dt * flux, diffused, range);
  return operate(ZalesakStencil{}, at_centers(diffused), flux, neighbour<-1>(allowed), neighbour<1>(allowed));
}

}  // namespace meltemi
