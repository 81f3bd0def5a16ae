#pragma once

#include <meltemi/models/atmosphere/state.hpp>
#include <meltemi/operators/vertical/stencils.hpp>

// How the covariant velocities u and w of a state move air. On flat ground they are at right angles, and the
// terms that couple them are not compiled.
namespace meltemi::atmosphere::impl {

/// The first-order change of kinetic energy that a change of w brings.
template <class Grid>
MELTEMI_INLINE auto kinetic_energy_change(const State<Grid>& y, const auto& dw) {
  if constexpr (over_terrain<Grid>) {
    return to_centers(dot(y.w, dw)) + dot(y.u, to_centers(dw));
  } else {
    return to_centers(dot(y.w, dw));
  }
}

/// Per mass, on centres.
template <class Grid>
MELTEMI_INLINE auto kinetic_energy(const State<Grid>& y) {
  const auto apart = 0.5 * (norm_squared(y.u) + to_centers(norm_squared(y.w)));
  if constexpr (over_terrain<Grid>) {
    return apart + dot(y.u, to_centers(y.w));
  } else {
    return apart;
  }
}

/// All three covariant components, on centres.
template <class Grid>
MELTEMI_INLINE auto velocity_on_centers(const State<Grid>& y) {
  return y.u + to_centers(y.w);
}

/// The contravariant velocity along the levels, on centres.
template <class Grid>
MELTEMI_INLINE auto along_levels(const State<Grid>& y) {
  return horizontal(contravariant(velocity_on_centers(y)));
}

/// Mass per unit of the reference coordinates.
MELTEMI_INLINE auto face_mass(const auto& rho) { return to_faces(rho * jacobian(), extrapolate()); }

MELTEMI_INLINE auto face_density(const auto& rho) { return face_mass(rho) / jacobian(); }

/// The flow through sloping levels that u makes by itself, on faces.
template <class Grid>
MELTEMI_INLINE auto crossflow(const State<Grid>& y) {
  return face_mass(y.rho * vertical(contravariant(y.u))) / face_mass(y.rho);
}

/// The whole flow through the levels; none crosses the ground or the lid.
MELTEMI_INLINE auto through_levels(const auto& crossflow, const auto& w) {
  return interior(crossflow + vertical(contravariant(w)));
}

template <class Grid>
MELTEMI_INLINE auto through_levels(const State<Grid>& y) {
  if constexpr (over_terrain<Grid>) {
    return through_levels(crossflow(y), y.w);
  } else {
    return contravariant(y.w);
  }
}

}  // namespace meltemi::atmosphere::impl
