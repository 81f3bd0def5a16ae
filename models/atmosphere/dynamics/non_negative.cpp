#include <meltemi/models/atmosphere/dynamics/non_negative.hpp>
#include <meltemi/models/atmosphere/water.hpp>
#include <meltemi/operators/limiters/non_negative.hpp>

namespace meltemi::atmosphere::impl {
namespace {

template <class Grid>
using Correction = std::function<void(const WholeState<Grid>&)>;

template <class Grid>
Correction<Grid> for_tracers(const Grid& grid, const Settings& settings) {
  std::vector<double> chosen;
  for (const Tracer& tracer : settings.tracers)
    chosen.push_back(std::min(tracer.background, tracer.peak) >= 0 ? 1 : 0);
  if (std::ranges::count(chosen, 1) == 0) return {};
  const NonNegativeFilter<Grid> filter(grid, static_cast<int>(chosen.size()));
  if (std::ranges::count(chosen, 0) == 0)
    return [filter](const WholeState<Grid>& y) { filter.apply(y.tracers); };
  return [filter, is_chosen = per_member(grid, chosen) > 0](const WholeState<Grid>& y) {
    assign(y.tracers, where(is_chosen, filter.filled(y.tracers), y.tracers));
  };
}

template <class Grid>
Correction<Grid> for_water(const Grid& grid, const Settings& settings) {
  if (!settings.moisture) return {};
  // Vapour changes places with dry air. One energy for that everywhere keeps the total, and nearly keeps the
  // temperature.
  const Water<double> water(settings.parameters);
  const double latent = water.vapor_energy(water.T0) - water.dry_energy(water.T0);
  return [latent, filter = NonNegativeFilter<Grid>(grid)](const WholeState<Grid>& y) {
    const auto& filled = filter.filled(y.water);
    assign(y.energy, y.energy + latent * (filled - y.water));
    assign(y.water, filled);
  };
}

}  // namespace

template <class Grid>
std::function<void(const WholeState<Grid>&)> non_negative_on(const Grid& grid, const Settings& settings) {
  if (!settings.non_negative) return {};
  return [corrections =
              std::array{for_tracers(grid, settings), for_water(grid, settings)}](const WholeState<Grid>& y) {
    for (const Correction<Grid>& correct : corrections) {
      if (correct) correct(y);
    }
  };
}

#define MELTEMI_INSTANTIATE(Grid) \
  template std::function<void(const WholeState<Grid>&)> non_negative_on(const Grid&, const Settings&);
MELTEMI_ATMOSPHERE_GRIDS(MELTEMI_INSTANTIATE)

}  // namespace meltemi::atmosphere::impl
