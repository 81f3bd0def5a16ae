#pragma once

#include <meltemi/models/atmosphere/physics/microphysics/particles.hpp>
#include <meltemi/models/atmosphere/thermodynamics/water.hpp>

namespace meltemi::atmosphere::impl {

/// Per mass of air.
template <class Number>
struct Hydrometeors {
  Number liquid, ice, rain, snow;
};

template <class Number>
struct ConversionParameters {
  Number condensation_time, sublimation_time, rain_time, rain_threshold, snow_time, snow_threshold;
  Number rain_liquid_efficiency, snow_liquid_efficiency, rain_ice_efficiency, snow_ice_efficiency;
};

/// In kg/kg a second. Those with vapour are negative where they evaporate.
template <class Number>
struct Transfers {
  Number vapor_to_liquid, vapor_to_ice, vapor_to_rain, vapor_to_snow;
  Number liquid_to_rain, ice_to_snow;  ///< By themselves.
  Number rain_collects_liquid, snow_collects_liquid, rain_collects_ice, snow_collects_ice;
  Number rain_frozen_by_ice, snow_collects_rain, rain_collects_snow;
  Number ice_melt, snow_melt;
  Number melted_by_liquid;  ///< The snow that a unit of collected liquid melts; not a rate.
  Number supersaturation;   ///< Over the lesser of the two saturations; not a rate.
};

/// Which of the conversions act.
struct Conversions {
  bool liquid_formation = true, ice_formation = true, ice_melt = true, rain_autoconversion = true,
       snow_autoconversion = true, rain_evaporation = true, snow_deposition = true, snow_melt = true,
       rain_collects_liquid = true, snow_collects_liquid = true, rain_collects_ice = true,
       snow_collects_ice = true, rain_meets_snow = true;
  bool counts_ice_nuclei = true;  ///< Otherwise ice grows in its time of sublimation.
};

template <class Real>
struct OneMoment {
  Water<Real> water;
  Real g, freezing;
  Conversions acts{};

