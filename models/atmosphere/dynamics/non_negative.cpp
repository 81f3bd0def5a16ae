#include <meltemi/models/atmosphere/dynamics/non_negative.hpp>
#include <meltemi/models/atmosphere/thermodynamics/water.hpp>
#include <meltemi/operators/limiters/non_negative.hpp>

namespace meltemi::atmosphere::impl {
namespace {

template <class Grid>
using Correction = std::function<void(const State<Grid>&)>;

template <class Grid>
Correction<Grid> for_tracers(const Grid& grid, const std::vector<double>& chosen) {
  if (std::ranges::count(chosen, 1) == 0) return {};
  const NonNegativeFilter<Grid> filter(grid, static_cast<int>(chosen.size()));
  if (std::ranges::count(chosen, 0) == 0) return [filter](const State<Grid>& y) { filter.apply(y.tracers); };
  return [filter, is_chosen = per_member(grid, chosen) > 0](const State<Grid>& y) {
    assign(y.tracers, where(is_chosen, filter.filled(y.tracers), y.tracers));
  };
}

template <class Grid>
Correction<Grid> for_water(const Grid& grid, const Constants& constants) {
  // Vapour changes places with dry air. One energy for that everywhere keeps the total, and nearly keeps the
  // temperature.
  const Water<double> water(constants);
  const double latent = water.vapor_energy(water.T0) - water.dry_energy(water.T0);
  return [latent, filter = NonNegativeFilter<Grid>(grid)](const State<Grid>& y) {
    const auto& filled = filter.filled(y.water);
    assign(y.energy, y.energy + latent * (filled - y.water));
    assign(y.water, filled);
  };
}

}  // namespace

template <class Grid>
std::function<void(const State<Grid>&)> non_negative_for(const State<Grid>& like,
                                                         const std::vector<bool>& chosen,
                                                         const Constants& constants) {
  const Grid& grid = like.rho.space().grid();
  const std::array corrections{for_tracers(grid, {chosen.begin(), chosen.end()}),
                               like.water.empty() ? Correction<Grid>() : for_water(grid, constants)};
  return [corrections](const State<Grid>& y) {
    for (const Correction<Grid>& correct : corrections) {
      if (correct) correct(y);
    }
  };
}

#define MELTEMI_INSTANTIATE(Grid)                                    \
  template std::function<void(const State<Grid>&)> non_negative_for( \
      const State<Grid>&, const std::vector<bool>&, const Constants&);
MELTEMI_ATMOSPHERE_GRIDS(MELTEMI_INSTANTIATE)

}  // namespace meltemi::atmosphere::impl
