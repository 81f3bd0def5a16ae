#include <algorithm>
#include <cmath>

#include <meltemi/models/atmosphere/cases/columns/column_case.hpp>

namespace meltemi::atmosphere::impl {

/// ClimaAtmos's test of microphysics: RICO's air at rest, with a layer of each hydrometeor.
Case precipitating_column() {
  const auto layer = [](double peak, double middle, double top) {
    return [=](double z) { return z < top ? peak * std::exp(-0.5 * std::pow((z - middle) / 1000, 2)) : 0; };
  };
  // Aloft that air has no water, so it gets enough to hold them.
  const CaseAir rico = rico_air();
  return column_case("PrecipitatingColumn", 10000,
                     {101300, rico.theta, [=](double z) { return std::max(rico.humidity(z), 4e-5); }},
                     {.species = {{"huscl", layer(2e-5, 4000, 5500)},
                                  {"husci", layer(1e-5, 6000, 9000)},
                                  {"husra", layer(1e-6, 2000, 5000)},
                                  {"hussn", layer(2e-6, 5000, 8000)}}});
}

}  // namespace meltemi::atmosphere::impl
