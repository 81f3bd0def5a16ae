#pragma once

#include <meltemi/core/kernels/plain_column.hpp>
#include <meltemi/models/atmosphere/process/setup.hpp>

namespace meltemi::atmosphere::impl {

/// One cell, as plain column code sees it. Rain and snow are left out.
template <class Number>
struct AirCell {
  Number height;  ///< Above the ground.
  Number geopotential, thickness;
  Number mass;  ///< Per area of the planet's surface.
  Number density, pressure, temperature, vapor, liquid, ice, cloud_fraction;

  [[nodiscard]] MELTEMI_INLINE Number water() const { return vapor + liquid + ice; }
  [[nodiscard]] MELTEMI_INLINE Number volume() const { return mass / density; }
};

struct GatherCell {
  template <class Number>
  MELTEMI_INLINE AirCell<Number> operator()(const Number& height, const Number& geopotential,
                                            const Number& thickness, const Number& mass, const Number& rho,
                                            const Number& p, const Number& T, const Number& vapor,
                                            const Cloud<Number>& cloud) const {
    return {height, geopotential, thickness, mass, rho, p, T, vapor, cloud.liquid, cloud.ice, cloud.fraction};
  }
};

/// An expression of those. In moist air it needs Role::reads_clouds.
template <class Grid>
auto air_cells(const Air<Grid>& air) {
  const Thermodynamics<Grid>& thermo = air.thermo;
  const auto& rho = air.y.rho;
  return packwise(GatherCell{}, height() - air.slots.ground.height, thermo.air.geopotential(), thickness(),
                  rho * volume(), rho, thermo.air.pressure(rho, thermo.virtual_temperature),
                  thermo.temperature, humidity(air.y) - or_zero(thermo.condensate), or_zero(air.slots.cloud));
}

// What plain column code takes. These are the same for all grids, so code that is out of line is compiled
// once.
template <class Real>
using AirCells = meltemi::Profile<AirCell<Real>, const Real>;
template <class Real, class Value = Real>
using In = meltemi::Profile<Value, const Real>;
template <class Real, class Value = Real>
using Out = meltemi::Profile<Value, Real>;

}  // namespace meltemi::atmosphere::impl
