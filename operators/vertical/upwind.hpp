#pragma once

#include <meltemi/operators/vertical/stencils.hpp>
#include <meltemi/operators/vertical/upwinding.hpp>

namespace meltemi {

namespace impl {

struct UpwindStencil {
  using Taps = TapsAt<-3, -1, 1, 3>;
  Upwinding scheme;

  template <class P, class Lanes, class Velocity>
  MELTEMI_INLINE Lanes operator()(const P& p, const Lanes& far_below, const Lanes& below, const Lanes& above,
                                  const Lanes& far_above, const Velocity& velocity, const Lanes& dt) const {
    const Lanes speed = LevelsPerSecond{}(p, velocity);
    const auto rises = speed >= Lanes(0);
    const Lanes far = select(rises, far_below, far_above);
    const Lanes near = select(rises, below, above);
    const Lanes down = select(rises, above, below);
    const auto lacks_far = (rises && p.near_bottom(2)) || (!rises && p.near_top(2));

    Lanes value = near;
    if (scheme >= Upwinding::van_leer) {
      const Lanes limited = near + Lanes(0.5) * (Lanes(1) - math::abs(speed) * dt) * slope(far, near, down);
      value = select(lacks_far, near, limited);
    } else if (scheme >= Upwinding::third_order) {
      const auto lacks_beyond = (rises && p.near_top(2)) || (!rises && p.near_bottom(2));
      const Lanes leaning = parabola(select(rises, far_above, far_below), down, near);
      value = select(lacks_far, select(lacks_beyond || scheme != Upwinding::third_order, near, leaning),
                     parabola(far, near, down));
    } else if (scheme == Upwinding::centered) {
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

  /// The change across the cell `near`.
  template <class Lanes>
  MELTEMI_INLINE Lanes slope(const Lanes& far, const Lanes& near, const Lanes& down) const {
    using math::max, math::min;
    const Lanes mean = Lanes(0.5) * (down - far);
    const auto within = [&](const Lanes& room) {
      return math::copysign(min(math::abs(mean), Lanes(2) * room), mean);
    };
    if (scheme == Upwinding::van_leer) {
      return within(min(near - min(near, min(far, down)), max(near, max(far, down)) - near));
    }
    if (scheme == Upwinding::van_leer_positive) return within(max(near, Lanes(0)));
    if (scheme == Upwinding::van_leer_mean) return mean;
    const Lanes product = (near - far) * (down - near);
    return select(product > Lanes(0), product * math::reciprocal(mean), Lanes(0));
  }
};

/// Turns an upwinded value into a flux. Flow into the column carries a boundary's set value.
template <Condition Bottom, Condition Top>
struct Carried {
  static constexpr Basis basis = Basis::contravariant;

  template <class P, class Lanes, class BottomDatum, class TopDatum>
  MELTEMI_INLINE auto operator()(const P& p, const Lanes& speed, Lanes value,
                                 [[maybe_unused]] const BottomDatum& bottom,
                                 [[maybe_unused]] const TopDatum& top) const {
    if constexpr (Bottom == Condition::value)
      value = select(p.near_bottom() && speed >= Lanes(0), bottom, value);
    if constexpr (Top == Condition::value) value = select(p.near_top() && speed < Lanes(0), top, value);
    return Contravariant3<Lanes>{speed * value};
  }
};

template <class End>
inline constexpr bool bounds_a_flux =
    End::kind == Condition::value || extrapolates<End> || End::kind == Condition::none;

}  // namespace impl

/// A number on centres, carried to faces against a vertical velocity there. The boundary faces take the
/// nearest centre. Only the van Leer schemes use the time step.
template <impl::Operand X, impl::Operand Velocity, class Seconds = float>
MELTEMI_INLINE auto upwind(const X& x, const Velocity& velocity, Upwinding scheme, const Seconds& dt = 0) {
  return impl::operate(impl::UpwindStencil{scheme}, at_centers(x), velocity, dt);
}

/// The velocity times upwind(), as a Contravariant3. Nothing crosses the boundaries, unless conditions are
/// given: with set_value(), that value flows in; with extrapolate(), the next face's flux is repeated.
template <impl::Operand X, impl::Operand Velocity, class Seconds = float, class... Boundaries>
  requires impl::BoundaryConditions<Boundaries...>
MELTEMI_INLINE auto upwind_flux(const X& x, const Velocity& velocity, Upwinding scheme, const Seconds& dt = 0,
                                const Boundaries&... boundaries) {
  const auto ends = impl::ends_of(boundaries...);
  using Bottom = decltype(ends.bottom);
  using Top = decltype(ends.top);
  static_assert(impl::bounds_a_flux<Bottom> && impl::bounds_a_flux<Top>,
                "upwind_flux() takes set_value() or extrapolate().");
  const auto flux = impl::operate(impl::Carried<Bottom::kind, Top::kind>{},
                                  impl::operate(impl::LevelsPerSecond{}, velocity),
                                  upwind(x, velocity, scheme, dt), ends.bottom.datum, ends.top.datum);
  if constexpr (sizeof...(Boundaries) == 0) {
    return interior(flux);
  } else {
    return impl::extended(flux, ends);
  }
}

}  // namespace meltemi
