#pragma once

#include <meltemi/models/atmosphere/thermodynamics/thermodynamics.hpp>
#include <meltemi/operators/spectral/spectral.hpp>

// Along a sloping level, even a scalar that depends on height alone varies. Diffusing that variation would
// stir air at rest, so it is found from each column's own profile before a step, and left out.
namespace meltemi::atmosphere::impl {

/// Of one scalar, or of each in a bundle. The fields are empty on flat ground, and if what needs them is off.
template <class Grid, class Scalar = CenterField<typename Grid::Real, Grid>>
struct Stratification {
  Scalar gradient;   ///< Upwards, for the viscous sponge.
  Scalar laplacian;  ///< What it causes along the levels, for hyperdiffusion.

  /// Of the scalar x, at constant height.
  MELTEMI_INLINE auto horizontal_grad(const auto& x) const {
    if constexpr (over_terrain<Grid>) {
      return grad(x) - gradient * grad(at_centers(height()));
    } else {
      return grad(x);
    }
  }
  /// The same for its Laplacian, given that along the levels.
  MELTEMI_INLINE auto horizontal_laplacian(const Scalar& along_levels) const {
    if constexpr (over_terrain<Grid>) {
      return along_levels - laplacian;
    } else {
      return along_levels;
    }
  }
};

/// What the grid contributes.
template <class Grid>
struct Slopes {
  /// Of the depth over which a profile is smoothed. A neighbour may lie many thin cells higher; finer
  /// structure than that says nothing of its value, and would make the correction unstable.
  CenterField<typename Grid::Real, Grid> depth_squared;
  /// The Laplacian along the levels, for a unit of the smoothed first and second derivative.
  CenterField<typename Grid::Real, Grid> per_gradient, per_curvature;
};

/// Those of all that is diffused.
template <class Grid>
struct Stratifications {
  Stratification<Grid> heat, water;
  Stratification<Grid, CenterBundle<Grid>> tracers;
  Slopes<Grid> slopes;
};

/// Which diffusion acts along the levels.
struct Diffusions {
  bool viscous, hyper;
};

/// For the scalars that y has.
template <class Grid>
Stratifications<Grid> make_stratifications(const State<Grid>& y, Diffusions diffusions, double node_spacing);

/// y must have been diagnosed.
template <class Grid>
void update_stratifications(const Stratifications<Grid>& all, const State<Grid>& y,
                            const Thermodynamics<Grid>& thermo);

}  // namespace meltemi::atmosphere::impl
