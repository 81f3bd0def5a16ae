#include <meltemi/models/atmosphere/cases/columns/column_case.hpp>

namespace meltemi::atmosphere::impl {

/// Trade-wind cumulus that does not rain (Siebesma et al., 2003).
Case bomex() {
  const std::vector<double> heights{0, 520, 1480, 2000, 3000};
  const Piecewise theta(heights, {298.7, 298.7, 302.4, 308.2, 311.85}),
      humidity(heights, {17e-3, 16.3e-3, 10.7e-3, 4.2e-3, 3e-3});
  const Piecewise cooling({1500, 3000}, {-2, 0});
  return column_case("Bomex", 3000,
                     {.surface_pressure = 101500,
                      .theta = [=](double z) { return theta.extrapolated(z); },
                      .humidity = [=](double z) { return humidity.extrapolated(z); },
                      .eastward_wind = Piecewise({700, 5000}, {-8.75, -1.01})},
                     {.surface = {{.temperature = always(300.4),
                                   .heat = {always(8e-3), true},
                                   .water = {always(5.2e-5), true},
                                   .friction_velocity = always(0.28)}},
                      .forcing = {{.upward_wind = steady(Piecewise({0, 1500, 2100}, {0, -0.0065, 0})),
                                   .heating = steady([=](double z) { return heating_of(cooling(z), z); }),
                                   .moistening = steady(Piecewise({300, 500}, {-1.2e-8, 0})),
                                   .geostrophic_eastward = steady(Piecewise({0, 5000}, {-10, -1}))}},
                      .parameters = {{"f_plane_coriolis_frequency", 3.76e-5}}});
}

}  // namespace meltemi::atmosphere::impl
