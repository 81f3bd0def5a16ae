#pragma once

#include <meltemi/models/atmosphere/physics/column_air.hpp>
#include <meltemi/models/atmosphere/physics/fallout.hpp>

namespace meltemi::atmosphere::impl {

template <class Real>
struct BettsMillerParameters {
  Real timescale, relative_humidity;
};

/// The simplified Betts-Miller scheme of Frierson (2007), with its "shallower" convection. It relaxes the air
/// towards the moist adiabat of the lowest cell, and conserves the model's own energy and water.
template <class Real>
struct BettsMiller {
  Water<Real> water;
  Real freezing, dt;

  /// Sets how much warmer the parcel is than each cell, up to its level of neutral buoyancy. It gives the
  /// count of those cells, or 0 if the parcel is never both cloudy and buoyant.
  MELTEMI_INLINE int lift(const Out<Real>& excess, const AirCells<Real>& cells) const {
    const AirCell<Real> lowest = cells[0];
    Real q = lowest.vapor,
         static_energy = water.enthalpy(lowest.temperature, q, Real(0), Real(0)) + lowest.geopotential;
    bool is_cloudy = false, is_free = false;
    excess[0] = 0;
    for (int k = 1; k < cells.size(); ++k) {
      const AirCell<Real> cell = cells[k];
      // Buoyancy turns a part of the static energy into motion.
      static_energy -= excess[k - 1] / cell.temperature * (cell.geopotential - cells[k - 1].geopotential);
      const auto [T, condensate] =
          water.adjust_at_pressure(static_energy - cell.geopotential, cell.pressure, q);
      excess[k] = T - cell.temperature;
      if (is_free && excess[k] < 0) return k;
      if (!is_free && excess[k] < -20) return 0;
      is_cloudy = is_cloudy || condensate > 0;
      is_free = is_cloudy && excess[k] > 0;
      const Real of_condensate = water.condensate_energy(T, water.liquid_fraction(T)) + cell.geopotential;
      static_energy = (static_energy - condensate * of_condensate) / (1 - condensate);
      q = (q - condensate) / (1 - condensate);
    }
    return is_free ? cells.size() : 0;
  }

  MELTEMI_OUT_OF_LINE void operator()(Out<Real> energy_rate, Out<Real> water_rate,
                                      Out<Real, Fallout<Real>> rain, AirCells<Real> cells,
                                      const BettsMillerParameters<Real>& p, Out<Real> warming,
                                      Out<Real> drying) const {
    for (int k = 0; k < cells.size(); ++k) energy_rate[k] = water_rate[k] = 0;
    rain.set(0, {});
    int count = lift(warming, cells);
    const AirCell<Real> lowest = cells[0];
    const bool snows = lowest.temperature < freezing;
    const Real of_rain =
        water.condensate_energy(lowest.temperature, Real(snows ? 0 : 1)) + lowest.geopotential;
    const auto capacity = [&](const AirCell<Real>& cell) {
      return water.heat_capacity_at_pressure(cell.water(), cell.liquid, cell.ice);
    };
    const auto of_vapor = [&](const AirCell<Real>& cell) {
      return water.vapor_enthalpy(cell.temperature) + cell.geopotential;
    };

    Real heat_wanted = 0, water_freed = 0;
    int last_raining = -1;
    for (int k = 0; k < count; ++k) {
      const AirCell<Real> cell = cells[k];
      drying[k] = cell.vapor - p.relative_humidity *
                                   water.saturation_at_pressure(cell.temperature + warming[k], cell.pressure);
      heat_wanted += cell.mass * capacity(cell) * warming[k];
      water_freed += cell.mass * drying[k];
      if (water_freed > 0) last_raining = k;
    }
    if (heat_wanted <= 0 || last_raining < 0) return;

    // Convection that would take up water is shallow: it ends within the cell where its rain is used up.
    const bool is_deep = last_raining == count - 1;
    Real share_of_top = 1;
    if (!is_deep) {
      count = last_raining + 2;
      water_freed = 0;
      for (int k = 0; k < count - 1; ++k) water_freed += cells[k].mass * drying[k];
      share_of_top = -water_freed / (cells[count - 1].mass * drying[count - 1]);
      water_freed = 0;
    }
    const auto share = [&](int k) { return k == count - 1 ? share_of_top : Real(1); };
    Real heat_freed = 0, heat_per_kelvin = 0;
    heat_wanted = 0;
    for (int k = 0; k < count; ++k) {
      const AirCell<Real> cell = cells[k];
      heat_freed += share(k) * cell.mass * drying[k] * (of_vapor(cell) - of_rain);
      heat_wanted += share(k) * cell.mass * capacity(cell) * warming[k];
      heat_per_kelvin += share(k) * cell.mass * capacity(cell);
    }

    // Rain that would free more heat than is wanted slows down. Otherwise the reference temperature shifts.
    const Real slowing = is_deep && heat_freed > heat_wanted ? heat_wanted / heat_freed : 1;
    const Real shift = (slowing * heat_freed - heat_wanted) / heat_per_kelvin;
    const Real rate = 1 / max(p.timescale, dt);
    for (int k = 0; k < count; ++k) {
      const AirCell<Real> cell = cells[k];
      water_rate[k] = -rate * share(k) * cell.density * slowing * drying[k];
      energy_rate[k] = rate * share(k) * cell.density * capacity(cell) * (warming[k] + shift) +
                       of_vapor(cell) * water_rate[k];
    }
    const Real upward = -rate * slowing * water_freed;
    rain.set(0, {upward, snows ? upward : 0, upward * of_rain});
  }
};

}  // namespace meltemi::atmosphere::impl
