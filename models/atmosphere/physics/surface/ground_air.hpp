#pragma once

#include <meltemi/models/atmosphere/thermodynamics/dry_air.hpp>
#include <meltemi/models/atmosphere/thermodynamics/water.hpp>

namespace meltemi::atmosphere::impl {

/// The lowest cell, or the air on the ground.
template <class Real>
struct AirSample {
  Real density, temperature, vapor, condensate;

  /// Its exponent is that of the moist air itself.
  [[nodiscard]] MELTEMI_INLINE Real virtual_potential_temperature(const DryAir<Real>& air,
                                                                  const Water<Real>& water) const {
    const Real factor = water.virtual_factor(vapor + condensate, condensate);
    const Real capacity = water.heat_capacity_at_pressure(vapor + condensate, condensate, Real(0));
    return factor * temperature *
           pow(air.R * factor * density * temperature * air.inverse_p0, -air.R * factor / capacity);
  }
};

/// Of air with this virtual temperature, `depth` below air that is given. It is hydrostatic.
template <class Real>
MELTEMI_INLINE Real density_below(const DryAir<Real>& air, Real density, Real T_virtual, Real depth,
                                  Real there) {
  return density * T_virtual / there * exp(2 * air.g * depth / (air.R * (T_virtual + there)));
}

/// That of the air above, less that of the air below.
template <class Real>
MELTEMI_INLINE Real buoyancy_contrast(const DryAir<Real>& air, const Water<Real>& water,
                                      const AirSample<Real>& above, const AirSample<Real>& below) {
  const Real theta = above.virtual_potential_temperature(air, water);
  return air.g * (theta - below.virtual_potential_temperature(air, water)) / theta;
}

}  // namespace meltemi::atmosphere::impl
