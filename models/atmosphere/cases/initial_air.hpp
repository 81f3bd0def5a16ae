#pragma once

namespace meltemi::atmosphere {

/// The initial state at one place.
struct InitialAir {
  double temperature;         ///< K
  double pressure;            ///< Pa
  double eastward_wind = 0;   ///< m/s
  double northward_wind = 0;  ///< m/s
  double humidity = 0;        ///< All water per mass, taken as vapour. It must be 0 in a dry run.
  double warming = 0;  ///< K. It is added last, at constant pressure, so no hydrostatic balancing undoes it.
};

}  // namespace meltemi::atmosphere
