#include <algorithm>

#include <meltemi/models/atmosphere/cases/columns/column_case.hpp>

namespace meltemi::atmosphere::impl {

/// The clear convective boundary layer of Soares et al. (2004).
Case soares() {
  const auto above = [](double z) { return std::max(z - 1350, 0.0); };
  return column_case(
      "Soares", 3750,
      {.surface_pressure = 1e5,
       .theta = [=](double z) { return 300 + 2e-3 * above(z); },
       .humidity = [=](double z) { return 5e-3 - 0.37e-6 * (z - above(z)) - 0.94e-6 * above(z); },
       .eastward_wind = uniform(0.01)},
      {.surface = {{.temperature = always(300),
                    .heat = {always(0.06), true},
                    .water = {always(2.5e-5), true},
                    .friction_velocity = always(0.28)}}});
}

}  // namespace meltemi::atmosphere::impl
