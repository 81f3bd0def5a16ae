#pragma once

#include <meltemi/models/atmosphere/state/state.hpp>
#include <meltemi/operators/vertical/stencils.hpp>

// How the covariant velocities u and w of a state move air. On flat ground they are at right angles, and the
// terms that couple them are not compiled.
namespace meltemi::atmosphere {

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

/// Of a cell, per area of the ground.
MELTEMI_INLINE auto volume() { return power<2>(radius_ratio()) * thickness(); }

/// The value on a cell's upper face, less that on its lower one.
MELTEMI_INLINE auto across_cell(const auto& on_faces) { return component<0>(grad_z(on_faces)); }

/// Per area of the planet's surface.
MELTEMI_INLINE auto ground_area() { return at_bottom(at_faces(power<2>(radius_ratio()))); }

/// What a unit of flux from the ground adds to each unit of volume.
MELTEMI_INLINE auto into_lowest_cell() { return -div_z(at_faces(0), set_value(1), set_value(0)); }

/// Between two centres, per area of the ground.
MELTEMI_INLINE auto face_mass(const auto& rho) { return to_faces(rho * volume(), extrapolate()); }

MELTEMI_INLINE auto face_density(const auto& rho) { return face_mass(rho) * reciprocal(volume()); }

/// What a flux through the faces, per area of the ground, adds to each unit of volume. Unlike div_z() it
/// needs no metric on the faces.
MELTEMI_INLINE auto convergence(const auto& flux) { return -across_cell(flux) * reciprocal(volume()); }

/// What vertical diffusion of x, a value per mass, adds to each unit of volume. Nothing crosses either end.
MELTEMI_INLINE auto diffusion(const auto& conductance, const auto& x) {
  return div_z(conductance * grad_z(x, extrapolate()));
}

/// A vertical velocity in levels a second.
MELTEMI_INLINE auto crossing_rate(const auto& flow) { return component<0>(contravariant(flow)); }

/// The motion of a state on flat ground.
template <class Grid>
struct LevelMotion {
  const State<Grid>& y;

  /// Per mass, on centres.
  [[nodiscard]] MELTEMI_INLINE auto kinetic_energy() const {
    return 0.5 * (norm_squared(y.u) + to_centers(norm_squared(y.w)));
  }
  /// Its first-order change with w.
  MELTEMI_INLINE auto kinetic_energy_change(const auto& dw) const { return to_centers(dot(y.w, dw)); }
  /// The flow through the levels as a function of w, with u and the density as they are now.
  MELTEMI_INLINE static auto flow(const auto& /*keep*/) {
    return [](const auto& w) { return w; };
  }
};

/// The same over terrain.
template <class Grid, class Lift, class Scale>
struct SlopingMotion {
  const State<Grid>& y;
  Lift lift;    ///< The flow through the levels that u makes by itself, on centres.
  Scale scale;  ///< That of a unit of w, on faces.

  MELTEMI_INLINE auto raised(const auto& w) const { return component<0>(w) * scale; }

  [[nodiscard]] MELTEMI_INLINE auto kinetic_energy() const {
    return 0.5 * (norm_squared(y.u) + to_centers(dot(y.w, raised(y.w)))) + dot(lift, to_centers(y.w));
  }
  MELTEMI_INLINE auto kinetic_energy_change(const auto& dw) const {
    return to_centers(dot(dw, raised(y.w))) + dot(to_centers(dw), lift);
  }
  /// None crosses the ground or the lid.
  MELTEMI_INLINE auto flow(const auto& keep) const {
    const auto crossflow = keep(face_mass(y.rho * lift) * reciprocal(face_mass(y.rho)));
    return [*this, crossflow](const auto& w) { return interior(crossflow + this->raised(w)); };
  }
  /// That flow with the present w, times face_mass().
  [[nodiscard]] MELTEMI_INLINE auto mass_flow() const {
    return interior(face_mass(y.rho * lift) + face_mass(y.rho) * raised(y.w));
  }
};

/// Leaves an expression to be evaluated wherever it is used.
struct KeepNothing {
  MELTEMI_INLINE auto operator()(const auto& x) const { return x; }
};

/// `keep` gets what does not change with w, and may store it.
template <class Grid, class Keep = KeepNothing>
MELTEMI_INLINE auto motion_of(const State<Grid>& y, [[maybe_unused]] const Keep& keep = {}) {
  if constexpr (over_terrain<Grid>) {
    const auto lift = keep(vertical(contravariant(y.u)));
    const auto scale = keep(vertical(contravariant(at_faces(Covariant3<typename Grid::Real>{1}))));
    return SlopingMotion<Grid, decltype(lift), decltype(scale)>{y, lift, scale};
  } else {
    return LevelMotion<Grid>{y};
  }
}

template <class Grid>
MELTEMI_INLINE auto kinetic_energy(const State<Grid>& y) {
  return motion_of(y).kinetic_energy();
}

}  // namespace meltemi::atmosphere