  /// Those with vapour are their means over `span` seconds, in which they cannot pass saturation. Amounts
  /// must not be negative.
  template <class Number>
  MELTEMI_INLINE Transfers<Number> transfers(const ConversionParameters<Number>& p, const Number& rho,
                                             const Number& T, const Number& total,
                                             const Hydrometeors<Number>& q, Real span) const {
    const Number zero(0), per_mass = reciprocal(rho);
    const Number vapor = total - (q.liquid + q.rain) - (q.ice + q.snow);
    const Number capacity = water.heat_capacity_at_pressure(total, q.liquid + q.rain, q.ice + q.snow);
    const Saturation<Number> over_liquid = saturation(T, rho, vapor, capacity, Real(1));
    const Saturation<Number> over_ice = saturation(T, rho, vapor, capacity, Real(0));
    const Number warmth = max(T - freezing, Real(0)) / (over_ice.latent - over_liquid.latent);

    Transfers<Number> rates{};
    rates.melted_by_liquid = water.c_liquid * warmth;
    rates.supersaturation = max(max(over_liquid.excess, over_ice.excess), Real(0));
    if (acts.liquid_formation)
      rates.vapor_to_liquid =
          over_liquid.relaxed(q.liquid, reciprocal(p.condensation_time), p.condensation_time, span);
    if (acts.ice_formation)
      rates.vapor_to_ice = over_ice.relaxed(q.ice, ice_growth(p, rho * q.ice, T), p.sublimation_time, span);
    if (acts.rain_autoconversion && anywhere(q.liquid > zero))
      rates.liquid_to_rain = above(q.liquid, p.rain_threshold) / p.rain_time;

    const auto has_ice = q.ice > Real(least), has_rain = q.rain > Real(least),
               has_snow = q.snow > Real(least);
    Particles<Number> ice{}, rain{}, snow{};
    if (anywhere(has_ice)) {
      ice = ice_crystals<Real>(rho * q.ice);
      ice.count = where(has_ice, ice.count, zero);
      if (acts.snow_autoconversion) rates.ice_to_snow = above(q.ice, p.snow_threshold) / p.snow_time;
      if (acts.ice_melt)
        rates.ice_melt =
            Real(4 * std::numbers::pi * air_conductivity) * ice.count * ice.radius * per_mass * warmth;
    }
    if (anywhere(has_rain)) {
      rain = raindrops(rho * q.rain, rho, g);
      rain.count = where(has_rain, rain.count, zero);
      const Number swept = sweeping<RainLaws, Real>(rain);
      if (acts.rain_collects_liquid) rates.rain_collects_liquid = p.rain_liquid_efficiency * q.liquid * swept;
      if (acts.rain_collects_ice) {
        rates.rain_collects_ice = p.rain_ice_efficiency * q.ice * swept;
        // A drop that meets a crystal freezes whole. Γ(6.5) / Γ(3.5) weights the drops by their mass.
        const Number drop = Real(5.5 * 4.5 * 3.5 * RainLaws::m) * rain.radius * rain.radius * rain.radius;
        rates.rain_frozen_by_ice = p.rain_ice_efficiency * ice.count * drop * swept * per_mass;
      }
      if (acts.rain_evaporation)
        rates.vapor_to_rain =
            min(over_liquid.diffused(ventilated_size<RainLaws, Real>(rain) * per_mass, span), Real(0));
    }
    if (anywhere(has_snow)) {
      snow = snowflakes<Real>(rho * q.snow);
      snow.count = where(has_snow, snow.count, zero);
      const Number swept = sweeping<SnowLaws, Real>(snow),
                   size = ventilated_size<SnowLaws, Real>(snow) * per_mass;
      if (acts.snow_collects_liquid) rates.snow_collects_liquid = p.snow_liquid_efficiency * q.liquid * swept;
      if (acts.snow_collects_ice) rates.snow_collects_ice = p.snow_ice_efficiency * q.ice * swept;
      if (acts.snow_deposition) rates.vapor_to_snow = over_ice.diffused(size, span);
      if (acts.snow_melt) rates.snow_melt = Real(air_conductivity) * size * warmth;
    }
    if (acts.rain_meets_snow && anywhere(has_rain && has_snow)) {
      const Number fast = fall_speed<RainLaws, Real>(rain), slow = fall_speed<SnowLaws, Real>(snow);
      const Number relative = sqrt((fast - slow) * (fast - slow) + Real(0.2) * (fast * fast + slow * slow));
      rates.snow_collects_rain = collisions<RainLaws, Real>(snow, rain, relative) * per_mass;
      rates.rain_collects_snow = collisions<SnowLaws, Real>(rain, snow, relative) * per_mass;
    }
    return rates;
  }

  /// A backward Euler step in which each transfer is in proportion to its donor, so that nothing goes
  /// negative.
  template <class Number>
  MELTEMI_INLINE Hydrometeors<Number> step(const Transfers<Number>& r, const Number& T,
                                           const Hydrometeors<Number>& q, Real span) const {
    const Number zero(0), one(1);
    const auto is_warm = T >= freezing;
    const auto gain = [&](const Number& rate) { return max(rate, Real(0)); };
    const auto loss = [&](const Number& rate) { return max(-rate, Real(0)); };
    const auto per = [&](const Number& donor) { return span * reciprocal(max(donor, Real(1e-10))); };
    const Number wanted = span * (gain(r.vapor_to_liquid) + gain(r.vapor_to_ice) + gain(r.vapor_to_snow));
    const Number supplied = span * where(wanted > r.supersaturation, r.supersaturation / wanted, one);

    const Number riming = where(is_warm, zero, r.snow_collects_liquid);
    const Number ice_to_liquid = per(q.ice) * r.ice_melt;
    const Number ice_to_snow = per(q.ice) * (r.ice_to_snow + r.snow_collects_ice + r.rain_collects_ice);
    const Number liquid_to_rain =
        per(q.liquid) * (r.liquid_to_rain + r.rain_collects_liquid + (r.snow_collects_liquid - riming));
    const Number liquid_to_snow = per(q.liquid) * riming;
    const Number rain_to_snow =
        per(q.rain) * (r.rain_frozen_by_ice + where(is_warm, zero, r.snow_collects_rain));
    const Number snow_to_rain =
        per(q.snow) * (r.snow_melt + r.melted_by_liquid * (r.snow_collects_liquid + r.snow_collects_rain) +
                       where(is_warm, r.rain_collects_snow, zero));

    Hydrometeors<Number> next;
    next.ice = (q.ice + supplied * gain(r.vapor_to_ice)) /
               (one + per(q.ice) * loss(r.vapor_to_ice) + ice_to_liquid + ice_to_snow);
    next.liquid = (q.liquid + supplied * gain(r.vapor_to_liquid) + ice_to_liquid * next.ice) /
                  (one + per(q.liquid) * loss(r.vapor_to_liquid) + liquid_to_rain + liquid_to_snow);
    const Number rain = q.rain + liquid_to_rain * next.liquid;
    const Number snow =
        q.snow + supplied * gain(r.vapor_to_snow) + liquid_to_snow * next.liquid + ice_to_snow * next.ice;
    const Number rain_spent = one + per(q.rain) * loss(r.vapor_to_rain),
                 snow_spent = one + per(q.snow) * loss(r.vapor_to_snow);
    const Number inverse =
        reciprocal(rain_spent * snow_spent + rain_spent * snow_to_rain + snow_spent * rain_to_snow);
    next.rain = (rain * snow_spent + (rain + snow) * snow_to_rain) * inverse;
    next.snow = (snow * rain_spent + (rain + snow) * rain_to_snow) * inverse;
    return next;
  }

