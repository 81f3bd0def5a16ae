#pragma once

#include <meltemi/operators/vertical/stencils.hpp>

namespace meltemi {

/// How an advected number is carried from centres to faces.
enum class Upwinding : std::uint8_t {
  none,         ///< The plain mean.
  first_order,  ///< The upwind cell.
  third_order,  ///< Beside a boundary, the stencil leans away from it whatever the flow.
  van_leer,     ///< Limited so as to make no new extremes; beside a boundary, first or third order.
};

namespace impl {

template <class Real>
struct UpwindStencil {
  using Taps = TapsAt<-3, -1, 1, 3>;
  Upwinding scheme;
  Real dt;

  template <class P, class Lanes, class Velocity>
  MELTEMI_INLINE Lanes operator()(const P& p, const Lanes& far_below, const Lanes& below, const Lanes& above,
                                  const Lanes& far_above, const Velocity& velocity) const {
    const Lanes speed = vertical_in<Basis::contravariant>(p, velocity)[0];
    const auto rises = speed >= Lanes(0);
    const Lanes far = select(rises, far_below, far_above);
    const Lanes near = select(rises, below, above);
    const Lanes down = select(rises, above, below);
    const auto lacks_far = (rises && p.near_bottom(2)) || (!rises && p.near_top(2));
    const auto lacks_beyond = (rises && p.near_top(2)) || (!rises && p.near_bottom(2));

    Lanes value = near;
    if (scheme == Upwinding::van_leer) {
      const Lanes limited =
          near + Lanes(0.5) * (Lanes(1) - math::abs(speed) * dt) * monotone_slope(far, near, down);
      value = select(lacks_far, near, select(lacks_beyond, parabola(far, near, down), limited));
    } else if (scheme == Upwinding::third_order) {
      const Lanes leaning = parabola(select(rises, far_above, far_below), down, near);
      value = select(lacks_far, select(lacks_beyond, near, leaning), parabola(far, near, down));
    } else if (scheme == Upwinding::none) {
      value = Lanes(0.5) * (below + above);
    }
    return select(p.near_bottom(), above, select(p.near_top(), below, value));
  }

 private:
  /// Between `near` and `down`, from the parabola with these three cell means.
  template <class Lanes>
  MELTEMI_INLINE static Lanes parabola(const Lanes& far, const Lanes& near, const Lanes& down) {
    return near + Lanes(1.0 / 6) * (near - far) + Lanes(1.0 / 3) * (down - near);
  }

  template <class Lanes>
  MELTEMI_INLINE static Lanes monotone_slope(const Lanes& far, const Lanes& near, const Lanes& down) {
    using math::max, math::min;
    const Lanes slope = Lanes(0.5) * (down - far);
    const Lanes room = min(near - min(near, min(far, down)), max(near, max(far, down)) - near);
    return math::copysign(min(math::abs(slope), Lanes(2) * room), slope);
  }
};

}  // namespace impl

/// A number on centres, carried to faces against a vertical velocity there. The boundary faces take the
/// nearest centre. Only van_leer uses the time step.
template <impl::Operand X, impl::Operand Velocity, class Seconds = float>
MELTEMI_INLINE auto upwind(const X& x, const Velocity& velocity, Upwinding scheme, Seconds dt = 0) {
  using Real = typename impl::CommonReal<typename impl::OperandTraits<X>::Real,
                                         typename impl::OperandTraits<Velocity>::Real>::type;
  return impl::operate(impl::UpwindStencil<Real>{scheme, static_cast<Real>(dt)}, at_centers(x), velocity);
}

}  // namespace meltemi
