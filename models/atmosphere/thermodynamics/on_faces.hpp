#pragma once

#include <meltemi/models/atmosphere/state/kinematics.hpp>

namespace meltemi::atmosphere {

template <class Temperature, class Pressure>
struct AirOnFaces {
  Temperature temperature;
  Pressure pressure;
};

/// In a column kernel. Through the two centres nearest to each face, the temperature is linear in height and
/// the pressure a power of the temperature, as in hydrostatic air. The ground and the lid lie beyond both.
MELTEMI_INLINE auto air_on_faces(const auto& column, const auto& T, const auto& p) {
  const auto difference = [](const auto& x) { return component<0>(grad_z(x, extrapolate())); };
  const auto at_lower_center = [&](const auto& x) {
    return extend_interior(to_faces(x, extrapolate()) - 0.5 * difference(x));
  };
  const auto rise_to_upper = [&](const auto& x) { return extend_interior(difference(x)); };

  const auto z = at_centers(height());
  const auto share_of_way = column[(height() - at_lower_center(z)) / rise_to_upper(z)];
  const auto warming = column[rise_to_upper(T) / at_lower_center(T)];
  const auto share_of_log_p =
      where(abs(warming) < 1e-20, share_of_way, log1p(share_of_way * warming) / log1p(warming));
  const auto temperature = at_lower_center(T) * (1 + share_of_way * warming);
  const auto pressure =
      column[at_lower_center(p) * exp(share_of_log_p * log1p(rise_to_upper(p) / at_lower_center(p)))];
  return AirOnFaces<decltype(temperature), decltype(pressure)>{temperature, pressure};
}

}  // namespace meltemi::atmosphere
