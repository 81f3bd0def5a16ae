#pragma once

#include <meltemi/models/atmosphere/air.hpp>
#include <meltemi/models/atmosphere/config/settings.hpp>
#include <meltemi/models/atmosphere/state.hpp>
#include <meltemi/operators/vertical/upwind.hpp>

// The dry nonhydrostatic equations, the same on every grid. docs/equations.md writes them out.
namespace meltemi::atmosphere::impl {

/// The first of hyperdiffusion's two Laplacians, on centres. The fields are empty if it is off. On flat
/// ground the velocity's parts do not mix, and kernels are lighter with them apart; over terrain `u` holds
/// both.
template <class Grid>
struct Laplacians {
  using Real = typename Grid::Real;
  CenterField<Vector<Basis::covariant, over_terrain<Grid> ? Axes::all : Axes::horizontal, Real>, Grid> u;
  CenterField<Covariant3<Real>, Grid> w;
  CenterField<Real, Grid> static_energy;

  [[nodiscard]] MELTEMI_INLINE const auto& with_w() const {
    if constexpr (over_terrain<Grid>) {
      return u;
    } else {
      return w;
    }
  }
};

/// Sets dy to all that is stepped explicitly but hyperdiffusion, and fills the Laplacians for that.
/// `rotation` is twice the planet's angular velocity.
template <class Grid>
void set_explicit_dynamics(const State<Grid>& dy, const State<Grid>& y, const Air<typename Grid::Real>& air,
                           const SurfaceField<UVW<typename Grid::Real>, Grid>& rotation,
                           const Laplacians<Grid>& laplacians);

template <class Real>
struct Viscosities {
  Real momentum;  ///< m⁴/s
  Real scalars;
  Real divergence_damping;
};

template <class Grid>
void add_hyperdiffusion(const State<Grid>& dy, const State<Grid>& y, const Laplacians<Grid>& laplacians,
                        const Viscosities<typename Grid::Real>& nu);

/// One Newton step over `span` seconds for sound, gravity and vertical advection, followed by the upwind
/// correction for a time step of `dt`. Advances y, and sets the rates that did so. `sponge` damps w.
template <class Grid>
void step_implicit_dynamics(const State<Grid>& rate, const State<Grid>& y,
                            const Air<typename Grid::Real>& air,
                            const FaceField<typename Grid::Real, ProfileGrid<Grid>>& sponge, double span,
                            meltemi::Upwinding upwinding, double dt);

}  // namespace meltemi::atmosphere::impl
