#pragma once

#include <meltemi/models/atmosphere/process/hooks.hpp>

namespace meltemi::atmosphere::impl {

/// One application of Slots::mixing.
template <class Grid>
struct MixingStep {
  using Real = typename Grid::Real;
  FaceField<Real, Grid> conductance, wind_conductance;
  MemberConstants<Real> is_mixed;                  ///< 1 or 0 for each species.
  SurfaceField<Exchange<Real>, Grid> from_ground;  ///< Empty unless the surface fluxes enter with it.
  bool of_wind;
  /// The rates are then those of a backward Euler step over `span` seconds, which the wind and the tracers
  /// take.
  bool is_implicit = false;
  Real span = 0;
};

/// Sets each field that `to` has to that of `from`, if any, plus the rate of mixing of the diagnosed state y.
template <class Grid>
void mix(const State<Grid>& to, const State<Grid>& from, const State<Grid>& y,
         const Thermodynamics<Grid>& thermo, const MixingStep<Grid>& step);

}  // namespace meltemi::atmosphere::impl
