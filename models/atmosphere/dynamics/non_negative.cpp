#include <meltemi/models/atmosphere/dynamics/non_negative.hpp>
#include <meltemi/models/atmosphere/water.hpp>
#include <meltemi/operators/limiters/non_negative.hpp>

namespace meltemi::atmosphere::impl {

template <class Grid>
std::function<void(const WholeState<Grid>&)> non_negative_on(const Grid& grid, const Settings& settings) {
  std::vector<std::size_t> tracers;
  for (std::size_t k = 0; k < settings.tracers.size(); ++k) {
    if (std::min(settings.tracers[k].background, settings.tracers[k].peak) >= 0) tracers.push_back(k);
  }
  if (!settings.non_negative || (tracers.empty() && !settings.moisture)) return {};

  // Vapour changes places with dry air. One energy for that everywhere keeps the total, and nearly keeps the
  // temperature.
  const Water<double> water(settings.parameters);
  const double latent = water.vapor_energy(water.T0) - water.dry_energy(water.T0);
  return [=, filter = NonNegativeFilter<Grid>(grid)](const WholeState<Grid>& y) {
    const Context& context = grid.context();
    for (const std::size_t k : tracers)
      y.tracers[k].array().copy_from(context, filter.filled(y.tracers[k]).array());
    if (y.water.empty()) return;
    const auto& filled = filter.filled(y.water);
    assign(y.energy, y.energy + latent * (filled - y.water));
    y.water.array().copy_from(context, filled.array());
  };
}

#define MELTEMI_INSTANTIATE(Grid) \
  template std::function<void(const WholeState<Grid>&)> non_negative_on(const Grid&, const Settings&);
MELTEMI_ATMOSPHERE_GRIDS(MELTEMI_INSTANTIATE)

}  // namespace meltemi::atmosphere::impl
