#pragma once

#include <meltemi/models/atmosphere/physics/column_air.hpp>
#include <meltemi/models/atmosphere/physics/fallout.hpp>
#include <meltemi/models/atmosphere/physics/microphysics/transfers.hpp>

namespace meltemi::atmosphere::impl {

/// m/s
template <class Real>
struct FallSpeeds {
  Real liquid, ice, snow;
};

/// An implicit upwind step, in which hydrometeors take their mass and their energy with them.
template <class Real>
struct Sedimentation {
  Water<Real> water;
  Real g, dt;

  /// `amounts` comes with those that are to fall, per mass; and leaves with their rates since `before`, per
  /// volume.
  MELTEMI_OUT_OF_LINE void operator()(Out<Real, Hydrometeors<Real>> amounts, Out<Real> energy_rate,
                                      Out<Real> water_rate, Out<Real, Fallout<Real>> fallout,
                                      AirCells<Real> cells, In<Real, Hydrometeors<Real>> before,
                                      const FallSpeeds<Real>& speeds) const {
    Hydrometeors<Real> falling{};                    // kg/m² in the step
    Real energy = 0, capacity = 0, temperature = 0;  // of that
    for (int k = cells.size() - 1; k >= 0; --k) {
      const AirCell<Real> cell = cells[k];
      const Hydrometeors<Real> own = amounts[k], old = before[k];
      const Real per_rate = 1 / (dt * cell.volume()),
                 arrived = falling.liquid + falling.ice + falling.rain + falling.snow;
      const auto pass = [&](Real& mass, Real ratio, Real old_ratio, Real speed) {
        const Real present = mass + cell.mass * ratio, courant = dt * speed / cell.thickness;
        const Real staying = present / (1 + courant);
        mass = staying * courant;
        return (staying - cell.mass * old_ratio) * per_rate;
      };
      amounts.set(
          k, {pass(falling.liquid, own.liquid, old.liquid, speeds.liquid),
              pass(falling.ice, own.ice, old.ice, speeds.ice),
              pass(falling.rain, own.rain, old.rain, rain_speed(cell, falling.rain + cell.mass * own.rain)),
              pass(falling.snow, own.snow, old.snow, speeds.snow)});

      // What passes through leaves at the temperature that it has brought the cell to.
      const Real of_air = cell.mass * (water.cv_dry + water.R_dry);
      temperature = cell.temperature + capacity / (capacity + of_air) * (temperature - cell.temperature);
      const Real liquid = falling.liquid + falling.rain, ice = falling.ice + falling.snow;
      const Real leaving = liquid * water.condensate_energy(temperature, Real(1)) +
                           ice * water.condensate_energy(temperature, Real(0)) +
                           (liquid + ice) * cell.geopotential;
      water_rate[k] = (arrived - (liquid + ice)) * per_rate;
      energy_rate[k] = (energy - leaving) * per_rate;
      energy = leaving;
      capacity = water.c_liquid * liquid + water.c_ice * ice;
    }
    const Real ice = falling.ice + falling.snow;
    fallout.set(0, {-(falling.liquid + falling.rain + ice) / dt, -ice / dt, -energy / dt});
  }

 private:
  /// That of the part of this mass that stays in the cell.
  [[nodiscard]] MELTEMI_INLINE Real rain_speed(const AirCell<Real>& cell, Real mass) const {
    Real speed = 0;
    for (int turn = 0; turn < 2 && mass > 0; ++turn) {
      const Real ratio = max(mass / (cell.mass * (1 + dt * speed / cell.thickness)), Real(1e-8));
      speed = fall_speed<RainLaws, Real>(raindrops(cell.density * ratio, cell.density, g));
    }
    return speed;
  }
};

}  // namespace meltemi::atmosphere::impl