 private:
  static constexpr double least = 2e-13;

  /// Over pure liquid or pure ice.
  template <class Number>
  struct Saturation {
    Number excess, latent;
    Number feedback;   ///< By how much a unit of condensation lowers the excess, with its warming.
    Number diffusion;  ///< The growth of a unit of ventilated size in a unit of excess.

    /// The growth of cloud; or its evaporation, which is no faster than its amount in `decay_time`.
    [[nodiscard]] MELTEMI_INLINE Number relaxed(const Number& amount, const Number& growth,
                                                const Number& decay_time, Real span) const {
      return where(excess > Real(0), excess * growth / (Real(1) + span * growth),
                   max(excess / (decay_time + span), -amount / decay_time)) /
             feedback;
    }
    [[nodiscard]] MELTEMI_INLINE Number diffused(const Number& size, Real span) const {
      return size * diffusion * excess / (Real(1) + span * size * diffusion * feedback);
    }
  };

  template <class Number>
  MELTEMI_INLINE Saturation<Number> saturation(const Number& T, const Number& rho, const Number& vapor,
                                               const Number& capacity, Real liquid) const {
    const Number most = water.saturation(T, rho, liquid), latent = water.latent_heat(T, liquid);
    const Number per_kelvin = most * (water.inverse_R_vapor * latent / T - Real(1)) / T;
    return {vapor - most, latent, Real(1) + latent / capacity * per_kelvin,
            reciprocal(latent * per_kelvin * Real(1 / air_conductivity) +
                       reciprocal(Real(vapor_diffusivity) * rho))};
  }

  /// In 1/s. Crystals are the more the colder it is, and there are none above freezing.
  template <class Number>
  MELTEMI_INLINE Number ice_growth(const ConversionParameters<Number>& p, const Number& amount,
                                   const Number& T) const {
    const Number cold = Real(0.1) * max(freezing - T, Real(0));
    if (!acts.counts_ice_nuclei || !anywhere(cold > Real(0)))
      return where(cold > Real(0), reciprocal(p.sublimation_time), Number(0));
    const Number root = cold * cold * cold;  // of their count in a cubic metre
    const Number radii =
        max(Real(1e-6) * root, cbrt(amount * Real(3 / (4 * std::numbers::pi * ice_density)))) * root * root;
    return Real(4 * std::numbers::pi * vapor_diffusivity) * radii;
  }

  /// max(0, amount − threshold), with the corner rounded.
  template <class Number>
  MELTEMI_INLINE static Number above(const Number& amount, const Number& threshold) {
    // This is ln(1 + e⁻¹⁰ (eˣ − 1)), which is exactly 0 without any amount.
    const Number x = Real(10) * amount / threshold, bounded = min(x, Real(40));
    return Real(0.1) * threshold * (log1p(Real(4.5399929762484854e-5) * expm1(bounded)) + (x - bounded));
  }
};

}  // namespace meltemi::atmosphere::impl
