#pragma once

#include <meltemi/core/kernels/element.hpp>
#include <meltemi/models/atmosphere/dynamics/dynamics.hpp>
#include <meltemi/operators/spectral/spectral.hpp>

// The terms that element kernels share. They take and give locals.
namespace meltemi::atmosphere::impl {

/// From the reference profile.
template <class Local>
struct Departures {
  Local exner, T_excess, phi_excess;
};

/// T is the virtual temperature.
template <class Real, class Local>
MELTEMI_INLINE Departures<Local> departures_of(const DryAir<Real>& air, const Local& rho, const Local& T) {
  const auto log_exner = air.log_exner(rho, T);
  const auto exner = exp(log_exner);
  return {exner, air.excess_temperature(T, exner), air.excess_geopotential(log_exner, exner)};
}

template <class Kinetic, class Along, class Through>
struct WindTerms {
  Kinetic kinetic;  ///< The energy.
  Along along;      ///< The wind along the levels.
  Through through;  ///< The flux through them.
};

/// Over terrain, `winds` must be y's.
template <class Grid>
MELTEMI_INLINE auto wind_terms(const State<Grid>& y, [[maybe_unused]] const Winds<Grid>& winds) {
  if constexpr (over_terrain<Grid>) {
    return WindTerms<const decltype(winds.kinetic_energy)&, const decltype(winds.along_levels)&,
                     const decltype(winds.through_levels)&>{winds.kinetic_energy, winds.along_levels,
                                                            winds.through_levels};
  } else {
    const auto through = face_mass(y.rho) * contravariant(y.w);
    return WindTerms<decltype(kinetic_energy(y)), decltype(along_levels(y)), decltype(through)>{
        kinetic_energy(y), along_levels(y), through};
  }
}

/// Kinetic energy, gravity and the pressure, the last in split form.
template <class Real>
MELTEMI_INLINE auto horizontal_gradients(const DryAir<Real>& air, const auto& K, const auto& departures) {
  const auto& [exner, T_excess, phi_excess] = departures;
  const auto theta_excess = T_excess / exner;
  return grad(K + phi_excess + air.cp / 2 * T_excess) +
         air.cp / 2 * (theta_excess * grad(exner) - exner * grad(theta_excess));
}

/// With the planet's. It is an expression, on faces.
template <class Grid>
MELTEMI_INLINE auto horizontal_vorticity(const State<Grid>& y, const auto& rotation) {
  return weak_curl(y.w) + (curl_z(y.u, extrapolate()) + horizontal(contravariant(rotation)));
}

/// In vector-invariant form. `u` is y's, and `velocity` its wind along the levels.
template <class Grid>
MELTEMI_INLINE auto horizontal_acceleration(const State<Grid>& y, const auto& u, const auto& velocity,
                                            const auto& through, const auto& gradients,
                                            const auto& rotation) {
  const auto vertical_vorticity = weak_curl(u) + vertical(contravariant(rotation));
  return cross(velocity, vertical_vorticity) - gradients +
         to_centers(cross(through, horizontal_vorticity(y, rotation))) / (y.rho * volume());
}

/// Without gravity and the pressure. It takes and gives expressions.
template <class Grid>
MELTEMI_INLINE auto vertical_acceleration(const State<Grid>& y, const auto& along, const auto& kinetic,
                                          const auto& rotation) {
  return interior(cross(to_faces(along, extrapolate()), horizontal_vorticity(y, rotation)) -
                  grad_z(kinetic, extrapolate()));
}

template <class Grid>
MELTEMI_INLINE void store_laplacians_of_wind(const auto& element, const Laplacians<Grid>& laplacians,
                                             const State<Grid>& y, const auto& u, const auto& velocity) {
  if constexpr (over_terrain<Grid>) {
    element.store(laplacians.u, grad_div(velocity) - curl_curl(u + to_centers(y.w)));
  } else {
    element.store(laplacians.u, grad_div(velocity) - curl_curl(u));
    element.store(laplacians.w, -curl_curl(to_centers(y.w)));
  }
}

}  // namespace meltemi::atmosphere::impl
