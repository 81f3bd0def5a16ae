#pragma once

#include <meltemi/models/atmosphere/process/slots.hpp>

namespace meltemi::atmosphere::impl {

template <class Real>
struct LandParameters {
  Real skin_capacity, soil_capacity, soil_conductance, bucket, albedo, snow_albedo, roughness, ice_albedo,
      ice_conductance;
};

/// Of land, or of the ice on the sea, which has only the first.
template <class Real>
struct Solid {
  Real skin_temperature, soil_temperature;
  Real soil_water, snow;  ///< kg/m²
};

/// What a step has left a column's ground with.
template <class Real>
struct Received {
  Real heat, water;
};

/// A skin that follows the day, over a soil that follows the seasons; and the bucket of Manabe (1969), with
/// snow.
template <class Real>
struct LandPhysics {
  static constexpr Real sea_freezing = 271.35, most_snow = 1000, half_cover = 10, ice_roughness = 1e-3;
  Water<Real> water;
  Real cp, g, freezing, dt;

  /// Snow lies where the air is below freezing.
  [[nodiscard]] MELTEMI_INLINE Solid<Real> first(const LandParameters<Real>& p, Real is_land,
                                                 Real T_air) const {
    return {T_air, T_air, Real(0.75) * p.bucket,
            is_land * min(10 * max(freezing - T_air, Real(0)), Real(most_snow))};
  }

  /// How much more heat the ground loses for each kelvin.
  [[nodiscard]] MELTEMI_INLINE Real feedback(const SurfaceLayer<Real>& layer, Real T) const {
    const Real humidity_slope = layer.humidity * water.vaporization / (water.R_vapor * T * T);
    return layer.density * (cp * layer.heat_speed + water.vaporization * layer.water_speed * humidity_slope) +
           Real(4 * 5.67e-8) * T * T * T;
  }

  /// The skin's step is implicit in that feedback. What this keeps from it goes to the soil, so no heat is
  /// lost.
  [[nodiscard]] MELTEMI_INLINE Solid<Real> step_land(const LandParameters<Real>& p, Solid<Real> land,
                                                     Received<Real> got, Real slope, Real T_air,
                                                     Real z) const {
    const Real snow_gain = got.water < 0 ? max(got.water, -land.snow) : (T_air < freezing ? got.water : 0);
    const Real heat = got.heat + water.fusion * snow_gain - g * z * got.water;
    const Real warming = (heat + dt * p.soil_conductance * (land.soil_temperature - land.skin_temperature)) /
                         (p.skin_capacity + dt * (slope + p.soil_conductance));
    land.soil_temperature += (heat - p.skin_capacity * warming) / p.soil_capacity;
    land.skin_temperature += warming;
    const Real melted = min(land.snow + snow_gain,
                            p.skin_capacity * max(land.skin_temperature - freezing, Real(0)) / water.fusion);
    land.skin_temperature -= water.fusion * melted / p.skin_capacity;
    land.snow = min(land.snow + snow_gain - melted, Real(most_snow));
    land.soil_water = min(max(land.soil_water + got.water - snow_gain + melted, Real(0)), p.bucket);
    return land;
  }

  /// The fluxes were those of the mean temperature of ice and water, so the feedback gives those of the ice
  /// alone.
  [[nodiscard]] MELTEMI_INLINE Real step_ice(const LandParameters<Real>& p, Real T, Real heat, Real slope,
                                             Real T_mean) const {
    const Real gain = heat + dt * (slope * (T_mean - T) + p.ice_conductance * (sea_freezing - T));
    return min(T + gain / (p.skin_capacity + dt * (slope + p.ice_conductance)), freezing);
  }

  [[nodiscard]] MELTEMI_INLINE Cover<Real> cover(const LandParameters<Real>& p, const Solid<Real>& land,
                                                 Real is_land, Real ice) const {
    if (is_land == 0) return {ice, p.ice_albedo, ice_roughness, 0};
    const Real snowy = land.snow / (land.snow + half_cover);
    return {1, p.albedo + snowy * (p.snow_albedo - p.albedo), p.roughness,
            (1 - snowy) * max(1 - land.soil_water / (Real(0.75) * p.bucket), Real(0))};
  }
};

}  // namespace meltemi::atmosphere::impl
