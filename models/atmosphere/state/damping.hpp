#pragma once

#include <meltemi/models/atmosphere/state/state.hpp>

namespace meltemi::atmosphere {

/// Coefficients that depend on height alone. Those that are off are empty.
template <class Grid>
struct Damping {
  using Real = typename Grid::Real;
  FaceField<Real, ProfileGrid<Grid>>
      w_rate{};  ///< 1/s, stepped implicitly. It must be 0 on the ground and the lid.
  CenterField<Real, ProfileGrid<Grid>> u_rate{};                       ///< 1/s
  CenterField<Real, ProfileGrid<Grid>> horizontal_viscosity{};         ///< m²/s, of momentum and all scalars.
  FaceField<Real, ProfileGrid<Grid>> horizontal_viscosity_on_faces{};  ///< The same, for w.
};

}  // namespace meltemi::atmosphere
