#pragma once

#include <meltemi/models/atmosphere/dynamics/stratification.hpp>

namespace meltemi::atmosphere::impl {

/// The sponges below the lid, and a constant viscosity. The fields of what is off are empty.
template <class Grid>
struct Damping {
  using Real = typename Grid::Real;
  FaceField<Real, ProfileGrid<Grid>> w_rate;  ///< 1/s; stepped implicitly, and zero where it is off.
  CenterField<Real, ProfileGrid<Grid>> u_rate;
  CenterField<Real, ProfileGrid<Grid>> horizontal_viscosity;  ///< m²/s
  FaceField<Real, ProfileGrid<Grid>> horizontal_viscosity_on_faces;
  Real vertical_viscosity = 0;
};

template <class Grid>
Damping<Grid> make_damping(const Grid& grid, const Settings& settings);

/// Adds all of it but `w_rate`. For a viscosity, y must have been diagnosed.
template <class Grid>
void add_damping(const WholeState<Grid>& dy, const WholeState<Grid>& y, const Thermodynamics<Grid>& thermo,
                 const Damping<Grid>& damping, const Stratifications<Grid>& stratifications);

}  // namespace meltemi::atmosphere::impl
