#pragma once

#include <meltemi/core/kernels/assign.hpp>
#include <meltemi/models/atmosphere/thermodynamics/dry_air.hpp>
#include <meltemi/operators/vertical/scan.hpp>

namespace meltemi::atmosphere::impl {

/// A cell whose pressure has been found.
template <class Real>
struct BalancedCell {
  Real log_exner = 0;
  Real change = 0;       ///< Of that.
  Real temperature = 0;  ///< As given; 0 below the lowest cell.
  Real z = 0;
};

/// Finds the pressure of a cell from the one below, such that the model's own vertical force between them is
/// zero. Temperatures are virtual ones.
template <class Real>
struct BalanceAbove {
  DryAir<Real> air;
  Real theta_kept;  ///< 1 to keep the potential temperature, or 0 to keep the temperature.

  /// With a `T_between` above 0, the given state keeps its own departure from hydrostatic balance, and loses
  /// only the grid's error.
  MELTEMI_INLINE BalancedCell<Real> operator()(const BalancedCell<Real>& below, Real given, Real T, Real z,
                                               Real T_between) const {
    if (below.temperature == 0) return {given, 0, T, z};
    const Real lifting = air.g * (z - below.z);
    const Real exner_below = exp(below.log_exner);
    const Real theta_below =
        air.excess_temperature(below.temperature * exp(theta_kept * below.change), exner_below) / exner_below;
    const Real phi_below = air.reference_geopotential(below.log_exner, exner_below);

    Real log_exner = below.log_exner - 2 * lifting / (air.cp * (T + below.temperature));
    MELTEMI_NO_UNROLL
    for (int iteration = 0; iteration < 20; ++iteration) {
      const Real exner = exp(log_exner);
      const Real T_here = T * exp(theta_kept * (log_exner - given));
      const Real theta = air.excess_temperature(T_here, exner) / exner;
      const Real mean_theta = (theta + theta_below) / 2;
      const Real force = air.reference_geopotential(log_exner, exner) - phi_below - lifting -
                         air.cp * mean_theta * (exner - exner_below);
      const Real theta_slope = theta_kept * T_here / exner - theta - 7 * air.T_range * power<6>(exner);
      const Real step = force / (air.cp * (air.reference_temperature(exner) + mean_theta * exner +
                                           theta_slope * (exner - exner_below) / 2));
      log_exner += step;
      if (step * step < Kokkos::Experimental::epsilon_v<Real> / 100) break;
    }
    if (T_between > 0) {
      const Real mean_coldness = (1 / below.temperature + 4 / T_between + 1 / T) / 6;  // Simpson's rule
      log_exner += given - (below.log_exner - below.change) + lifting * mean_coldness / air.cp;
    }
    return {log_exner, log_exner - given, T, z};
  }
};

/// Brings the virtual temperature T and the pressure p into discrete hydrostatic balance, from the lowest
/// cell up. `T_between` is empty, or holds T midway to the centre below.
template <class Real, class Grid>
void balance(const CenterField<Real, Grid>& T, const CenterField<Real, Grid>& p,
             const CenterField<Real, Grid>& T_between, const BalanceAbove<Real>& above) {
  const DryAir<Real>& air = above.air;
  const auto on_upper_faces = member<&BalancedCell<Real>::change>(scan_up(
      above, BalancedCell<Real>{}, air.kappa * log(air.inverse_p0 * p), T, height(), or_zero(T_between)));
  const auto on_faces = evaluate(T.space().grid().faces(), on_upper_faces);
  const auto change = face_above(on_faces);
  assign(T, T * exp(above.theta_kept * change));
  assign(p, p * exp(change / air.kappa));
}

}  // namespace meltemi::atmosphere::impl
